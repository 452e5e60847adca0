#include "tools/report/contrast.h"

#include <math.h>
#include <stdlib.h>

#include "lib/analysis/prose/first_screen.h"

struct overall {
    double mean; /* geometric */
    size_t count;
    bool beyond_cache;
    struct extreme {
        const struct row *row;
        double speedup;
    } best, worst;
    unsigned cautions;
};

static struct overall overall_of(const struct join *join, size_t run, bool beyond_cache) {
    struct overall overall = {.beyond_cache = beyond_cache, .worst.speedup = INFINITY};
    double logarithms = 0;
    for (size_t key = 0; key < join->count; key++) {
        const struct row *const first = rows_of_key(join, key)[0], *const row =
                                                                       rows_of_key(join, key)[run];
        struct interval speedup;
        if (!speedup_at(join, key, run, &speedup) || row_times_the_host(first) ||
            row_times_the_host(row) || (beyond_cache && (row_caution(first) || row_caution(row))))
            continue;
        logarithms += log(speedup.value);
        overall.count++;
        overall.cautions |= (cautions_of(first) | cautions_of(row)) & CAUTION_THROTTLED;
        if (speedup.value > overall.best.speedup)
            overall.best = (struct extreme){row, speedup.value};
        if (speedup.value < overall.worst.speedup)
            overall.worst = (struct extreme){row, speedup.value};
    }
    overall.mean = exp(logarithms / (double)overall.count);
    return overall;
}

static struct overall overall_speed(const struct across *across, size_t run) {
    const struct overall overall = overall_of(&across->join, run, true);
    return overall.count > 0 ? overall : overall_of(&across->join, run, false);
}

static struct phrase speed_words(double speedup) {
    const struct interval exact = {speedup, speedup, speedup};
    if (verdict_of(exact) == VERDICT_TIE)
        return phrase("as fast");
    return phrase("%s %s", factor_phrase(lead_of(exact)).text, speedup > 1 ? "faster" : "slower");
}

struct phrase speed_sentence(const struct across *across, size_t run) {
    const struct run *const runs = across->join.runs->all;
    const struct overall overall = overall_speed(across, run);
    if (overall.count == 0)
        return phrase("%s and %s share no time of the device alone", runs[run].brief, runs->brief);
    const struct phrase words = speed_words(overall.mean);
    return phrase("%s is %s %s %s", runs[run].brief, words.text,
                  same(words.text, "as fast") ? "as" : "than", runs->brief);
}

static void add_extreme(char **text, const char *which, struct extreme extreme) {
    extend(text, " At %s it is %s: %s in %s, %s.", which, speed_words(extreme.speedup).text,
           variant_in_prose(extreme.row).text, extreme.row->experiment,
           case_words(extreme.row, NO_AXIS).text);
}

char *speed_paragraph(const struct across *across, size_t run) {
    const struct overall overall = overall_speed(across, run);
    char *text = text_of("%s", speed_sentence(across, run).text);
    if (overall.count > 0)
        extend(&text, ", as the geometric mean of %zu %stimes%s%s", overall.count,
               *across->join.runs->all[run].rows->compute_capability ? "device " : "",
               overall.beyond_cache ? " beyond the cache" : "",
               overall.cautions ? ", some of them throttled" : "");
    extend(&text, ".");
    if (overall.best.row && overall.worst.row &&
        !same(speed_words(overall.best.speedup).text, speed_words(overall.worst.speedup).text)) {
        add_extreme(&text, "best", overall.best);
        add_extreme(&text, "worst", overall.worst);
    }
    return text;
}

/* Its rows belong to the run. */
static struct comparison layouts_at(const struct across *across, const struct row *row, size_t run,
                                    const char *tuning) {
    const struct slice own = case_in(across, row, run);
    const struct comparison layouts = layouts_in(own, tuning);
    free(own.entries);
    return layouts;
}

static struct phrase brief_winner(const struct comparison *layouts, unsigned *cautions) {
    *cautions |= cautions_in(layouts);
    if (!has_ratio(layouts))
        return layouts->row && row_is_ok(layouts->row) && row_is_ok(layouts->baseline)
                   ? phrase("too quick")
                   : winner_phrase(layouts);
    const struct phrase marks = caution_marks(cautions_in(layouts));
    if (verdict_of(layouts->speedup) == VERDICT_TIE)
        return phrase("%s%s", is_too_noisy(layouts->speedup) ? "too noisy" : "same", marks.text);
    return phrase("%s %s%s", layout_words(winner_first(*layouts).row).text,
                  factor_phrase(lead_of(layouts->speedup)).text, marks.text);
}

static struct phrase speed_cell(const struct across *across, const struct row *shared, size_t run,
                                unsigned *cautions) {
    const struct row *const row = fastest_at(across, shared, run), *const first = fastest_at(
                                                                       across, shared, 0);
    if (!is_resolved(row) || !is_resolved(first))
        return phrase("%s",
                      (row && row_failed(row)) || (first && row_failed(first)) ? "failed" : "-");
    const struct comparison pair = comparison_of(row, first, "");
    const unsigned marked = cautions_in(&pair) & ~CAUTION_CONVERTS; /* no layout is named here */
    *cautions |= marked;
    return phrase("%.2f×%s", pair.speedup.value, caution_marks(marked).text);
}

/* As on the first screen, an experiment on access patterns gets one line. */
static bool is_further_pattern(const struct headlines *headlines, size_t h) {
    return h > 0 && end_of_experiment(headlines, h - 1) > h &&
           compares_patterns(headlines->all[h].at);
}

static const char *const tunings[] = {"plain", "tuned"};

struct grid contrast_grid(const struct across *across, unsigned *cautions) {
    const struct runs *const runs = across->join.runs;
    struct grid grid = {.fits = SCREEN_COLUMNS};
    GRID_CELL(&grid, LAYOUT_QUESTION);
    for (size_t column = 0; column < COUNT_OF(tunings) * runs->count; column++)
        GRID_CELL(&grid, "%s %s", runs->all[column % runs->count].brief,
                  tunings[column / runs->count]);
    for (size_t r = 1; r < runs->count; r++)
        GRID_CELL(&grid, "%s speed", runs->all[r].brief);
    end_heading(&grid);
    for (size_t h = 0; h < across->headlines->count; h++) {
        const struct row *const shared = row_of_headline(&across->headlines->all[h]);
        if (is_further_pattern(across->headlines, h))
            continue;
        GRID_CELL(&grid, "  %s", across->headlines->all[h].words.text);
        for (size_t t = 0; t < COUNT_OF(tunings); t++)
            for (size_t r = 0; r < runs->count; r++) {
                const struct comparison layouts = layouts_at(across, shared, r, tunings[t]);
                GRID_CELL(&grid, "%s", brief_winner(&layouts, cautions).text);
            }
        for (size_t r = 1; r < runs->count; r++)
            GRID_CELL(&grid, "%s", speed_cell(across, shared, r, cautions).text);
    }
    return grid;
}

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
    for (size_t r = 0; r < across->join.runs->count; r++) {
        const struct comparison layouts = layouts_at(across, row, r, tuning);
        GRID_CELL(grid, "%s", brief_winner(&layouts, cautions).text);
    }
}

struct grid reversal_grid(const struct across *across, size_t most, size_t *count,
                          unsigned *cautions) {
    struct grid grid = {.fits = SCREEN_COLUMNS};
    GRID_CELL(&grid, "Where the winner changes");
    for (size_t r = 0; r < across->join.runs->count; r++)
        GRID_CELL(&grid, "%s", across->join.runs->all[r].brief);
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
