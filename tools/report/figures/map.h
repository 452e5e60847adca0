/* The map of which layout wins: a strip for each curve through a headline,
 * and a panel for each run. */
#ifndef COALESCE_TOOLS_REPORT_FIGURES_MAP_H
#define COALESCE_TOOLS_REPORT_FIGURES_MAP_H

#include "lib/analysis/survey.h"
#include "tools/report/figures/gnuplot.h"

void draw_map(struct gallery *gallery, const struct survey *survey);

#endif
