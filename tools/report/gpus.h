/* The figure that compares all runs across the headline cases. */
#ifndef COALESCE_TOOLS_REPORT_GPUS_H
#define COALESCE_TOOLS_REPORT_GPUS_H

#include "tools/report/gnuplot.h"

/* One run, or runs with no headline in common, have none. */
void draw_gpus(struct gallery *gallery);

#endif
