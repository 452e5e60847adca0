#include "tools/report/page/markup.h"

#include "lib/analysis/prose/labels.h"

void put_text(FILE *out, const char *text) {
    for (; *text; text++)
        if (strchr("<>&\"'", *text))
            fprintf(out, "&#%d;", *text);
        else
            fputc(*text, out);
}

void put_element(FILE *out, const char *tag, const char *text) {
    fprintf(out, "<%s>", tag);
    put_text(out, text);
    fprintf(out, "</%.*s>", (int)strcspn(tag, " "), tag);
}

static void put_cells(FILE *out, const struct grid *grid, bool stacks) {
    for (size_t i = 0; i < grid->cell_count; i++) {
        fputs(i % grid->columns ? "" : "\n<tr>", out);
        fputs(i < grid->columns ? "<th scope=col" : "<td", out);
        if (stacks && i >= grid->columns && i % grid->columns) {
            fputs(" data-column=\"", out);
            put_text(out, grid->cells[i % grid->columns]);
            fputc('"', out);
        }
        fputc('>', out);
        put_text(out, grid->cells[i]);
    }
}

void put_grid(FILE *out, struct grid grid, bool stacks) {
    if (grid.cell_count > grid.columns) {
        fprintf(out, "<div class=%s><table>", stacks ? "stacks" : "scrolls tabindex=0");
        put_cells(out, &grid, stacks);
        fputs("\n</table></div>\n", out);
    }
    free_grid(&grid);
}

void put_footnotes(FILE *out, unsigned cautions) {
    for (unsigned c = 0; c < CAUTION_COUNT; c++)
        if (cautions >> c & 1)
            put_element(out, "p class=quiet", caution_footnote(c).text);
}
