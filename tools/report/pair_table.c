#include "tools/report/pair_table.h"

#include <math.h>
#include <stdlib.h>

#include "lib/analysis/prose/first_screen.h"

struct pairs {
    struct comparison *all; /* They are in the order of the file. */
    size_t count;
    size_t *settings; /* They rise. NO_COUNT stands for none. */
    size_t setting_count;
};

static struct pairs find_pairs(const struct run *run, const char *variant, const char *baseline) {
    struct pairs pairs = {0};
    const struct row **const sorted = rows_by_key(run);
    for (const struct row *row = run->rows; row < run->rows + run->count; row++) {
        struct row key = *row;
        key.variant = baseline;
        const struct row *const other =
            same(row->variant, variant) ? find_row(sorted, run->count, &key) : NULL;
        if (!other || !is_resolved(row) || !is_resolved(other))
            continue;
        APPEND(pairs.all, pairs.count, comparison_of(row, other, ""));
        const size_t setting = place_on(row, AXIS_SETTING);
        if (pairs.setting_count > 0 &&
            bsearch(&setting, pairs.settings, pairs.setting_count, sizeof setting, rising_counts))
            continue;
        APPEND(pairs.settings, pairs.setting_count, setting);
        qsort(pairs.settings, pairs.setting_count, sizeof setting, rising_counts);
    }
    free((void *)sorted);
    return pairs;
}

static void add_experiment(struct grid *grid, const struct pairs *pairs, const char *experiment,
                           bool shares) {
    const struct comparison *worst = NULL;
    GRID_CELL(grid, "%s", experiment);
    for (size_t s = 0; s < pairs->setting_count; s++) {
        const struct comparison *largest = NULL;
        for (const struct comparison *at = pairs->all; at < pairs->all + pairs->count; at++) {
            if (!same(at->row->experiment, experiment) ||
                place_on(at->row, AXIS_SETTING) != pairs->settings[s])
                continue;
            largest = !largest || at->row->n > largest->row->n ? at : largest;
            worst = !worst || at->speedup.value < worst->speedup.value ? at : worst;
        }
        const double value = !largest ? NAN
                             : shares ? share_of_copy(largest->row)
                                      : largest->speedup.value;
        GRID_CELL(grid, "%s", isnan(value) ? "-" : number_phrase(value).text);
    }
    if (shares || !worst)
        return;
    const size_t setting = place_on(worst->row, AXIS_SETTING);
    GRID_CELL(grid, "%s at %sn = %s", number_phrase(worst->speedup.value).text,
              setting == NO_COUNT ? "" : phrase("%zu, ", setting).text,
              size_phrase(worst->row->n).text);
}

void print_pair_table(const struct run *run, const char *pair, bool shares,
                      enum text_format format) {
    char *const variant = text_of("%s", pair);
    char *const comma = strchr(variant, ',');
    if (!comma)
        die(EXIT_BAD_INPUT, "--pair takes two variants with a comma between them, not '%s'", pair);
    *comma = '\0';
    const struct pairs pairs = find_pairs(run, variant, comma + 1);
    if (pairs.count == 0)
        die(EXIT_BAD_INPUT, "%s has no case with times of both %s and %s", run->name, variant,
            comma + 1);
    struct grid grid = {.fits = SCREEN_COLUMNS};
    GRID_CELL(&grid, "%s over %s%s%s", variant, shares ? "a copy" : comma + 1,
              pairs.settings[0] == NO_COUNT ? "" : ", by ",
              pairs.settings[0] == NO_COUNT ? "" : family_of(pairs.all->row).text);
    for (size_t s = 0; s < pairs.setting_count; s++)
        GRID_CELL(&grid, "%s",
                  pairs.settings[s] == NO_COUNT ? "largest n"
                                                : phrase("%zu", pairs.settings[s]).text);
    if (!shares)
        GRID_CELL(&grid, "worst at any n");
    end_heading(&grid);
    struct texts told = {0};
    for (const struct comparison *at = pairs.all; at < pairs.all + pairs.count; at++)
        if (!has_text(told, at->row->experiment)) {
            ADD_TEXT(told, at->row->experiment);
            add_experiment(&grid, &pairs, at->row->experiment, shares);
        }
    print_table(stdout, &grid, format);
    free_grid(&grid);
    free((void *)told.all);
    free(pairs.settings);
    free(pairs.all);
    free(variant);
}
