/* Pieces of HTML, in which a user's text stays text. */
#ifndef COALESCE_TOOLS_REPORT_MARKUP_H
#define COALESCE_TOOLS_REPORT_MARKUP_H

#include "lib/base/grid.h"
#include "tools/report/gnuplot.h"

/* `tag` may have attributes. */
void put_element(FILE *out, const char *tag, const char *text);

/* Frees the grid. On a phone, a row that `stacks` becomes a paragraph. */
void put_grid(FILE *out, struct grid grid, bool stacks);

void put_figure(FILE *out, const struct gallery *gallery, const struct figure *figure);

#endif
