#include "tools/report/figures/map.h"

#include <math.h>
#include <stdlib.h>

#include "tools/report/figures/canvas.h"
#include "tools/report/strips.h"

enum { GUTTER = 40, CELL_HEIGHT = 29 };

static void draw_cell(struct canvas *canvas, struct box box, const struct map_cell *cell) {
    const struct lettering lettering = {11.5, INK_BLACK, CENTRED};
    const double lightness = cell->winner ? fmax(0.4, 0.82 - 0.2 * log(cell->lead)) : 0.9;
    draw_box(canvas, box, cell->winner ? ink_of(cell->winner) : INK_GREY, lightness);
    draw_text(canvas, box.left + box.width / 2, box.top + 0.27 * box.height, lettering,
              phrase("%s%s", cell->outcome.text, cell->marks.text).text);
    draw_text(canvas, box.left + box.width / 2, box.top + 0.73 * box.height, lettering,
              cell->factor.text);
}

/* Returns the top of what comes next. */
static double draw_strip(struct canvas *canvas, const struct strip *strip, double left,
                         double top) {
    const double pitch = (PANEL_WIDTH - 2.0 * MARGIN - GUTTER) / MOST_CELLS;
    top = draw_paragraph(canvas, left, top, body_text, strip->words.text) + LINE_HEIGHT - 3;
    for (size_t c = 0; c < strip->count; c++)
        draw_text(canvas, left + MARGIN + GUTTER + ((double)c + 0.5) * pitch,
                  top - LINE_HEIGHT / 2.0, (struct lettering){11.5, INK_GREY, CENTRED},
                  size_phrase(strip->places[c]).text);
    for (size_t t = 0; t < TUNINGS; t++) {
        bool has_a_cell = false;
        for (size_t c = 0; c < strip->count; c++)
            if (*strip->cells[c][t].outcome.text) {
                draw_cell(canvas,
                          (struct box){left + MARGIN + GUTTER + (double)c * pitch, top, pitch - 1.5,
                                       CELL_HEIGHT - 1.5},
                          &strip->cells[c][t]);
                has_a_cell = true;
            }
        if (has_a_cell)
            draw_text(canvas, left + MARGIN, top + 0.45 * CELL_HEIGHT, small_text, tuning_names[t]);
        top += has_a_cell ? CELL_HEIGHT : 0;
    }
    return top + 7;
}

void draw_map(struct gallery *gallery, const struct survey *survey) {
    enum { MOST_IN_A_COLUMN = 6 };
    const struct strips strips = find_strips(survey);
    if (strips.count == 0)
        return;
    const size_t column_count = (strips.count + MOST_IN_A_COLUMN - 1) / MOST_IN_A_COLUMN;
    const size_t in_a_column = (strips.count + column_count - 1) / column_count;
    const struct figure figure = {
        {"which-layout-wins"},
        {"The faster layout, and how many times faster it is, when a kernel..."},
        survey->run_count == 1
            ? phrase("%s", survey->runs->name)
            : phrase("The least lead in any of %zu runs. They disagree where it says mixed.",
                     survey->run_count)};
    struct canvas canvas = start_canvas(gallery, figure, PANEL_WIDTH * (double)column_count);
    double top = 0;
    double bottom = 0;
    for (size_t s = 0; s < strips.count; s++) {
        const size_t column = s / in_a_column;
        top = draw_strip(&canvas, &strips.all[s], (double)column * PANEL_WIDTH,
                         s % in_a_column ? top : canvas.sheet.top);
        bottom = fmax(bottom, top);
    }
    for (unsigned c = 0; c < CAUTION_COUNT; c++)
        if (strips.cautions >> c & 1)
            bottom = draw_paragraph(&canvas, 0, bottom, small_text, caution_footnote(c).text);
    finish_canvas(&canvas, bottom);
    free(strips.all);
}
