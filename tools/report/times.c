#include "tools/report/times.h"

#include <math.h>

#include "lib/analysis/prose/first_screen.h"

static struct phrase share_cell(const struct row *row, unsigned *cautions) {
    const double share = row ? share_of_copy(row) : NAN;
    if (!row || !isfinite(share) || !row_is_ok(row))
        return phrase("-");
    *cautions |= cautions_of(row);
    return phrase("%s%s", number_phrase(share).text, caution_marks(cautions_of(row)).text);
}

static struct grid time_grid(const struct runs *runs, const struct headline *headline,
                             unsigned *cautions) {
    struct grid grid = {.fits = SCREEN_COLUMNS};
    GRID_CELL(&grid, "%s, n = %s", headline->words.text,
              size_phrase(row_of_headline(headline)->n).text);
    for (size_t r = 0; r < runs->count; r++) {
        GRID_CELL(&grid, "%s", column_name(runs, r).text);
        GRID_CELL(&grid, "of a copy");
    }
    end_heading(&grid);
    FOR_ENTRIES (at, headline->at) {
        GRID_CELL(&grid, "  %s", variant_words(at->row).text);
        for (size_t r = 0; r < runs->count; r++) {
            const struct row *const row = row_in(&runs->all[r], at->row);
            GRID_CELL(&grid, "%s",
                      !row             ? "-"
                      : row_is_ok(row) ? row_time_phrase(row).text
                                       : row->status);
            GRID_CELL(&grid, "%s", share_cell(row, cautions).text);
        }
    }
    return grid;
}

static struct grid share_grid(const struct runs *runs, const struct headline *headline,
                              unsigned *cautions) {
    const struct slice curve = headline->curve;
    struct grid grid = {.fits = SCREEN_COLUMNS};
    const struct row *const first = row_of_headline(headline);
    const bool names_workload = *first->workload && curve.axis != AXIS_SETTING;
    GRID_CELL(&grid, "%s%s, of a copy, by %s", first->experiment,
              names_workload ? phrase(" (%s)", first->workload).text : "",
              axis_words(curve.entries->row, curve.axis).text);
    FOR_CASES (one, curve)
        GRID_CELL(&grid, "%s", size_phrase(place_on(one.entries->row, curve.axis)).text);
    end_heading(&grid);
    FOR_ENTRIES (at, headline->at)
        for (size_t r = 0; r < runs->count && same(at->row->tuning, "tuned"); r++) {
            GRID_CELL(&grid, "  %s, %s", variant_words(at->row).text, runs->all[r].brief);
            FOR_CASES (one, curve) {
                struct row key = *one.entries->row;
                key.variant = at->row->variant;
                GRID_CELL(&grid, "%s", share_cell(row_in(&runs->all[r], &key), cautions).text);
            }
        }
    return grid;
}

void print_times(const struct runs *runs, bool shares, enum text_format format) {
    struct headlines *const headlines = find_headlines(runs->all);
    unsigned cautions = 0;
    size_t tables = 0;
    for (size_t h = 0; h < headlines->count; h++) {
        const struct headline *const headline = &headlines->all[h];
        if (shares && repeats_a_curve(headlines, h))
            continue;
        struct grid grid = (shares ? share_grid : time_grid)(runs, headline, &cautions);
        if (grid.cell_count > grid.columns)
            tables += print_table(stdout, &grid, format);
        free_grid(&grid);
    }
    if (tables == 0)
        die(EXIT_BAD_INPUT, "%s has no such times; its summary names what it has", runs->all->name);
    print_footnotes(stdout, cautions, format);
    free_headlines(headlines);
}
