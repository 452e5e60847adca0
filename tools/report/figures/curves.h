/* Which lines a slice's figures have. With one run a line is a variant. With several a line is a
 * run, and each variant has a panel. */
#ifndef COALESCE_TOOLS_REPORT_FIGURES_CURVES_H
#define COALESCE_TOOLS_REPORT_FIGURES_CURVES_H

#include "tools/report/figures/gnuplot.h"

/* Each says whether it drew. `chosen` has names of variants with spaces between them, or is NULL
 * for all, of which those that have no room in one figure go into further ones. */
bool draw_variants(struct gallery *gallery, struct slice slice, struct phrase name,
                   const char *chosen);

/* The chosen variants' speed-ups over what they answer to; or with NULL, layout against layout. */
bool draw_ratios(struct gallery *gallery, struct slice slice, struct phrase name,
                 const char *chosen);

/* The plain kernels' rate against the tile width, at the largest n, if there are several widths. */
void draw_tiles(struct gallery *gallery, struct slice sizes, struct phrase name);

#endif
