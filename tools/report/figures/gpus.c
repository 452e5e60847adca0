#include "tools/report/figures/gpus.h"

#include <math.h>
#include <stdlib.h>

#include "tools/report/across.h"
#include "tools/report/figures/canvas.h"
#include "tools/report/rank.h"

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
    top = draw_paragraph(canvas, left, top + 3, body_text,
                         phrase("%s%s", headline->words.text,
                                first ? phrase(" (%s)", variant_words(first).text).text : "")
                             .text);
    for (size_t r = 0; r < runs->count; r++) {
        const struct row *const row = fastest_at(across, row_of_headline(headline), r);
        const bool has_ratio = r > 0 && is_resolved(row) && is_resolved(first);
        const struct phrase remark =
            phrase("%s: %s%s%s", column_name(runs, r).text,
                   !row             ? "not run"
                   : row_is_ok(row) ? row_time_phrase(row).text
                                    : row->status,
                   has_ratio ? phrase(", %.2f×", first->median_ms / row->median_ms).text : "",
                   caution_names(cautions_of(row) & CAUTION_THROTTLED).text);
        top = draw_bar(canvas, left, top, is_resolved(row) ? shortest_ms / row->median_ms : NAN,
                       nth_ink(r), 0, remark.text);
    }
    return top;
}

/* A run's number stands for a name that is too long. */
static struct phrase key_words(const struct runs *runs) {
    struct phrase words = {""};
    for (size_t r = 0; r < runs->count && !same(column_name(runs, r).text, runs->all[r].brief); r++)
        words = phrase("%s Run %zu is %s.", words.text, r + 1, runs->all[r].brief);
    return words;
}

void draw_gpus(struct gallery *gallery) {
    enum { MOST_RUNS = 4 };
    if (gallery->runs->count == 1 || gallery->runs->count > MOST_RUNS)
        return;
    struct across across = start_across(gallery->runs);
    const size_t count = across.headlines->count;
    const size_t in_a_column = (count + 1) / 2;
    if (count > 0) {
        const struct figure figure = {
            {"gpus"},
            {"Each run's speed, case by case"},
            phrase("A bar is of the case's fastest variant, and longer is faster. A kernel...%s",
                   key_words(gallery->runs).text)};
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
    free_across(&across);
}

static void draw_scores(struct canvas *canvas, const struct ranking *ranking, enum work work,
                        struct box column) {
    double highest = 0;
    for (size_t r = 0; r < ranking->run_count; r++)
        highest = fmax(highest, ranking->scores[r].of[work]);
    draw_text(canvas, column.left, column.top - LINE_HEIGHT / 2.0, body_text, work_names[work]);
    size_t *const order = ranked_order(ranking);
    for (size_t place = 0; place < ranking->run_count; place++) {
        const double score = ranking->scores[order[place]].of[work];
        const struct box bar = {column.left, column.top + (double)place * column.height + 5,
                                fmax(1, column.width * score / highest), column.height - 9};
        draw_box(canvas, bar, INK_SOA,
                 is_among_the_fastest(ranking, order[place], work) ? 0 : 0.55);
        draw_text(canvas, bar.left + bar.width + 4, bar.top + bar.height / 2, small_text,
                  number_phrase(score).text);
    }
    free(order);
}

void draw_ranking(struct gallery *gallery) {
    enum { ROW_HEIGHT = 24, COLUMN_WIDTH = 104, LONGEST_BAR = 60 };
    struct ranking ranking = rank_runs(gallery->runs->all, gallery->runs->count);
    double names_width = 0;
    size_t kinds = 0;
    for (size_t r = 0; r < ranking.run_count; r++)
        names_width =
            fmax(names_width,
                 (double)text_width(ranking.runs[r].brief) * letter_width * 1.15 + 2 * MARGIN);
    for (enum work work = ALL_WORK; work < WORK_KINDS; work++)
        kinds += has_work(&ranking, work);
    if (ranking.run_count > 1 && kinds > 0) {
        const struct figure figure = {
            {"ranking"},
            phrase("Fastest overall: %s", fastest_words(&ranking, ALL_WORK).text),
            phrase("Speed over that of %s, by kind of work", ranking.runs->brief)};
        struct canvas canvas = start_canvas(
            gallery, figure, fmax(PANEL_WIDTH, names_width + (double)kinds * COLUMN_WIDTH));
        struct box column = {names_width, canvas.sheet.top + LINE_HEIGHT, LONGEST_BAR, ROW_HEIGHT};
        size_t *const order = ranked_order(&ranking);
        for (size_t place = 0; place < ranking.run_count; place++)
            draw_text(&canvas, MARGIN, column.top + ((double)place + 0.5) * ROW_HEIGHT, body_text,
                      ranking.runs[order[place]].brief);
        for (enum work work = ALL_WORK; work < WORK_KINDS; work++)
            if (has_work(&ranking, work)) {
                draw_scores(&canvas, &ranking, work, column);
                column.left += COLUMN_WIDTH;
            }
        finish_canvas(&canvas, column.top + (double)ranking.run_count * ROW_HEIGHT);
        free(order);
    }
    free_ranking(&ranking);
}
