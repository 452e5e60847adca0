/* A table of text, printed with its columns lined up or as Markdown. */
#ifndef COALESCE_BASE_GRID_H
#define COALESCE_BASE_GRID_H

#include "base/text.h"

/* Cells row by row; the first row is the heading. */
struct grid {
    size_t columns;
    char **cells;
    size_t cell_count;
};

#define GRID_CELL(grid, ...) APPEND((grid)->cells, (grid)->cell_count, text_of(__VA_ARGS__))

/* Makes the cells so far the heading. */
static inline void end_heading(struct grid *grid) {
    grid->columns = grid->cell_count;
}

void print_grid(FILE *out, const struct grid *grid);
void print_markdown_grid(FILE *out, const struct grid *grid);
void free_grid(struct grid *grid);

#endif
