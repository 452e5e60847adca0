#include "tools/report/across.h"

#include <math.h>
#include <stdlib.h>

#include "lib/analysis/prose/full_listing.h"

struct across start_across(const struct runs *runs) {
    struct across across = {.join = join_runs(runs),
                            .workloads = split_by_workload(runs->all, runs->count)};
    const struct join *const join = &across.join;
    across.common =
        (struct run){.rows = allocate(join->count, sizeof(struct row)), .count = join->count};
    for (size_t key = 0; key < join->count; key++) {
        struct row *const common = &across.common.rows[key];
        *common = *row_of_key(join, key);
        for (size_t r = 0; r < runs->count; r++) {
            const struct row *const row = rows_of_key(join, key)[r];
            if (row && row_caution(row))
                common->flags = row->flags;
            if (row && !*common->headline)
                common->headline = row->headline;
        }
    }
    across.headlines = find_headlines(&across.common);
    return across;
}

void free_across(struct across *across) {
    free_headlines(across->headlines);
    free_slices(&across->workloads);
    free(across->common.rows);
    free_join(&across->join);
}

struct slice case_in(const struct across *across, const struct row *row, size_t run) {
    struct slice found = {.axis = NO_AXIS};
    for (size_t w = 0; w < across->workloads.count; w++) {
        if (!same(across->workloads.all[w].entries->row->experiment, row->experiment))
            continue;
        FOR_ENTRIES (at, across->workloads.all[w])
            if (at->run == run && at->row->n == row->n && compare_cases(at->row, row) == 0)
                APPEND(found.entries, found.count, *at);
    }
    return found;
}

const struct row *fastest_at(const struct across *across, const struct row *row, size_t run) {
    struct slice own = case_in(across, row, run);
    size_t kept = 0;
    FOR_ENTRIES (at, own)
        if (!row_times_the_host(at->row) && !same(at->row->role, ROLE_CONTROL))
            own.entries[kept++] = *at;
    own.count = kept;
    const struct row *const fastest = fastest_in(own, NULL, NULL);
    free(own.entries);
    return fastest;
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
        GRID_CELL(grid, "%s%s", has_both ? result_phrase(&own, false).text : "-",
                  has_both ? caution_names(cautions_in(&own) & CAUTION_THROTTLED).text : "");
    }
    GRID_CELL(grid, "%s", changes[disagreement(across, shared)]);
}

static void add_run_headings(struct grid *grid, const struct runs *runs, size_t first,
                             const char *after) {
    for (size_t r = first; r < runs->count; r++)
        GRID_CELL(grid, "%s%s", runs->all[r].brief, after);
}

struct grid ratio_grid(const struct across *across) {
    struct grid grid = {0};
    const char *const headings[] = {"experiment", "comparison", "differs", "case"};
    for (size_t i = 0; i < COUNT_OF(headings); i++)
        GRID_CELL(&grid, "%s", headings[i]);
    add_run_headings(&grid, across->join.runs, 0, "");
    GRID_CELL(&grid, "winner");
    end_heading(&grid);
    struct comparisons found = compare_variants(&across->common);
    for (const struct edge *edge = found.edges; edge < found.edges + found.edge_count; edge++)
        for (size_t c = 0; c < edge->count; c++)
            add_ratios(&grid, across, &edge->cases[c]);
    free_comparisons(&found);
    return grid;
}

static void add_speeds(struct grid *grid, const struct join *join, size_t key) {
    const struct row *const any = row_of_key(join, key);
    GRID_CELL(grid, "%s", any->experiment);
    GRID_CELL(grid, "%s", any->variant);
    GRID_CELL(grid, "%s", case_phrase(any).text);
    const struct row **const rows = rows_of_key(join, key);
    for (size_t r = 0; r < join->runs->count; r++) {
        const double share = rows[r] ? share_of_copy(rows[r]) : NAN;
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

struct grid speed_grid(const struct across *across) {
    const struct runs *const runs = across->join.runs;
    struct grid grid = {0};
    GRID_CELL(&grid, "experiment");
    GRID_CELL(&grid, "variant");
    GRID_CELL(&grid, "case");
    add_run_headings(&grid, runs, 0, ", of a copy");
    add_run_headings(&grid, runs, 0, "");
    add_run_headings(&grid, runs, 1, phrase(" over %s", runs->all->brief).text);
    end_heading(&grid);
    for (size_t key = 0; key < across->join.count; key++)
        add_speeds(&grid, &across->join, key);
    return grid;
}
