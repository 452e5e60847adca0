/* The ranges and ticks of a figure of lines. */
#ifndef COALESCE_TOOLS_REPORT_FIGURES_SCALES_H
#define COALESCE_TOOLS_REPORT_FIGURES_SCALES_H

#include "tools/report/figures/lines.h"

struct scales {
    size_t *xs; /* every place that has a point, rising; the caller frees them */
    size_t count;
    double y_low, y_high; /* NaN if no point has a value */
    bool y_is_logarithmic;
};

struct scales find_scales(const struct lines *lines);
void write_scales(const struct sheet *sheet, const struct lines *lines, const struct scales *scales,
                  double plot_width);

/* The line across a panel: the rate of a copy, or a ratio of one. NaN if it has none. */
double level_of(const struct lines *lines, const struct panel *panel);

/* From 0 at the bottom of a panel to 1 at its top. */
double height_of(const struct scales *scales, double y);

#endif
