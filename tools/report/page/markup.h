/* Pieces of HTML, in which a user's text stays text. */
#ifndef COALESCE_TOOLS_REPORT_PAGE_MARKUP_H
#define COALESCE_TOOLS_REPORT_PAGE_MARKUP_H

#include "lib/base/grid.h"

/* This is safe in a quoted attribute too. */
void put_text(FILE *out, const char *text);

/* `tag` may have attributes. */
void put_element(FILE *out, const char *tag, const char *text);

/* Frees the grid, and leaves out one that has only its heading. On a phone, a row that `stacks`
 * becomes a paragraph. */
void put_grid(FILE *out, struct grid grid, bool stacks);

void put_footnotes(FILE *out, unsigned cautions);

#endif
