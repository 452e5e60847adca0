#include "tools/report/contrast.h"

#include <math.h>
#include <stdlib.h>

#include "lib/analysis/prose/answers.h"

static struct phrase layout_cell(const struct across *across, const struct row *row, size_t run,
                                 struct duel duel, unsigned *cautions) {
    const struct slice own = case_in(across, row, run);
    struct tally tally = {.cautions = 0};
    add_to_tally(&tally, duel, duel_in(duel, own));
    *cautions |= tally.cautions;
    free(own.entries);
    return tally_words(&tally, duel);
}

/* A run that lacks the first run's size is taken at its own, by its rate, if both are beyond their
 * caches. */
static struct phrase speed_cell(const struct across *across, const struct topic *topic, size_t run,
                                unsigned *cautions) {
    const struct row *const first = fastest_at(across, row_of_headline(topic->first), 0);
    const struct row *row = fastest_at(across, row_of_headline(topic->first), run);
    const bool has_another_size =
        !(row && (row_is_ok(row) || row_failed(row))) && topic->of_runs[run];
    if (has_another_size)
        row = fastest_at(across, row_of_headline(topic->of_runs[run]), run);
    if (!is_resolved(row) || !is_resolved(first))
        return phrase("%s",
                      (row && row_failed(row)) || (first && row_failed(first)) ? "failed" : "-");
    const struct comparison pair = comparison_of(row, first, "");
    const double speed = has_another_size ? row->gb_per_s / first->gb_per_s : pair.speedup.value;
    if (isnan(speed) || (has_another_size && comparison_caution(&pair)))
        return phrase("-");
    const unsigned marked = cautions_in(&pair) & ~CAUTION_CONVERTS;
    *cautions |= marked;
    return phrase("%.2f×%s", speed, caution_marks(marked).text);
}

struct grid contrast_grid(const struct across *across, const struct survey *survey,
                          unsigned *cautions) {
    const struct runs *const runs = across->join.runs;
    struct grid grid = {.fits = SCREEN_COLUMNS};
    GRID_CELL(&grid, "Speed over %s when a kernel...", column_name(runs, 0).text);
    for (size_t r = 1; r < runs->count; r++)
        GRID_CELL(&grid, "%s", column_name(runs, r).text);
    end_heading(&grid);
    FOR_TOPICS (topic, survey) {
        bool has_a_speed = false;
        for (size_t r = 1; r < runs->count && starts_an_experiment(survey, topic); r++)
            has_a_speed = has_a_speed || !same(speed_cell(across, topic, r, cautions).text, "-");
        if (!has_a_speed)
            continue;
        GRID_CELL(&grid, "  %s", topic->first->words.text);
        for (size_t r = 1; r < runs->count; r++)
            GRID_CELL(&grid, "%s", speed_cell(across, topic, r, cautions).text);
    }
    return grid;
}

static const char *const tunings[] = {"plain", "tuned"};

/* `cases` are those of all runs at one place. */
static bool is_reversed(struct slice cases, const char *tuning) {
    bool wins[3] = {false};
    FOR_CASES (one, cases) {
        const struct comparison layouts = layouts_in(one, tuning);
        if (has_ratio(&layouts) && !comparison_caution(&layouts))
            wins[verdict_of(layouts.speedup) - VERDICT_SLOWER] = true;
    }
    return wins[0] && wins[2];
}

static void add_reversal(struct grid *grid, const struct across *across, const struct row *row,
                         const char *tuning, unsigned *cautions) {
    GRID_CELL(grid, "  %s, %s kernels: %s", row->experiment, tuning, case_words(row, NO_AXIS).text);
    const struct duel duel = {.kind = same(tuning, "plain") ? PLAIN_LAYOUTS : TUNED_LAYOUTS};
    for (size_t r = 0; r < across->join.runs->count; r++)
        GRID_CELL(grid, "%s", layout_cell(across, row, r, duel, cautions).text);
}

struct grid reversal_grid(const struct across *across, size_t most, size_t *count,
                          unsigned *cautions) {
    struct grid grid = {.fits = SCREEN_COLUMNS};
    GRID_CELL(&grid, "Where the winner changes");
    for (size_t r = 0; r < across->join.runs->count; r++)
        GRID_CELL(&grid, "%s", column_name(across->join.runs, r).text);
    end_heading(&grid);
    for (size_t w = 0; w < across->workloads.count; w++) {
        struct slices series = split_along(across->workloads.all[w], AXIS_N);
        for (const struct slice *sizes = series.all; sizes < series.all + series.count; sizes++)
            for (size_t first = 0, end = 0; first < sizes->count; first = end) {
                const struct row *const row = sizes->entries[first].row;
                while (end < sizes->count && sizes->entries[end].row->n == row->n)
                    end++;
                const struct slice cases = {sizes->entries + first, end - first, AXIS_N, 1};
                for (size_t t = 0; t < COUNT_OF(tunings); t++)
                    if (is_reversed(cases, tunings[t]) && ++*count <= most)
                        add_reversal(&grid, across, row, tunings[t], cautions);
            }
        free_slices(&series);
    }
    return grid;
}
