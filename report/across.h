/* Tables across runs. The runs are called A, B, C and so on. */
#ifndef COALESCE_REPORT_ACROSS_H
#define COALESCE_REPORT_ACROSS_H

#include "base/grid.h"
#include "report/join.h"
#include "table/findings.h"

struct across {
    struct join join;
    struct run common; /* a row for each joined key, with a caution if any run's row has one */
    struct findings findings; /* of `common` */
};

struct across start_across(const struct runs *runs);
void free_across(struct across *across);

struct phrase run_letter(size_t run);

/* Each comparison's ratio in each run, at the best case that they have in common. Unless `all`,
 * only the leading ones, and those whose winner changes. */
struct grid ratio_grid(const struct across *across, bool all);

/* Each run's time, share of its own copy ceiling and speed-up over A. Unless `all`, only at each
 * experiment's leading comparison. */
struct grid speed_grid(const struct across *across, bool all);

#endif
