/* Decides which figures a set of runs has. */
#ifndef COALESCE_TOOLS_REPORT_FIGURES_PLOT_H
#define COALESCE_TOOLS_REPORT_FIGURES_PLOT_H

#include "tools/report/figures/gnuplot.h"

/* Writes their scripts, for render_figures: those that teach, and with `all` one for whatever
 * varies. The caller frees the gallery's figures. */
void draw_plots(struct gallery *gallery, bool all);

#endif
