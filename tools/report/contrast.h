/* What differs between runs, case by case. Each table adds the cautions that it has marked. */
#ifndef COALESCE_TOOLS_REPORT_CONTRAST_H
#define COALESCE_TOOLS_REPORT_CONTRAST_H

#include "lib/analysis/survey.h"
#include "tools/report/across.h"

/* A row for each experiment, with the speed of each run's fastest variant over the first run's. */
struct grid contrast_grid(const struct across *across, const struct survey *survey,
                          unsigned *cautions);

/* The cases beyond the cache in which the runs name opposite layouts. It lists up to `most`, and
 * counts all. */
struct grid reversal_grid(const struct across *across, size_t most, size_t *count,
                          unsigned *cautions);

#endif
