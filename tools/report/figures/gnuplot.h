/* Writes a figure's script and data, and has gnuplot draw them.
 *
 * A script is the figure's variables, then plots/style.gp, then one of the other files in plots/.
 * Data is numbers only, and text reaches gnuplot through set_text alone. */
#ifndef COALESCE_TOOLS_REPORT_FIGURES_GNUPLOT_H
#define COALESCE_TOOLS_REPORT_FIGURES_GNUPLOT_H

#include "lib/analysis/slices.h"
#include "lib/base/output.h"
#include "tools/report/runs.h"

enum { MOST_FIGURES = 400 };

struct figure {
    struct phrase name;     /* of its files, less the extension */
    struct phrase title;    /* its finding */
    struct phrase subtitle; /* what was measured */
};

struct gallery {
    const struct runs *runs;
    const char *folder;
    const char *format;
    bool is_dark;
    unsigned width; /* Each figure is scaled to so many pixels, unless these are 0. */
    unsigned height;
    struct figure *figures;
    size_t count;
};

struct sheet {
    struct draft script, data;
    const struct gallery *gallery;
    double width;
    double top; /* the pixels that the title takes */
};

enum figure_kind { FIGURE_LINES, FIGURE_CANVAS };

/* These are in pixels, before any scaling. */
enum { PANEL_WIDTH = 420, MARGIN = 12, LINE_HEIGHT = 15 };
static const double letter_width = 6.7;

struct sheet start_figure(struct gallery *gallery, struct figure figure, double width);
void finish_figure(struct sheet *sheet, enum figure_kind kind, double height);

/* A finding of one run as a title, which names the run if the gallery has several.
 * It frees the finding. */
struct phrase title_of(const struct gallery *gallery, size_t run, char *finding);

/* The title for what the first run that has any says in a slice. */
struct phrase title_for(const struct gallery *gallery, struct slice slice);

/* A place in the palette of plots/style.gp. */
enum ink { INK_AOS, INK_PADDED, INK_SOA, INK_AOSOA, INK_SPLIT, INK_GREY, INK_BLACK };
enum ink ink_of(const struct row *row);

/* Colours for things that are no layouts, of which neighbours differ most. */
enum { DISTINCT_INKS = 6 };
enum ink nth_ink(size_t number);

/* These set `name`, or `name_INDEX` for an index from 1. */
void set_text(const struct sheet *sheet, const char *name, size_t index, const char *text);
void set_number(const struct sheet *sheet, const char *name, size_t index, double number);

void render_figures(const struct gallery *gallery);

#endif
