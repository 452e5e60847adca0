/* Which lines a slice's figures have. */
#ifndef COALESCE_TOOLS_REPORT_CURVES_H
#define COALESCE_TOOLS_REPORT_CURVES_H

#include "tools/report/gnuplot.h"

/* Its variants, in one figure and a second for those that have no room. Says whether it drew. */
bool draw_variants(struct gallery *gallery, struct slice slice, struct phrase name, bool leads);

/* Layout against layout. Says the same. */
bool draw_ratios(struct gallery *gallery, struct slice slice, struct phrase name);

/* The plain kernels' rate against the tile width, at the largest n, if there are several widths. */
void draw_tiles(struct gallery *gallery, struct slice sizes, struct phrase name);

#endif
