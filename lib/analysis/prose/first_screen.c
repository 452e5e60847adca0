#include "lib/analysis/prose/first_screen.h"

#include <math.h>
#include <stdlib.h>

#include "lib/analysis/prose/who_wins.h"

struct phrase run_phrase(const struct run *run) {
    size_t ok = 0, failed = 0;
    for (size_t i = 0; i < run->count; i++) {
        ok += row_is_ok(&run->rows[i]);
        failed += row_failed(&run->rows[i]);
    }
    const struct phrase text =
        phrase("%s%zu ok, %zu skipped, %zu failed",
               run_ended_early(run)
                   ? phrase("only %zu of %zu cases; ", run->count, run->rows->planned_rows).text
                   : "",
               ok, run->count - ok - failed, failed);
    const struct row first = run->count ? run->rows[0] : unknown_row();
    const double share = first.copy_gb_per_s / first.peak_gb_per_s;
    if (isnan(first.copy_gb_per_s))
        return text;
    return phrase("%s; a copy runs at %s GB/s%s", text.text,
                  number_phrase(first.copy_gb_per_s).text,
                  isfinite(share) ? phrase(", %.0f%% of peak", 100 * share).text : "");
}

static struct phrase build_note(const struct run *run) {
    const char *const flags = run->count ? run->rows->build_flags : "";
    const bool from_ptx = has_word(flags, BUILD_FROM_PTX),
               no_bulk = has_word(flags, BUILD_NO_BULK_COPIES);
    if (!from_ptx && !no_bulk)
        return (struct phrase){""};
    return phrase(" The kernels were built for %s%s%s.", run->rows->target,
                  from_ptx ? ", and the driver compiled their PTX" : "",
                  no_bulk ? "; the tuned ones use no bulk copies" : "");
}

size_t print_footnotes(FILE *out, unsigned cautions, enum text_format format) {
    size_t lines = 0;
    for (unsigned c = 0; c < CAUTION_COUNT; c++)
        if (cautions >> c & 1)
            lines += print_paragraph(out, caution_footnote(c).text, SCREEN_COLUMNS, format);
    return lines;
}

static struct phrase duel_words(struct duel duel, struct slice one_case, unsigned *cautions) {
    struct tally tally = {.cautions = 0};
    add_to_tally(&tally, duel, duel_in(duel, one_case));
    *cautions |= tally.cautions;
    return tally_words(&tally, duel);
}

/* Its result at the largest size, and then where the other side wins. */
static void add_pair(struct grid *grid, const struct headline *headline, unsigned *cautions) {
    const struct duels duels = all_duels(headline->at);
    if (duels.count == 0)
        return;
    const struct duel duel = duels.all[0];
    const struct comparison pair = duel_in(duel, headline->at);
    GRID_CELL(grid, "  %s", headline->words.text);
    GRID_CELL(grid, "at %s", place_words(pair.row, AXIS_N).text);
    const struct phrase result = duel_words(duel, headline->at, cautions);
    const bool is_a_tie_of_layouts = duel.kind != NAMED_PAIR && starts_with(result.text, "same");
    GRID_CELL(grid, "%s%s", is_a_tie_of_layouts ? "AoS and SoA have the " : "", result.text);
    const struct stretches found = stretches_of(headline->sizes, 0, duel);
    for (const struct stretch *at = found.all; at < found.all + found.count && has_ratio(&pair);
         at++) {
        if (at->verdict == VERDICT_TIE || (int)at->verdict != -(int)verdict_of(pair.speedup))
            continue;
        struct tally tally = {.least_lead = at->least_lead, .most_lead = at->most_lead};
        add_to_tally(&tally, duel, at->last);
        tally.cautions &= CAUTION_THROTTLED;
        *cautions |= tally.cautions;
        GRID_CELL(grid, "%s", "");
        GRID_CELL(grid, "%s", span_words(&found, at).text);
        GRID_CELL(grid, "%s", tally_words(&tally, duel).text);
    }
    free(found.all);
}

