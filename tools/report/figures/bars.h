/* Figures of bars: the times of some variants in one case, with a panel for each run. */
#ifndef COALESCE_TOOLS_REPORT_FIGURES_BARS_H
#define COALESCE_TOOLS_REPORT_FIGURES_BARS_H

#include "lib/analysis/comparisons.h"
#include "tools/report/figures/gnuplot.h"

/* Every variant of a slice that has one case. */
void draw_case(struct gallery *gallery, struct slice slice, struct phrase name);

/* The steps from a comparison's baseline to its variant, and what each gains. */
void draw_chain(struct gallery *gallery, size_t run, const struct comparisons *comparisons,
                const struct comparison *whole, struct phrase name);

#endif
