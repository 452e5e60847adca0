#include "tools/report/gpus.h"

#include <math.h>
#include <stdlib.h>

#include "tools/report/canvas.h"
#include "tools/report/contrast.h"

/* Each run's speed is a share of the fastest's. */
static double draw_headline(struct canvas *canvas, const struct across *across,
                            const struct headline *headline, double left, double top) {
    const struct runs *const runs = across->join.runs;
    const struct row *const first = fastest_at(across, row_of_headline(headline), 0);
    double shortest_ms = INFINITY;
    for (size_t r = 0; r < runs->count; r++) {
        const struct row *const row = fastest_at(across, row_of_headline(headline), r);
        shortest_ms = is_resolved(row) ? fmin(shortest_ms, row->median_ms) : shortest_ms;
    }
    if (isinf(shortest_ms))
        return top;
    top = draw_paragraph(canvas, left, top + 3, body_text, headline->words.text);
    for (size_t r = 0; r < runs->count; r++) {
        const struct row *const row = fastest_at(across, row_of_headline(headline), r);
        const bool has_ratio = r > 0 && is_resolved(row) && is_resolved(first);
        const struct phrase remark =
            phrase("%s: %s%s%s", runs->all[r].brief,
                   !row             ? "not run"
                   : row_is_ok(row) ? row_time_phrase(row).text
                                    : row->status,
                   has_ratio ? phrase(", %.2f×", first->median_ms / row->median_ms).text : "",
                   caution_names(cautions_of(row) & CAUTION_THROTTLED).text);
        top = draw_bar(canvas, left, top, is_resolved(row) ? shortest_ms / row->median_ms : NAN,
                       INK_GREY, 0.55 - 0.9 * (double)r / (double)(runs->count - 1), remark.text);
    }
    return top;
}

void draw_gpus(struct gallery *gallery) {
    if (gallery->runs->count == 1)
        return;
    struct across across = start_across(gallery->runs);
    const size_t count = across.headlines->count,
                 in_a_column = gallery->for_page ? count : (count + 1) / 2;
    char *title = NULL;
    for (size_t r = 1; r < gallery->runs->count; r++)
        extend(&title, "%s%s", r > 1 ? "; " : "", speed_sentence(&across, r).text);
    if (count > 0) {
        const struct figure figure = {
            {"gpus"},
            phrase("%s", title),
            {"The speed of each case's fastest variant. Longer is faster."},
            "",
            true};
        struct canvas canvas =
            start_canvas(gallery, figure, PANEL_WIDTH * (in_a_column < count ? 2 : 1));
        double tops[2] = {canvas.sheet.top, canvas.sheet.top};
        for (size_t h = 0; h < count; h++) {
            const bool is_right = h >= in_a_column;
            tops[is_right] = draw_headline(&canvas, &across, &across.headlines->all[h],
                                           is_right * PANEL_WIDTH, tops[is_right]);
        }
        finish_canvas(&canvas, fmax(tops[0], tops[1]));
    }
    free(title);
    free_across(&across);
}
