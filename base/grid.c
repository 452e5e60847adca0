#include "base/grid.h"

#include <stdlib.h>

void print_grid(FILE *out, const struct grid *grid) {
    enum { GAP = 2, WIDEST_COLUMN = 60 };
    size_t *const widths = allocate(grid->columns, sizeof *widths);
    for (size_t i = 0; i < grid->cell_count; i++) {
        const size_t width = text_width(grid->cells[i]);
        if (width > widths[i % grid->columns] && width <= WIDEST_COLUMN)
            widths[i % grid->columns] = width;
    }
    size_t pending = 0;
    for (size_t i = 0; i < grid->cell_count; i++) {
        const size_t column = i % grid->columns, width = text_width(grid->cells[i]);
        if (width > 0) {
            fprintf(out, "%*s%s", (int)pending, "", grid->cells[i]);
            pending = 0;
        }
        pending += GAP + (width < widths[column] ? widths[column] - width : 0);
        if (column + 1 == grid->columns) {
            fputc('\n', out);
            pending = 0;
        }
    }
    free(widths);
}

static void print_markdown_text(FILE *out, const char *text) {
    for (; *text; text++) {
        if (*text == '<')
            fputs("&lt;", out);
        else if (strchr("\\`*_[]|&~$", *text))
            fprintf(out, "\\%c", *text);
        else
            fputc(*text, out);
    }
}

void print_markdown_grid(FILE *out, const struct grid *grid) {
    for (size_t i = 0; i < grid->cell_count; i++) {
        fputs("| ", out);
        print_markdown_text(out, grid->cells[i]);
        fputs((i + 1) % grid->columns ? " " : " |\n", out);
        for (size_t column = 0; i + 1 == grid->columns && column < grid->columns; column++)
            fputs(column < i ? "|---" : "|---|\n", out);
    }
}

void free_grid(struct grid *grid) {
    for (size_t i = 0; i < grid->cell_count; i++)
        free(grid->cells[i]);
    free(grid->cells);
    *grid = (struct grid){0};
}
