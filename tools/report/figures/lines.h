/* A figure of lines, labelled at their ends: a quantity along an axis, in panels. */
#ifndef COALESCE_TOOLS_REPORT_FIGURES_LINES_H
#define COALESCE_TOOLS_REPORT_FIGURES_LINES_H

#include "lib/analysis/statistics.h"
#include "tools/report/figures/gnuplot.h"

enum quantity { QUANTITY_RATE, QUANTITY_TIME, QUANTITY_RATIO };

struct line_point {
    size_t x;
    struct interval y; /* NaN leaves a marked gap */
};

struct line {
    struct phrase label;
    const struct row *row; /* This is its last. */
    size_t run;
    struct line_point *points; /* They are in rising x. */
    size_t count;
};

/* What tells a panel's lines apart. */
enum lines_differ { IN_LAYOUT, IN_PATTERN, IN_RUN };

struct panel {
    struct phrase title;
    enum lines_differ differ;
    struct line *lines;
    size_t count;
};

struct lines {
    enum axis axis;
    enum quantity quantity;
    struct panel *panels;
    size_t count;
};

struct panel *add_panel(struct lines *lines, struct phrase title, enum lines_differ differ);

/* Adds to the line with that label. */
void add_point(struct panel *panel, struct phrase label, struct entry entry,
               struct line_point point);

/* Draws them unless no point has a value, and frees them. Says whether it drew. */
bool draw_lines(struct gallery *gallery, struct figure figure, struct lines *lines);

#endif
