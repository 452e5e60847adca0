#include "report/across.h"

#include <math.h>
#include <stdlib.h>

enum { LETTERS = 26, MOST_CHANGES = 12 };

struct phrase run_letter(size_t run) {
    const int letter = 'A' + (int)(run % LETTERS);
    return run < LETTERS ? phrase("%c", letter) : phrase("%c%zu", letter, run / LETTERS + 1);
}

struct across start_across(const struct runs *runs) {
    struct across across = {.join = join_runs(runs)};
    const struct join *const join = &across.join;
    across.common = (struct run){allocate(join->count, sizeof(struct row)), join->count, NULL};
    for (size_t key = 0; key < join->count; key++) {
        across.common.rows[key] = *row_of_key(join, key);
        for (size_t r = 0; r < runs->count; r++) {
            const struct row *const row = rows_of_key(join, key)[r];
            if (row && row_caution(row))
                across.common.rows[key].flags = row->flags;
        }
    }
    across.findings = make_findings(&across.common);
    return across;
}

void free_across(struct across *across) {
    free_findings(&across->findings);
    free(across->common.rows);
    free_join(&across->join);
}

static size_t key_of(const struct across *across, const struct row *common) {
    return (size_t)(common - across->common.rows);
}

/* The same comparison in one of the runs; false if that run lacks a side. */
static bool comparison_in(const struct across *across, const struct comparison *shared, size_t run,
                          struct comparison *own) {
    *own = *shared;
    own->row = rows_of_key(&across->join, key_of(across, shared->row))[run];
    own->baseline = rows_of_key(&across->join, key_of(across, shared->baseline))[run];
    if (own->row && own->baseline)
        own->speedup = speedup_of(time_of(own->row), time_of(own->baseline));
    return own->row && own->baseline;
}

/* 2 if the runs name opposite winners, 1 if a winner in one is a tie in another. */
static int disagreement(const struct across *across, const struct comparison *shared) {
    int lowest = VERDICT_FASTER, highest = VERDICT_SLOWER;
    for (size_t r = 0; r < across->join.runs->count; r++) {
        struct comparison own;
        if (!comparison_in(across, shared, r, &own) || !has_ratio(&own))
            continue;
        const int verdict = verdict_of(own.speedup);
        lowest = verdict < lowest ? verdict : lowest;
        highest = verdict > highest ? verdict : highest;
    }
    return highest > lowest ? highest - lowest : 0;
}

static void add_ratios(struct grid *grid, const struct across *across,
                       const struct comparison *shared) {
    static const char *const changes[] = {"", "tie on one", "CHANGES"};
    GRID_CELL(grid, "%s", shared->row->experiment);
    GRID_CELL(grid, "%s", pair_phrase(shared).text);
    GRID_CELL(grid, "%s", shared->differs);
    GRID_CELL(grid, "%s", where_phrase(shared).text);
    for (size_t r = 0; r < across->join.runs->count; r++) {
        struct comparison own;
        const bool has_both = comparison_in(across, shared, r, &own);
        GRID_CELL(grid, "%s", has_both ? result_phrase(&own, false).text : "-");
    }
    GRID_CELL(grid, "%s", changes[disagreement(across, shared)]);
}

struct grid ratio_grid(const struct across *across, bool all) {
    struct grid grid = {0};
    const char *const headings[] = {"experiment", "comparison", "differs", "case"};
    for (size_t i = 0; i < COUNT_OF(headings); i++)
        GRID_CELL(&grid, "%s", headings[i]);
    for (size_t r = 0; r < across->join.runs->count; r++)
        GRID_CELL(&grid, "%s", run_letter(r).text);
    GRID_CELL(&grid, "winner");
    end_heading(&grid);

    const struct findings *const findings = &across->findings;
    for (size_t e = 0, changes = 0; e < findings->count; e++) {
        const struct edge *const edge = &findings->comparisons.edges[e];
        bool told_change = false;
        for (const struct comparison *at = edge->cases; at < edge->cases + edge->count; at++) {
            const bool leads = at == edge->headline && findings->all[e].on_screen;
            const bool flips = !told_change && changes < MOST_CHANGES && !comparison_caution(at) &&
                               disagreement(across, at) == 2;
            if (all || leads || flips)
                add_ratios(&grid, across, at);
            told_change = told_change || flips;
            changes += flips;
        }
    }
    return grid;
}

static void add_speeds(struct grid *grid, const struct join *join, size_t key) {
    const struct row *const any = row_of_key(join, key);
    GRID_CELL(grid, "%s", any->experiment);
    GRID_CELL(grid, "%s", any->variant);
    GRID_CELL(grid, "%s", case_phrase(any, COLUMNS_IN_ALL).text);
    const struct row **const rows = rows_of_key(join, key);
    for (size_t r = 0; r < join->runs->count; r++) {
        const double share = rows[r] ? rows[r]->gb_per_s / rows[r]->copy_gb_per_s : NAN;
        GRID_CELL(grid, "%s", isfinite(share) ? number_phrase(share).text : "-");
    }
    for (size_t r = 0; r < join->runs->count; r++)
        GRID_CELL(grid, "%s", rows[r] ? row_time_phrase(rows[r]).text : "-");
    for (size_t r = 1; r < join->runs->count; r++) {
        struct interval speedup;
        GRID_CELL(grid, "%s",
                  speedup_at(join, key, r, &speedup) ? verdict_phrase(speedup).text : "-");
    }
}

/* Both sides of a comparison, and the fastest variant of its case if that is a third. */
static void add_example(struct grid *grid, const struct across *across,
                        const struct comparison *pair) {
    const struct row *fastest = pair->row;
    for (const struct row *row = across->common.rows;
         row < across->common.rows + across->common.count; row++)
        if (row->n == fastest->n && row->median_ms < fastest->median_ms &&
            compare_cases(row, fastest) == 0)
            fastest = row;
    add_speeds(grid, &across->join, key_of(across, pair->baseline));
    add_speeds(grid, &across->join, key_of(across, pair->row));
    if (fastest != pair->row && fastest != pair->baseline)
        add_speeds(grid, &across->join, key_of(across, fastest));
}

struct grid speed_grid(const struct across *across, bool all) {
    const struct join *const join = &across->join;
    struct grid grid = {0};
    GRID_CELL(&grid, "experiment");
    GRID_CELL(&grid, "variant");
    GRID_CELL(&grid, "case");
    for (size_t r = 0; r < join->runs->count; r++)
        GRID_CELL(&grid, "%s/ceiling", run_letter(r).text);
    for (size_t r = 0; r < join->runs->count; r++)
        GRID_CELL(&grid, "%s time", run_letter(r).text);
    for (size_t r = 1; r < join->runs->count; r++)
        GRID_CELL(&grid, "%s over A", run_letter(r).text);
    end_heading(&grid);

    const struct findings *const findings = &across->findings;
    for (size_t i = 0; !all && i < findings->count; i++)
        if (findings->all[i].rank == 0 && findings->all[i].on_screen)
            add_example(&grid, across, findings->all[i].comparison);
    for (size_t key = 0; key < join->count && (all || (findings->count == 0 && key < SCREEN_LINES));
         key++)
        add_speeds(&grid, join, key);
    return grid;
}
