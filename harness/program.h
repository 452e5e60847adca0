/* What coalesce-bench does with its options, for the built-in experiments or for a user's. */
#ifndef COALESCE_HARNESS_PROGRAM_H
#define COALESCE_HARNESS_PROGRAM_H

#include "harness/options.h"

struct suite {
    const struct experiment *const *experiments;
    size_t count;
    bool is_users; /* No make runs it, so it draws its own figures and page. */
};

/* This variable has the path of the coalesce-report to draw with. Without it the PATH is searched.
 */
#define REPORT_VARIABLE "COALESCE_REPORT"

/* Returns the exit status. */
int run_suite(struct suite suite, struct options *options);

#endif
