/* A figure of lines, labelled at their ends: a quantity along an axis, in panels. */
#ifndef COALESCE_TOOLS_REPORT_LINES_H
#define COALESCE_TOOLS_REPORT_LINES_H

#include "lib/analysis/statistics.h"
#include "tools/report/gnuplot.h"

enum { MOST_LINES = 6 }; /* in a panel */
enum quantity { QUANTITY_RATE, QUANTITY_TIME, QUANTITY_RATIO };

struct line_point {
    size_t x;
    struct interval y; /* NaN leaves a marked gap */
};

struct line {
    struct phrase label;
    const struct row *row;     /* its last, which gives it its look */
    struct line_point *points; /* in rising x */
    size_t count;
};

struct panel {
    size_t run;
    const char *kernels; /* "plain" or "tuned" if it has only those, or NULL */
    bool has_one_layout; /* so colours tell its lines apart, and not layouts */
    struct line lines[MOST_LINES];
    size_t count;
};

struct lines {
    enum axis axis;
    enum quantity quantity;
    struct panel *panels; /* run by run */
    size_t count;
};

struct panel *add_panel(struct lines *lines, size_t run, const char *kernels);

/* Adds to the line with that label, unless the panel has no room for it. */
void add_point(struct panel *panel, struct phrase label, const struct row *row,
               struct line_point point);

/* Draws them unless no point has a value, and frees them. Says whether it drew. */
bool draw_lines(struct gallery *gallery, struct figure figure, struct lines *lines);

#endif
