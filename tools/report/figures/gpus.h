/* The figures that compare runs as a whole. With one run they draw nothing. */
#ifndef COALESCE_TOOLS_REPORT_FIGURES_GPUS_H
#define COALESCE_TOOLS_REPORT_FIGURES_GPUS_H

#include "tools/report/figures/gnuplot.h"

/* Each run's score in each kind of work. */
void draw_ranking(struct gallery *gallery);

/* Each run's fastest variant in each headline, if the runs are few enough for that. */
void draw_gpus(struct gallery *gallery);

#endif
