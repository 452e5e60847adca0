/* The map of which layout wins, by record width and access pattern. */
#ifndef COALESCE_REPORT_MAP_H
#define COALESCE_REPORT_MAP_H

#include "report/gnuplot.h"
#include "report/slices.h"

/* Draws nothing if no workload has several layouts at several widths. */
void draw_map(struct gallery *gallery, struct slices workloads);

#endif
