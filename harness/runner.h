/* Measures a plan from start to end: progress, provenance, output files and signals. */
#ifndef COALESCE_HARNESS_RUNNER_H
#define COALESCE_HARNESS_RUNNER_H

#include "harness/device.h"
#include "harness/plan.h"
#include "lib/base/output.h"

struct run_options {
    struct claim csv, json; /* either may have no path */
    const char *label;
    bool warm;
    bool check_only;
    bool is_quick;
};

static inline struct room room_on(const struct device *device) {
    return (struct room){device->place, device->free_bytes(), device->facts.l2_bytes};
}

/* Returns every row. On Ctrl-C it closes the files and ends the program. */
struct run run_plan(const struct plan *plan, const struct device *device,
                    const struct run_options *options);

#endif
