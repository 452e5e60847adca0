/* The same cases in several runs. */
#ifndef COALESCE_TOOLS_REPORT_ACROSS_H
#define COALESCE_TOOLS_REPORT_ACROSS_H

#include "lib/analysis/headline_cases.h"
#include "lib/base/grid.h"
#include "tools/report/join.h"

struct across {
    struct join join;
    struct run common; /* a row for each joined key, with a caution if any run's row has one */
    struct headlines *headlines; /* of `common` */
    struct slices workloads;     /* of the runs themselves */
};

struct across start_across(const struct runs *runs);
void free_across(struct across *across);

/* A run's own rows of the case that `row` is in; empty if it has none.
 * The caller frees its entries. */
struct slice case_in(const struct across *across, const struct row *row, size_t run);

/* Its fastest variant there that does what the case says and times the device alone, or NULL. */
const struct row *fastest_at(const struct across *across, const struct row *row, size_t run);

/* Every comparison in each run. */
struct grid ratio_grid(const struct across *across);

/* Every row in each run. */
enum speed_measure { AS_TIME, AS_SHARE, AS_SPEEDUP, SPEED_MEASURES };
struct grid speed_grid(const struct across *across, enum speed_measure measure);

#endif
