#include "tools/report/figures/gnuplot.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/analysis/prose/who_wins.h"
#include "lib/base/embed.h"
#include "lib/base/files.h"
#include "lib/base/spawn.h"

EMBED(style_script, "plots/style.gp");
EMBED(lines_script, "plots/lines.gp");
EMBED(canvas_script, "plots/canvas.gp");

static void start_assignment(const struct sheet *sheet, const char *name, size_t index) {
    fputs(index ? phrase("%s_%zu = ", name, index).text : phrase("%s = ", name).text,
          sheet->script.out);
}

/* gnuplot decodes an octal escape after it has looked for backticks and macros, so none can act. */
void set_text(const struct sheet *sheet, const char *name, size_t index, const char *text) {
    start_assignment(sheet, name, index);
    fputc('"', sheet->script.out);
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        if (*c > 127 || isalnum(*c) || strchr(" ,.:=()/^+-_", *c))
            fputc(*c, sheet->script.out);
        else
            fprintf(sheet->script.out, "\\0%03o", *c); /* after a 0 it takes four digits */
        /* gnuplot's SVG driver lets "&#" and "]]>" through, which would break the XML. */
        if ((c[0] == '&' && c[1] == '#') || (c[0] == ']' && c[1] == '>'))
            fputc(' ', sheet->script.out);
    }
    fputs("\"\n", sheet->script.out);
}

void set_number(const struct sheet *sheet, const char *name, size_t index, double number) {
    start_assignment(sheet, name, index);
    fprintf(sheet->script.out, "%s\n", isfinite(number) ? phrase("%.9g", number).text : "NaN");
}

static struct phrase unique_file_name(const struct gallery *gallery, const char *wish) {
    struct phrase plain = phrase("%.80s", wish);
    for (char *c = plain.text; *c; c++)
        *c = isalnum((unsigned char)*c) ? (char)tolower(*c) : c == plain.text ? 'x' : '-';
    size_t namesakes = 0;
    for (size_t i = 0, length = strlen(plain.text); i < gallery->count; i++)
        namesakes += strncmp(gallery->figures[i].name.text, plain.text, length) == 0 &&
                     strchr("_", gallery->figures[i].name.text[length]);
    return namesakes ? phrase("%s_%zu", plain.text, namesakes + 1) : plain;
}

static struct draft draft_of(const struct gallery *gallery, const char *name, const char *ending) {
    char *const path = text_of("%s/%s.%s", gallery->folder, name, ending);
    const struct draft draft = start_draft(path);
    free(path);
    return draft;
}

struct phrase title_of(const struct gallery *gallery, size_t run, char *finding) {
    char *title = NULL;
    if (gallery->runs->count > 1)
        title = text_of("%s: %s", gallery->runs->all[run].brief, finding);
    else
        add_sentence(&title, text_of("%s", finding));
    const struct phrase result =
        phrase("%.*s", (int)strlen(title) - (gallery->runs->count == 1), title);
    free(title);
    free(finding);
    return result;
}

struct phrase title_for(const struct gallery *gallery, struct slice slice) {
    for (size_t r = 0; r < gallery->runs->count; r++) {
        char *const finding = finding_of(slice, r);
        if (finding)
            return title_of(gallery, r, finding);
    }
    return phrase("%s has no two times to compare", slice.entries->row->experiment);
}

enum ink ink_of(const struct row *row) {
    static const char *const layouts[] = {"aos", "aos-padded", "soa", "aosoa", "split"};
    enum ink ink = INK_AOS;
    while (ink < INK_GREY && !same(layouts[ink], row->layout))
        ink++;
    return ink;
}

enum ink nth_ink(size_t number) {
    static const enum ink inks[DISTINCT_INKS] = {INK_SOA,   INK_AOS,   INK_AOSOA,
                                                 INK_SPLIT, INK_BLACK, INK_PADDED};
    return inks[number % DISTINCT_INKS];
}

