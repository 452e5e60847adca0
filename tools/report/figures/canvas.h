/* A figure of boxes and texts, placed in pixels from its top left. */
#ifndef COALESCE_TOOLS_REPORT_FIGURES_CANVAS_H
#define COALESCE_TOOLS_REPORT_FIGURES_CANVAS_H

#include "tools/report/figures/gnuplot.h"

struct canvas {
    struct sheet sheet;
    size_t texts;
};

struct box {
    double left, top, width, height;
};

enum alignment { TO_THE_RIGHT, CENTRED, TO_THE_LEFT };

struct lettering {
    double size;
    enum ink ink;
    enum alignment alignment;
};

static const struct lettering body_text = {12, INK_BLACK, TO_THE_RIGHT},
                              small_text = {11, INK_GREY, TO_THE_RIGHT};

struct canvas start_canvas(struct gallery *gallery, struct figure figure, double width);
void finish_canvas(struct canvas *canvas, double bottom);

/* `lightness` goes from the ink itself at 0 to the paper at 1. */
void draw_box(struct canvas *canvas, struct box box, enum ink ink, double lightness);

/* `y` is the middle of its first line. */
void draw_text(struct canvas *canvas, double x, double y, struct lettering lettering,
               const char *text);

/* Wraps it within a panel that starts at `left`, and returns the top of what comes next. */
double draw_paragraph(struct canvas *canvas, double left, double top, struct lettering lettering,
                      const char *text);

/* A bar of up to a panel's width, for a `share` of up to 1, and a remark after it.
 * Returns the same. */
double draw_bar(struct canvas *canvas, double left, double top, double share, enum ink ink,
                double lightness, const char *remark);

#endif
