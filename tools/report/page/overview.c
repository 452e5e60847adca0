#include "tools/report/page/overview.h"

#include <math.h>
#include <stdlib.h>

#include "tools/report/page/markup.h"
#include "tools/report/rank.h"
#include "tools/report/strips.h"

static void put_scores(FILE *out, const struct ranking *ranking, size_t run) {
    fputs("<tr>", out);
    put_element(out, "th scope=row", ranking->runs[run].brief);
    for (enum work work = ALL_WORK; work < WORK_KINDS; work++) {
        if (!has_work(ranking, work))
            continue;
        double best = 0;
        for (size_t r = 0; r < ranking->run_count; r++)
            best = fmax(best, ranking->scores[r].of[work]);
        const double score = ranking->scores[run].of[work];
        fprintf(out, "<td%s style=\"--length:%.0f%%\">%s",
                is_among_the_fastest(ranking, run, work) ? " class=fastest" : "",
                100 * score / best, number_phrase(score).text);
    }
    fputc('\n', out);
}

static void put_ranking_table(FILE *out, const struct ranking *ranking) {
    fputs(
        "<div class=scrolls tabindex=0><table class=scores>\n<thead><tr><th scope=col>Kind of work",
        out);
    for (enum work work = ALL_WORK; work < WORK_KINDS; work++)
        if (has_work(ranking, work))
            put_element(out, "th scope=col", work_names[work]);
    fputs("\n<tr class=winners><th scope=row>Fastest", out);
    for (enum work work = ALL_WORK; work < WORK_KINDS; work++)
        if (has_work(ranking, work))
            put_element(out, "td", fastest_words(ranking, work).text);
    fputs("\n<tbody>", out);
    size_t *const order = ranked_order(ranking);
    for (size_t place = 0; place < ranking->run_count; place++)
        put_scores(out, ranking, order[place]);
    free(order);
    fputs("</table></div>\n", out);
}

void put_ranking(FILE *out, const struct runs *ranked, bool has_references) {
    struct ranking ranking = rank_runs(ranked->all, ranked->count);
    if (ranked->count > 1 && has_work(&ranking, ALL_WORK)) {
        fputs("<section id=ranking><h2>Which GPU is fastest, and for which work?</h2>\n", out);
        put_ranking_table(out, &ranking);
        char *note = ranking_note(&ranking);
        extend(&note, " ★ marks those that no other is clearly ahead of.%s",
               has_references ? " The other runs are the reference cards that come with Coalesce."
                              : "");
        put_element(out, "p class=quiet", note);
        free(note);
        fputs("</section>\n", out);
    }
    free_ranking(&ranking);
}

/* A cell is darker where the lead is larger. */
static void put_map_cell(FILE *out, const struct map_cell *cell) {
    const char *const layout =
        !cell->winner                                                                      ? "tie"
        : starts_with(cell->winner->layout, "aos") && !same(cell->winner->layout, "aosoa") ? "aos"
                                                                                           : "soa";
    fprintf(out, "<td class=%s style=\"--lead:%.0f%%\">", *cell->outcome.text ? layout : "empty",
            cell->winner ? fmin(15 + 10 * log2(cell->lead), 55) : 0);
    put_text(out, phrase("%s%s", cell->outcome.text, cell->marks.text).text);
    put_element(out, "small", cell->factor.text);
}

static void put_strip(FILE *out, const struct strip *strip) {
    fputs("<div class=scrolls><table class=strip>", out);
    put_element(out, "caption", strip->words.text);
    fputs("<tr><td>", out);
    for (size_t c = 0; c < strip->count; c++)
        put_element(out, "th scope=col", size_phrase(strip->places[c]).text);
    for (size_t tuning = 0; tuning < TUNINGS; tuning++) {
        bool has_cells = false;
        for (size_t c = 0; c < strip->count; c++)
            has_cells = has_cells || *strip->cells[c][tuning].outcome.text;
        if (!has_cells)
            continue;
        fprintf(out, "\n<tr><th scope=row>%s", tuning_names[tuning]);
        for (size_t c = 0; c < strip->count; c++)
            put_map_cell(out, &strip->cells[c][tuning]);
    }
    fputs("</table></div>\n", out);
}

void put_map(FILE *out, const struct survey *survey) {
    const struct strips strips = find_strips(survey);
    unsigned cautions = strips.cautions;
    struct grid grid = layout_grid(survey, true, &cautions);
    if (grid.cell_count == grid.columns) {
        free_grid(&grid);
        return;
    }
    fputs("<section id=map><h2>Which layout wins?</h2>\n", out);
    put_element(out, "p", ANSWER_LEGEND);
    put_grid(out, grid, true);
    if (strips.count > 0)
        fprintf(out, "<p>Each cell below has the faster layout and its lead%s.</p>\n",
                survey->run_count > 1
                    ? ", which is the least of any run. Where the runs disagree it says mixed"
                    : "");
    fputs("<div class=strips>\n", out);
    for (size_t s = 0; s < strips.count; s++)
        put_strip(out, &strips.all[s]);
    fputs("</div>\n", out);
    put_footnotes(out, cautions);
    fputs("</section>\n", out);
    free(strips.all);
}
