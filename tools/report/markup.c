#include "tools/report/markup.h"

#include <ctype.h>
#include <regex.h>
#include <stdlib.h>

#include "lib/base/files.h"

static void put_text(FILE *out, const char *text) {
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

void put_grid(FILE *out, struct grid grid, bool stacks) {
    fprintf(out, "<div class=%s><table>", stacks ? "stacks" : "scrolls");
    for (size_t i = 0; i < grid.cell_count; i++) {
        fputs(i % grid.columns ? "" : "\n<tr>", out);
        fputs(i < grid.columns ? "<th" : "<td", out);
        if (stacks && i >= grid.columns && i % grid.columns) {
            fputs(" data-column=\"", out);
            put_text(out, grid.cells[i % grid.columns]);
            fputc('"', out);
        }
        fputc('>', out);
        put_text(out, grid.cells[i]);
    }
    fputs("\n</table></div>\n", out);
    free_grid(&grid);
}

static void put_in_address(FILE *out, const char *text, size_t size) {
    for (const unsigned char *c = (const unsigned char *)text; size > 0; c++, size--)
        if (isspace(*c) && !isspace(c[1]) && (*c == ' ' || c[1] != '<'))
            fputc(' ', out);
        else if (*c > 126 || strchr("%#&", *c))
            fprintf(out, "%%%02X", *c);
        else if (!isspace(*c))
            fputc(*c == '"' ? '\'' : *c, out);
}

/* As an image, a figure can neither run a script nor clash with another's identifiers. Half of what
 * gnuplot writes is empty groups and defaults, which are left out. */
void put_figure(FILE *out, const struct gallery *gallery, const struct figure *figure) {
    size_t size = 0;
    char *const path = text_of("%s/%s.svg", gallery->folder, figure->name.text);
    char *const svg = read_file(path, (size_t)256 << 20, &size);
    regex_t needless;
    if (regcomp(
            &needless,
            "<g [^>]*>[[:space:]]*</g>|<title>[^<]*</title>|<filter.[^/]*/>[^/]*/>[^/]*/filter>"
            "| stroke-linecap=.butt.| stroke-linejoin=.miter.| stroke-width=.1\\.00.| color=.black."
            "| font-family=.DejaVu Sans.| class=.gridline.| font-size=.12\\.00."
            "| text-anchor=.start.| fill=.none. color=.black. stroke=.currentColor.| stroke=.none."
            "| id=.gnuplot[_a-z0-9]*.|<desc>[^<]*</desc>|</svg>"
            "|<[^<]* id=.gp(Dot|Pt[012]|Pt9|Pt1[034])[^0-9][^>]*>",
            REG_EXTENDED) != 0)
        die_out_of_memory();
    fputs("<img alt=\"", out);
    put_text(out, figure->title.text);
    fputs("\" src=\"data:image/svg+xml,", out);
    /* The defaults are stated once. A phone has other fonts. */
    const char *const root = strstr(svg, "<svg");
    size_t done = root ? (size_t)(root - svg) + strlen("<svg") : size;
    fputs("<svg font-family='DejaVu Sans,sans-serif' font-size='12' fill='none' "
          "stroke='currentColor'",
          out);
    regmatch_t match = {(regoff_t)done, (regoff_t)size};
    for (; regexec(&needless, svg, 1, &match, REG_STARTEND) == 0;
         match = (regmatch_t){match.rm_eo, (regoff_t)size}) {
        put_in_address(out, svg + done, (size_t)match.rm_so - done);
        done = (size_t)match.rm_eo;
    }
    put_in_address(out, svg + done, size - done);
    fputs("<style>text,polygon,g>rect{stroke:none}</style></svg>\">\n", out);
    regfree(&needless);
    free(svg);
    free(path);
}