static struct grid pair_grid(const struct survey *survey, unsigned *cautions) {
    struct grid grid = {.fits = SCREEN_COLUMNS};
    GRID_CELL(&grid, "The two pairs: when a kernel...");
    GRID_CELL(&grid, "size");
    GRID_CELL(&grid, "result");
    end_heading(&grid);
    FOR_TOPICS (topic, survey)
        if (is_a_leading_pair(topic))
            add_pair(&grid, topic->first, cautions);
    return grid;
}

static struct comparison widest_answer(struct slice one_case) {
    const struct duels duels = named_duels(one_case);
    struct comparison widest = {0};
    for (const struct duel *duel = duels.all; duel < duels.all + duels.count; duel++) {
        const struct comparison pair = winner_first(duel_in(*duel, one_case));
        widest = !widest.row || pair.speedup.value > widest.speedup.value ? pair : widest;
    }
    return widest;
}

/* A row for each experiment that the other tables leave out, as far as there is room for the rows
 * and all footnotes. */
static struct grid other_grid(const struct survey *survey, size_t room, size_t *hidden,
                              unsigned *cautions) {
    struct grid grid = {.fits = SCREEN_COLUMNS};
    const char *const headings[] = {"Other experiments", "faster", "by", "than"};
    for (size_t h = 0; h < COUNT_OF(headings); h++)
        GRID_CELL(&grid, "%s", headings[h]);
    end_heading(&grid);
    FOR_TOPICS (topic, survey) {
        const bool is_told =
            is_a_leading_pair(topic) || compares_layouts(topic->first->at) || is_a_users(topic);
        const struct comparison pair = starts_an_experiment(survey, topic) && !is_told
                                           ? widest_answer(topic->first->at)
                                           : (struct comparison){0};
        if (!pair.row)
            continue;
        const size_t footnotes = (size_t)__builtin_popcount(*cautions | cautions_in(&pair));
        if (*hidden > 0 || grid.cell_count / grid.columns + footnotes > room) {
            ++*hidden;
            continue;
        }
        const bool has_a_setting = place_on(pair.row, AXIS_SETTING) != NO_COUNT;
        *cautions |= cautions_in(&pair);
        GRID_CELL(&grid, "  %s%s%s", pair.row->experiment, has_a_setting ? ", " : "",
                  has_a_setting ? pair.row->workload : "");
        GRID_CELL(&grid, "%s", variant_words(pair.row).text);
        GRID_CELL(&grid, "%s%s",
                  !has_ratio(&pair) ? (is_resolved(pair.baseline) ? "far" : "?")
                  : verdict_of(pair.speedup) == VERDICT_TIE
                      ? "a tie"
                      : factor_phrase(pair.speedup.value).text,
                  caution_marks(cautions_in(&pair)).text);
        GRID_CELL(&grid, "%s", variant_words(pair.baseline).text);
    }
    return grid;
}

static struct phrase fastest_words(struct slice one_case, unsigned *cautions) {
    const struct row *best = NULL;
    const struct row *second = NULL;
    FOR_ENTRIES (at, one_case) {
        const struct row *loser = at->row;
        if (!row_is_ok(at->row))
            continue;
        if (!best || at->row->median_ms < best->median_ms) {
            loser = best;
            best = at->row;
        }
        second = loser && (!second || loser->median_ms < second->median_ms) ? loser : second;
    }
    return second ? duel_words((struct duel){NAMED_PAIR, best->variant, second->variant}, one_case,
                               cautions)
                  : phrase("-");
}

/* A row for each case on the curve, with each variant's time. A crossover shows in the last column.
 */
static struct grid sweep_grid(const struct headline *headline, struct slice curve,
                              unsigned *cautions) {
    struct grid grid = {.fits = SCREEN_COLUMNS};
    GRID_CELL(&grid, "%s",
              curve.axis == AXIS_N ? "n" : axis_words(curve.entries->row, curve.axis).text);
    FOR_ENTRIES (variant, headline->at)
        GRID_CELL(&grid, "%s", variant_words(variant->row).text);
    if (headline->at.count > 1)
        GRID_CELL(&grid, "%s", headline->at.count > 2 ? "the fastest against the next" : "result");
    end_heading(&grid);
    FOR_CASES (one, curve) {
        GRID_CELL(&grid, "%s", size_phrase(place_on(one.entries->row, curve.axis)).text);
        FOR_ENTRIES (variant, headline->at) {
            const struct row *row = NULL;
            FOR_ENTRIES (at, one)
                row = same(at->row->variant, variant->row->variant) ? at->row : row;
            GRID_CELL(&grid, "%s",
                      !row             ? "-"
                      : row_is_ok(row) ? row_time_phrase(row).text
                                       : row->status);
        }
        if (headline->at.count > 1)
            GRID_CELL(&grid, "%s", fastest_words(one, cautions).text);
    }
    return grid;
}

