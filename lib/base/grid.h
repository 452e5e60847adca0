/* A table of text, printed with its columns lined up or as Markdown. */
#ifndef COALESCE_LIB_BASE_GRID_H
#define COALESCE_LIB_BASE_GRID_H

#include "lib/base/text.h"

/* Cells row by row; the first row is the heading. */
struct grid {
    size_t columns;
    char **cells;
    size_t cell_count;
    /* Unless this is 0, lines have at most so many characters. The first column wraps, and columns
     * that still have no room go into further tables. */
    size_t fits;
};

#define GRID_CELL(grid, ...) APPEND((grid)->cells, (grid)->cell_count, text_of(__VA_ARGS__))

/* Makes the cells so far the heading. */
static inline void end_heading(struct grid *grid) {
    grid->columns = grid->cell_count;
}

/* These return their number of lines. */
size_t print_grid(FILE *out, const struct grid *grid);

enum text_format { AS_TEXT, AS_MARKDOWN };

/* After an empty line. */
size_t print_table(FILE *out, const struct grid *grid, enum text_format format);

/* As text, its further lines are indented. With no `out` it is only counted. */
size_t print_paragraph(FILE *out, const char *text, size_t width, enum text_format format);

void free_grid(struct grid *grid);

#endif
