#include "report/gnuplot.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/embed.h"
#include "base/files.h"
#include "base/spawn.h"

EMBED(style_script, "plots/style.gp");
EMBED(lines_script, "plots/lines.gp");
EMBED(bars_script, "plots/bars.gp");
EMBED(map_script, "plots/map.gp");

static void start_assignment(const struct sheet *sheet, const char *name, size_t index) {
    fputs(index ? phrase("%s_%zu = ", name, index).text : phrase("%s = ", name).text,
          sheet->script);
}

/* gnuplot decodes an octal escape after it has looked for backticks and macros, so none can act. */
void set_text(const struct sheet *sheet, const char *name, size_t index, const char *text) {
    start_assignment(sheet, name, index);
    fputc('"', sheet->script);
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        if (*c > 127 || isalnum(*c) || strchr(" ,.:=()/^+-_", *c))
            fputc(*c, sheet->script);
        else
            fprintf(sheet->script, "\\%03o", *c);
        /* gnuplot's SVG driver lets "&#" and "]]>" through, which would break the XML. */
        if ((c[0] == '&' && c[1] == '#') || (c[0] == ']' && c[1] == '>'))
            fputc(' ', sheet->script);
    }
    fputs("\"\n", sheet->script);
}

void set_number(const struct sheet *sheet, const char *name, size_t index, double number) {
    start_assignment(sheet, name, index);
    fprintf(sheet->script, "%s\n", isfinite(number) ? phrase("%.9g", number).text : "NaN");
}

static struct phrase unique_file_name(const struct gallery *gallery, const char *wish) {
    struct phrase plain = phrase("%.80s", wish);
    for (char *c = plain.text; *c; c++)
        *c = isalnum((unsigned char)*c) ? (char)tolower(*c) : c == plain.text ? 'x' : '-';
    for (size_t i = 0; i < gallery->count; i++)
        if (same(gallery->figures[i].name.text, plain.text))
            return phrase("%s_%zu", plain.text, gallery->count);
    return plain;
}

struct sheet start_figure(struct gallery *gallery, struct figure figure) {
    if (gallery->count == MOST_FIGURES)
        die(EXIT_BAD_INPUT, "these files make more than %d figures: plot a part of them",
            MOST_FIGURES);
    figure.name = unique_file_name(gallery, figure.name.text);
    APPEND(gallery->figures, gallery->count, figure);
    const char *const name = figure.name.text;
    struct sheet sheet = {.script_path = text_of("%s/%s.gp", gallery->folder, name),
                          .data_path = text_of("%s/%s.dat", gallery->folder, name)};
    sheet.script = create_file(sheet.script_path);
    sheet.data = create_file(sheet.data_path);
    fprintf(sheet.script, "# Edit this, and draw it again in its folder with: gnuplot %s.gp\n",
            name);
    fputs("set encoding utf8\n", sheet.script);
    set_text(&sheet, "name", 0, name);
    set_text(&sheet, "kind", 0, gallery->format);
    set_text(&sheet, "heading", 0, figure.title.text);
    set_number(&sheet, "panels", 0, (double)gallery->runs->count);
    for (size_t r = 0; r < gallery->runs->count; r++)
        set_text(&sheet, "panel", r + 1, gallery->runs->all[r].name);
    return sheet;
}

void finish_figure(struct sheet *sheet, enum figure_kind kind) {
    const char *const bodies[] = {lines_script, bars_script, map_script};
    fprintf(sheet->script, "\n%s\n%s", style_script, bodies[kind]);
    close_file(sheet->script, sheet->script_path);
    close_file(sheet->data, sheet->data_path);
    free(sheet->script_path);
    free(sheet->data_path);
}

static struct phrase log_of(size_t figure) {
    return phrase("%s/%zu.log", scratch_folder(), figure);
}

static pid_t start_gnuplot(const struct gallery *gallery, size_t figure) {
    const struct phrase script = phrase("%s.gp", gallery->figures[figure].name.text);
    const char *const arguments[] = {"gnuplot", "--default-settings", script.text, NULL};
    const pid_t program = start_program(arguments, gallery->folder, log_of(figure).text);
    if (program < 0)
        die(EXIT_FAILED, "cannot run gnuplot: %s; install it (apt install gnuplot-nox)",
            strerror(errno));
    return program;
}

void render_figures(const struct gallery *gallery) {
    const size_t at_once = (size_t)sysconf(_SC_NPROCESSORS_ONLN) + 1;
    pid_t programs[MOST_FIGURES] = {0};
    for (size_t started = 0, done = 0; done < gallery->count; done++) {
        for (; started < gallery->count && started < done + at_once; started++)
            programs[started] = start_gnuplot(gallery, started);
        size_t size = 0;
        if (!finish_program(programs[done]))
            die(EXIT_FAILED, "gnuplot could not draw %s/%s.gp:\n%s", gallery->folder,
                gallery->figures[done].name.text, read_file(log_of(done).text, 1 << 20, &size));
    }
}