static size_t print_and_free(FILE *out, struct grid grid, enum text_format format) {
    const size_t lines = grid.cell_count > grid.columns ? print_table(out, &grid, format) : 0;
    free_grid(&grid);
    return lines;
}

/* Of the headlines on one setting's curve the fastest case is the telling one, and only it has its
 * sizes shown. */
static void print_users_experiment(FILE *out, const struct survey *survey,
                                   const struct topic *first, unsigned *cautions,
                                   enum text_format format) {
    const struct headline *best = first->first;
    for (const struct topic *at = first;
         at < survey->topics + survey->count && same(experiment_of(at), experiment_of(first)); at++)
        if (fastest_in(at->first->at, NULL, NULL)->median_ms <
            fastest_in(best->at, NULL, NULL)->median_ms)
            best = at->first;
    const struct row *const row = row_of_headline(best);
    fputs(format == AS_TEXT ? "\n" : "", out);
    print_paragraph(out, question_of(row).text, SCREEN_COLUMNS, format);
    if (best->at.count == 1)
        print_paragraph(out, "Its results are not checked: " NOTE_NOT_COMPARED ".", SCREEN_COLUMNS,
                        format);
    struct slices workloads = split_by_workload(survey->runs, 1);
    for (size_t w = 0; w < workloads.count && place_on(row, AXIS_SETTING) != NO_COUNT; w++) {
        if (!same(workloads.all[w].entries->row->experiment, row->experiment))
            continue;
        struct slices settings = slice_through(workloads.all[w], row, AXIS_SETTING);
        if (settings.count > 0)
            print_and_free(out, sweep_grid(best, *settings.all, cautions), format);
        print_paragraph(out,
                        phrase("That is at n = %s. The next table is at %s.",
                               size_phrase(row->n).text, row->workload)
                            .text,
                        SCREEN_COLUMNS, format);
        free_slices(&settings);
    }
    free_slices(&workloads);
    print_and_free(out, sweep_grid(best, best->sizes, cautions), format);
}

void print_answers(FILE *out, const struct run *run, enum text_format format) {
    /* These are the last table's gap and heading, and the closing line. */
    enum { FRAME_LINES = 3 };
    struct survey survey = take_survey(run, 1);
    char *const heading =
        text_of("%s: %s.%s", run->name, run_phrase(run).text, build_note(run).text);
    unsigned cautions = 0;
    size_t hidden = 0;
    size_t used = FRAME_LINES + print_paragraph(out, heading, SCREEN_COLUMNS, format);
    const size_t pair_lines = print_and_free(out, pair_grid(&survey, &cautions), format);
    const size_t layout_lines = print_and_free(out, layout_grid(&survey, false, &cautions), format);
    used += pair_lines + layout_lines;
    if (pair_lines + layout_lines > 0)
        used += print_paragraph(out, ANSWER_LEGEND, SCREEN_COLUMNS, format);
    const size_t lines_left = used < SCREEN_LINES ? SCREEN_LINES - used : 0;
    const size_t room = format == AS_TEXT ? lines_left : SIZE_MAX;
    print_and_free(out, other_grid(&survey, room, &hidden, &cautions), format);
    FOR_TOPICS (topic, &survey)
        if (starts_an_experiment(&survey, topic) && is_a_users(topic))
            print_users_experiment(out, &survey, topic, &cautions, format);
    print_footnotes(out, cautions, format);
    if (format == AS_TEXT)
        fprintf(out, "%sEvery comparison: coalesce-report summary --all FILE.csv\n",
                hidden ? phrase("There is no room for %zu more. ", hidden).text : "");
    free(heading);
    free_survey(&survey);
}
