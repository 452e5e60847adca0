/* Writes a figure's script and data, and has gnuplot draw them.
 *
 * A script is the figure's variables, then plots/style.gp, then one of the other files in plots/.
 * Data is numbers only, and text reaches gnuplot through set_text alone. */
#ifndef COALESCE_TOOLS_REPORT_GNUPLOT_H
#define COALESCE_TOOLS_REPORT_GNUPLOT_H

#include "lib/analysis/slices.h"
#include "lib/base/output.h"
#include "tools/report/runs.h"

enum { MOST_FIGURES = 400 };

struct figure {
    struct phrase name;     /* of its files, less the extension */
    struct phrase title;    /* its finding */
    struct phrase subtitle; /* what was measured */
    const char *experiment; /* "" for one that spans them */
    bool leads;             /* it is the one to show for its experiment */
};

struct gallery {
    const struct runs *runs;
    const char *folder, *format;
    bool for_page; /* narrow enough for a phone, and without the figures of ratios and of further
                      variants */
    struct figure *figures;
    size_t count;
};

struct sheet {
    struct draft script, data;
    double top; /* the pixels that the title takes */
};

enum figure_kind { FIGURE_LINES, FIGURE_CANVAS };

/* In pixels. A phone shows a panel at four fifths of this, and its labels at about 10. */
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

/* These set `name`, or `name_INDEX` for an index from 1. */
void set_text(const struct sheet *sheet, const char *name, size_t index, const char *text);
void set_number(const struct sheet *sheet, const char *name, size_t index, double number);

void render_figures(const struct gallery *gallery);

#endif
