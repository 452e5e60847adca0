#include "lib/base/grid.h"

#include <stdint.h>
#include <stdlib.h>

enum { GAP = 2, WIDEST_COLUMN = 60, INDENT = 4 };

static size_t *column_widths(const struct grid *grid) {
    enum { NARROWEST_FIRST = 24, FIRST_OF_PARTS = 44 };
    size_t *const widths = allocate(grid->columns, sizeof *widths), others = 0;
    for (size_t i = 0; i < grid->cell_count; i++) {
        const size_t width = text_width(grid->cells[i]);
        if (width > widths[i % grid->columns] && (width <= WIDEST_COLUMN || grid->fits))
            widths[i % grid->columns] = width;
    }
    for (size_t column = 1; column < grid->columns; column++)
        others += GAP + widths[column];
    if (!grid->fits || widths[0] <= NARROWEST_FIRST || widths[0] + others <= grid->fits)
        return widths;
    if (others + NARROWEST_FIRST <= grid->fits)
        widths[0] = grid->fits - others;
    else if (grid->columns == 2)
        widths[0] = NARROWEST_FIRST;
    else if (widths[0] > FIRST_OF_PARTS)
        widths[0] = FIRST_OF_PARTS;
    return widths;
}

/* Prints all but the last line, and returns that. */
static char *print_leading_lines(FILE *out, const char *text, size_t width, size_t *lines) {
    char *last = text_of("%s", text);
    for (size_t indent = 0; text_width(last) > width; indent = INDENT) {
        char *const broken = wrapped(last + indent, width - indent), *const end =
                                                                         strchr(broken, '\n');
        const size_t length = end ? indent + (size_t)(end - broken) : 0;
        free(broken);
        if (length == 0)
            break;
        if (out)
            fprintf(out, "%.*s\n", (int)length, last);
        char *const rest = text_of("%*s%s", INDENT, "", last + length + 1);
        free(last);
        last = rest;
        ++*lines;
    }
    return last;
}

static size_t print_columns(FILE *out, const struct grid *grid) {
    size_t *const widths = column_widths(grid), pending = 0, lines = 0;
    for (size_t i = 0; i < grid->cell_count; i++) {
        const size_t column = i % grid->columns;
        char *const cell = print_leading_lines(
            out, grid->cells[i], grid->fits && column == 0 ? widths[0] : SIZE_MAX, &lines);
        const size_t width = text_width(cell);
        if (width > 0) {
            fprintf(out, "%*s%s", (int)pending, "", cell);
            pending = 0;
        }
        free(cell);
        pending += GAP + (width < widths[column] ? widths[column] - width : 0);
        if (column + 1 == grid->columns) {
            fputc('\n', out);
            pending = 0;
            lines++;
        }
    }
    free(widths);
    return lines;
}

/* The first column and those from `first` to `end`. It shares its cells with the grid. */
static struct grid columns_of(const struct grid *grid, size_t first, size_t end) {
    struct grid part = {.columns = 1 + end - first, .fits = grid->fits};
    for (size_t i = 0; i < grid->cell_count; i++)
        if (i % grid->columns == 0 || (i % grid->columns >= first && i % grid->columns < end))
            APPEND(part.cells, part.cell_count, grid->cells[i]);
    return part;
}

size_t print_grid(FILE *out, const struct grid *grid) {
    if (!grid->fits || grid->columns < 2)
        return print_columns(out, grid);
    size_t *const widths = column_widths(grid);
    size_t lines = 0;
    for (size_t first = 1, end = 1; first < grid->columns; first = end) {
        for (size_t used = widths[0];
             end < grid->columns && (end == first || used + GAP + widths[end] <= grid->fits); end++)
            used += GAP + widths[end];
        struct grid part = columns_of(grid, first, end);
        fputs(first > 1 ? "\n" : "", out);
        lines += (first > 1) + print_columns(out, &part);
        free((void *)part.cells);
    }
    free(widths);
    return lines;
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

size_t print_paragraph(FILE *out, const char *text, size_t width, enum text_format format) {
    size_t lines = 1;
    char *const last = print_leading_lines(format == AS_TEXT ? out : NULL, text, width, &lines);
    if (out && format == AS_TEXT) {
        fprintf(out, "%s\n", last);
    } else if (out) {
        fputc('\n', out);
        print_markdown_text(out, text);
        fputc('\n', out);
    }
    free(last);
    return lines;
}

size_t print_table(FILE *out, const struct grid *grid, enum text_format format) {
    fputc('\n', out);
    if (format == AS_TEXT)
        return 1 + print_grid(out, grid);
    for (size_t i = 0; i < grid->cell_count; i++) {
        fputs("| ", out);
        print_markdown_text(out, grid->cells[i] + strspn(grid->cells[i], " "));
        fputs((i + 1) % grid->columns ? " " : " |\n", out);
        for (size_t column = 0; i + 1 == grid->columns && column < grid->columns; column++)
            fputs(column < i ? "|---" : "|---|\n", out);
    }
    return 2 + grid->cell_count / grid->columns;
}

void free_grid(struct grid *grid) {
    for (size_t i = 0; i < grid->cell_count; i++)
        free(grid->cells[i]);
    free(grid->cells);
    *grid = (struct grid){0};
}
