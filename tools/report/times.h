/* One experiment's numbers as tables. */
#ifndef COALESCE_TOOLS_REPORT_TIMES_H
#define COALESCE_TOOLS_REPORT_TIMES_H

#include "lib/analysis/headline_cases.h"
#include "lib/base/grid.h"
#include "tools/report/runs.h"

/* Each variant of a headline: its time in each run, and its share of that run's copy. */
struct grid time_grid(const struct runs *runs, const struct headline *headline, unsigned *cautions);

/* Each tuned variant's share of a copy, along the headline's curve. */
struct grid share_grid(const struct runs *runs, const struct headline *headline,
                       unsigned *cautions);

/* The table command. */
void print_times(const struct runs *runs, const char *experiment, bool shares,
                 enum text_format format);

#endif
