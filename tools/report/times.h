/* One experiment's numbers as tables. */
#ifndef COALESCE_TOOLS_REPORT_TIMES_H
#define COALESCE_TOOLS_REPORT_TIMES_H

#include "lib/base/grid.h"
#include "tools/report/runs.h"

/* Each variant of each headline: its time in each run, and its share of that run's copy. With
 * `shares`, each tuned variant's share along the headline's curve. */
void print_times(const struct runs *runs, bool shares, enum text_format format);

#endif
