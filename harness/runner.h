/* Measures a plan from start to end: progress, provenance, output files and signals. */
#ifndef COALESCE_HARNESS_RUNNER_H
#define COALESCE_HARNESS_RUNNER_H

#include "harness/device.h"
#include "harness/plan.h"

struct run_options {
    const char *csv_path, *json_path; /* either may be NULL */
    const char *label;
    bool warm;
    bool check_only;
};

/* Ends the program if `path` holds something and `force` is not set. Call it before the work. */
void protect_file(const char *path, bool force);

/* Returns every row. On Ctrl-C it closes the files and ends the program. */
struct run run_plan(const struct plan *plan, const struct device *device,
                    const struct run_options *options);

bool any_failed(const struct run *run);

#endif
