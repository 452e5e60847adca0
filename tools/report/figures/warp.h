/* The picture that explains coalescing:
 * what one warp's request uses of the sectors that it fetches. */
#ifndef COALESCE_TOOLS_REPORT_FIGURES_WARP_H
#define COALESCE_TOOLS_REPORT_FIGURES_WARP_H

#include "tools/report/figures/gnuplot.h"

/* From a headline case in order whose plain kernels the model has counted, if there is one. */
void draw_warp(struct gallery *gallery);

#endif
