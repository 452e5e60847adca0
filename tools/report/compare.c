#include "tools/report/compare.h"

#include <math.h>
#include <stdlib.h>

#include "lib/analysis/prose/first_screen.h"
#include "lib/csv/writer.h"
#include "tools/report/contrast.h"
#include "tools/report/rank.h"

static void warn_if_different(const char *what, const struct run *runs, size_t run,
                              const char *first, const char *other) {
    if (!same(first, other))
        notice("warning: the %s differs: %s in %s, %s in %s", what, first, runs->brief, other,
               runs[run].brief);
}

static void warn_of_differences(const struct runs *runs) {
    const struct row *const first = runs->all[0].rows;
    for (size_t r = 1; r < runs->count; r++) {
        const struct row *const row = runs->all[r].rows;
        warn_if_different("toolkit", runs->all, r,
                          phrase("CUDA '%s' CCCL '%s'", first->cuda, first->cccl).text,
                          phrase("CUDA '%s' CCCL '%s'", row->cuda, row->cccl).text);
        warn_if_different("seed", runs->all, r, phrase("%zu", first->seed).text,
                          phrase("%zu", row->seed).text);
        warn_if_different("cache mode", runs->all, r, first->cache, row->cache);
        if (same(first->device, row->device) && *first->card && *row->card &&
            !same(first->card, row->card))
            notice("note: the runs are from different cards of one model: %s and %s", first->card,
                   row->card);
    }
}

static size_t print_section(struct grid grid, enum text_format format) {
    const size_t lines = grid.cell_count > grid.columns ? print_table(stdout, &grid, format) : 0;
    free_grid(&grid);
    return lines;
}

static struct grid run_grid(const struct join *join) {
    struct grid grid = {.fits = SCREEN_COLUMNS};
    const char *const headings[] = {"Run", "a copy", "rows", "in no other run"};
    for (size_t i = 0; i < COUNT_OF(headings); i++)
        GRID_CELL(&grid, "%s", headings[i]);
    end_heading(&grid);
    for (size_t r = 0; r < join->runs->count; r++) {
        const double ceiling = join->runs->all[r].rows->copy_gb_per_s;
        GRID_CELL(&grid, "%zu. %s", r + 1, join->runs->all[r].name);
        GRID_CELL(&grid, "%s",
                  isnan(ceiling) ? "" : phrase("%s GB/s", number_phrase(ceiling).text).text);
        GRID_CELL(&grid, "%zu", join->runs->all[r].count);
        GRID_CELL(&grid, "%zu", join->unmatched[r]);
    }
    return grid;
}

static void print_contrast(const struct across *across, bool all, enum text_format format) {
    enum { MOST_REVERSALS = 5 };
    const struct runs *const runs = across->join.runs;
    struct ranking ranking = rank_runs(runs->all, runs->count);
    if (has_work(&ranking, ALL_WORK))
        print_ranking(&ranking, NULL, format);
    else
        print_paragraph(stdout,
                        "No case has a time beyond the cache in every run, so there is no ranking.",
                        SCREEN_COLUMNS, format);
    free_ranking(&ranking);
    unsigned cautions = 0;
    size_t reversals = 0;
    struct survey survey = take_survey(runs->all, runs->count);
    if (print_section(layout_grid(&survey, true, &cautions), format))
        print_paragraph(stdout, ANSWER_LEGEND, SCREEN_COLUMNS, format);
    if (print_section(contrast_grid(across, &survey, &cautions), format))
        print_paragraph(stdout,
                        "Speed is that of a case's fastest variant that times the device alone.",
                        SCREEN_COLUMNS, format);
    free_survey(&survey);
    print_section(reversal_grid(across, all ? SIZE_MAX : MOST_REVERSALS, &reversals, &cautions),
                  format);
    if (reversals == 0)
        print_paragraph(stdout, "Beyond the cache, no layout wins on one and loses on another.",
                        SCREEN_COLUMNS, format);
    if (reversals > MOST_REVERSALS && !all)
        print_paragraph(
            stdout,
            phrase("There are %zu more: --all lists them.", reversals - MOST_REVERSALS).text,
            SCREEN_COLUMNS, format);
    print_footnotes(stdout, cautions, format);
    print_section(run_grid(&across->join), format);
    if (all) {
        print_section(ratio_grid(across), format);
        for (enum speed_measure measure = 0; measure < SPEED_MEASURES; measure++)
            print_section(speed_grid(across, measure), format);
    }
}

static void print_number(double value) {
    if (isfinite(value))
        printf(",%.6g", value);
    else
        putchar(',');
}

/* A line for each key and run, in plain numbers. */
static void print_csv(const struct join *join) {
    for (enum column_id column = COLUMN_experiment; column <= COLUMN_cache; column++)
        printf("%s,", columns[column].name);
    puts("run,median_ms,gb_per_s,share_of_ceiling,speedup,speedup_low,speedup_high");
    for (size_t key = 0; key < join->count; key++)
        for (size_t r = 0; r < join->runs->count; r++) {
            const struct row *const row = rows_of_key(join, key)[r];
            if (!row)
                continue;
            for (enum column_id column = COLUMN_experiment; column <= COLUMN_cache; column++) {
                print_csv_cell(stdout, row, &columns[column]);
                putchar(',');
            }
            print_csv_text(stdout, join->runs->all[r].name);
            struct interval speedup;
            if (r == 0 || !speedup_at(join, key, r, &speedup))
                speedup = (struct interval){NAN, NAN, NAN};
            const double numbers[] = {row->median_ms, row->gb_per_s, share_of_copy(row),
                                      speedup.value,  speedup.low,   speedup.high};
            for (size_t i = 0; i < COUNT_OF(numbers); i++)
                print_number(numbers[i]);
            putchar('\n');
        }
}

enum exit_status compare_runs(const struct runs *runs, const struct compare_options *options) {
    if (runs->count < 2)
        die(EXIT_BAD_INPUT, "compare needs two runs or more: name another file");
    warn_of_differences(runs);
    struct across across = start_across(runs);
    const struct join *const join = &across.join;
    if (join->count == 0)
        die(has_a_broken_run(runs) && !passes_gate(runs, &options->gate) ? EXIT_FAILED
                                                                         : EXIT_BAD_INPUT,
            "the runs have no timed case in common: measure the same experiments "
            "with the same --n and --cache");
    if (options->format == COMPARE_CSV) {
        print_csv(join);
        for (size_t r = 0; r < runs->count; r++)
            if (join->unmatched[r] > 0)
                notice("%zu rows of %s are unmatched", join->unmatched[r], runs->all[r].name);
    } else {
        print_contrast(&across, options->all,
                       options->format == COMPARE_MARKDOWN ? AS_MARKDOWN : AS_TEXT);
    }
    const bool passes = passes_gate(runs, &options->gate);
    free_across(&across);
    return passes ? EXIT_DONE : EXIT_FAILED;
}
