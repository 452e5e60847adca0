/* Decides which figures a set of runs has, from whatever varies in it. */
#ifndef COALESCE_TOOLS_REPORT_PLOT_H
#define COALESCE_TOOLS_REPORT_PLOT_H

#include "tools/report/gnuplot.h"

/* Writes their scripts, for render_figures. The caller frees the gallery's figures. */
void draw_plots(struct gallery *gallery);

#endif
