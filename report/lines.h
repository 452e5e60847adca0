/* A figure of lines: a quantity against a key column, with a panel for each run. */
#ifndef COALESCE_REPORT_LINES_H
#define COALESCE_REPORT_LINES_H

#include "report/gnuplot.h"
#include "table/statistics.h"

enum { MOST_SERIES = 24 };
enum quantity { QUANTITY_RATE, QUANTITY_TIME, QUANTITY_RATIO };

struct line_point {
    size_t run, series, x;
    struct interval y; /* NaN leaves a gap */
    const struct row *row;
};

struct lines {
    enum column_id axis;
    enum quantity quantity;
    struct line_series {
        struct phrase name;
        const char *layout, *tuning;
    } series[MOST_SERIES];
    size_t series_count;
    struct line_point *points; /* each series in rising x */
    size_t point_count;
};

/* Adds a row's point to the series of that name. Series past MOST_SERIES are left out. */
void add_point(struct lines *lines, size_t run, const struct row *row, struct line_series series,
               struct interval y);

/* Draws them unless no point has a value, and frees them. Says whether it drew. */
bool draw_lines(struct gallery *gallery, struct figure figure, struct lines *lines);

#endif
