#include "tools/report/figures/canvas.h"

#include <math.h>
#include <stdlib.h>

struct canvas start_canvas(struct gallery *gallery, struct figure figure, double width) {
    struct canvas canvas = {start_figure(gallery, figure, width), 0};
    draw_box(&canvas, (struct box){0, 0, 1, 1}, INK_GREY, 1); /* gnuplot refuses to plot nothing */
    return canvas;
}

void finish_canvas(struct canvas *canvas, double bottom) {
    set_number(&canvas->sheet, "texts", 0, (double)canvas->texts);
    finish_figure(&canvas->sheet, FIGURE_CANVAS, bottom + MARGIN);
}

void draw_box(struct canvas *canvas, struct box box, enum ink ink, double lightness) {
    fprintf(canvas->sheet.data.out, "%g %g %g %g %d %g\n", box.left, box.top, box.left + box.width,
            box.top + box.height, ink, lightness);
}

void draw_text(struct canvas *canvas, double x, double y, struct lettering lettering,
               const char *text) {
    set_text(&canvas->sheet, "text", ++canvas->texts, text);
    set_text(
        &canvas->sheet, "place", canvas->texts,
        phrase("%g %g %g %d %d", x, y, lettering.size, lettering.ink, lettering.alignment).text);
}

double draw_paragraph(struct canvas *canvas, double left, double top, struct lettering lettering,
                      const char *text) {
    char *const lines = wrapped(text, (size_t)((PANEL_WIDTH - 2 * MARGIN) / letter_width));
    for (char *rest = lines, *line; (line = strsep(&rest, "\n")); top += LINE_HEIGHT)
        draw_text(canvas, left + MARGIN, top + LINE_HEIGHT / 2.0, lettering, line);
    free(lines);
    return top + 2;
}

double draw_bar(struct canvas *canvas, double left, double top, double share, enum ink ink,
                double lightness, const char *remark) {
    enum { THICKNESS = 13, LONGEST = PANEL_WIDTH - 220 };
    const double length = isfinite(share) ? fmax(1, LONGEST * share) : 0;
    draw_box(canvas, (struct box){left + MARGIN, top, length, THICKNESS}, ink, lightness);
    draw_text(canvas, left + MARGIN + length + 5, top + THICKNESS / 2.0, small_text, remark);
    return top + THICKNESS + 2;
}