/* Returns where the next text can start. */
static double set_heading(const struct sheet *sheet, const char *name, const char *text, double top,
                          double width, double size) {
    char *const lines = wrapped(text, (size_t)((width - 2 * MARGIN) / (size * letter_width)));
    const double height =
        *text ? (double)extent_of(lines).lines * LINE_HEIGHT * (size > 1 ? 1.33 : 1.2) : 0;
    set_text(sheet, name, 0, lines);
    set_number(sheet, phrase("%s_top", name).text, 0, top + LINE_HEIGHT / 2.0);
    free(lines);
    return top + height + 4;
}

struct sheet start_figure(struct gallery *gallery, struct figure figure, double width) {
    if (gallery->count == MOST_FIGURES)
        die(EXIT_BAD_INPUT, "these files make more than %d figures: plot a part of them",
            MOST_FIGURES);
    figure.name = unique_file_name(gallery, figure.name.text);
    APPEND(gallery->figures, gallery->count, figure);
    const char *const name = figure.name.text;
    struct sheet sheet = {draft_of(gallery, name, "gp"), draft_of(gallery, name, "dat"), gallery,
                          width, MARGIN};
    fprintf(sheet.script.out, "# The next plot into this folder replaces this file, so edit a "
                              "copy.\n# To draw it, run gnuplot on it in this folder.\n");
    fputs("set encoding utf8\n", sheet.script.out);
    set_text(&sheet, "name", 0, name);
    set_text(&sheet, "kind", 0, gallery->format);
    set_number(&sheet, "is_dark", 0, gallery->is_dark);
    sheet.top = set_heading(&sheet, "heading", figure.title.text, sheet.top, width, 1.3);
    sheet.top =
        set_heading(&sheet, "subheading", figure.subtitle.text, sheet.top, width, 1) + MARGIN / 2.0;
    return sheet;
}

void finish_figure(struct sheet *sheet, enum figure_kind kind, double height) {
    const struct gallery *const gallery = sheet->gallery;
    const double zoom =
        gallery->width ? fmin(gallery->width / sheet->width, gallery->height / height) : 1;
    set_number(sheet, "zoom", 0, zoom);
    set_number(sheet, "width", 0, gallery->width ? gallery->width / zoom : sheet->width);
    set_number(sheet, "height", 0, gallery->width ? gallery->height / zoom : ceil(height));
    set_number(sheet, "png_density", 0, gallery->width ? 1 : 2);
    fprintf(sheet->script.out, "\n%s\n%s", style_script,
            kind == FIGURE_LINES ? lines_script : canvas_script);
    finish_draft(&sheet->data);
    finish_draft(&sheet->script);
}

/* gnuplot does not notice a failed write, so it prints the figure and we write it. */
static struct child start_gnuplot(const struct gallery *gallery, const struct figure *figure) {
    const struct phrase script = phrase("%s.gp", figure->name.text);
    const char *const arguments[] = {"gnuplot",     "--default-settings", "-e",
                                     "printed = 1", script.text,          NULL};
    const struct child child = start_program(arguments, gallery->folder);
    if (child.pid < 0)
        die(EXIT_FAILED, "cannot run gnuplot: %s; install it (apt install gnuplot-nox)",
            strerror(errno));
    return child;
}

static void save_figure(const struct gallery *gallery, const struct figure *figure,
                        struct printed printed) {
    if (!printed.succeeded || printed.output_size == 0)
        die(EXIT_FAILED, "gnuplot could not draw %s/%s.gp:\n%s", gallery->folder, figure->name.text,
            printed.messages);
    struct draft draft = draft_of(gallery, figure->name.text, gallery->format);
    fwrite(printed.output, 1, printed.output_size, draft.out);
    finish_draft(&draft);
    free_printed(&printed);
}

void render_figures(const struct gallery *gallery) {
    enum { MOST_AT_ONCE = 32 };
    const size_t cores = (size_t)sysconf(_SC_NPROCESSORS_ONLN);
    const size_t at_once = cores < MOST_AT_ONCE ? cores + 1 : MOST_AT_ONCE;
    struct child children[MOST_AT_ONCE] = {{0}};
    for (size_t started = 0, done = 0; done < gallery->count; done++) {
        for (; started < gallery->count && started < done + at_once; started++)
            children[started % at_once] = start_gnuplot(gallery, &gallery->figures[started]);
        save_figure(gallery, &gallery->figures[done], finish_program(children[done % at_once]));
    }
}
