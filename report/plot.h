/* Decides which figures a set of runs has, from whichever key columns vary in it. */
#ifndef COALESCE_REPORT_PLOT_H
#define COALESCE_REPORT_PLOT_H

#include "report/gnuplot.h"

/* The caller frees the gallery's figures. */
struct gallery draw_plots(const struct runs *runs, const char *folder, const char *format);

#endif
