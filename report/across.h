/* Tables across runs. The runs are called A, B, C and so on. */
#ifndef COALESCE_REPORT_ACROSS_H
#define COALESCE_REPORT_ACROSS_H

#include "base/grid.h"
#include "report/join.h"

struct phrase run_letter(size_t run);

/* Each comparison's ratio in each run, at the best case that they have in common. Unless `all`,
 * only the leading ones, and those whose winner changes. */
struct grid ratio_grid(const struct join *join, bool all);

/* Each run's time, share of its own copy ceiling and speed-up over A. Unless `all`, only for each
 * experiment's best rate beyond the cache. */
struct grid speed_grid(const struct join *join, bool all);

#endif
