#include "tools/report/across.h"

#include <math.h>
#include <stdlib.h>

#include "lib/analysis/prose/answers.h"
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
    GRID_CELL(grid, "%s: %s (%s), %s", shared->row->experiment, pair_phrase(shared).text,
              shared->differs, where_phrase(shared).text);
    for (size_t r = 0; r < across->join.runs->count; r++) {
        struct comparison own;
        const bool has_both = comparison_in(across, shared, r, &own);
        GRID_CELL(grid, "%s%s", has_both ? result_phrase(&own, false).text : "-",
                  has_both ? caution_names(cautions_in(&own) & CAUTION_THROTTLED).text : "");
    }
    GRID_CELL(grid, "%s", changes[disagreement(across, shared)]);
}

static void add_run_headings(struct grid *grid, const struct runs *runs, size_t first) {
    for (size_t r = first; r < runs->count; r++)
        GRID_CELL(grid, "%s", column_name(runs, r).text);
}

struct grid ratio_grid(const struct across *across) {
    struct grid grid = {.fits = SCREEN_COLUMNS};
    GRID_CELL(&grid, "Every comparison");
    add_run_headings(&grid, across->join.runs, 0);
    GRID_CELL(&grid, "winner");
    end_heading(&grid);
    struct comparisons found = compare_variants(&across->common);
    for (const struct edge *edge = found.edges; edge < found.edges + found.edge_count; edge++)
        for (size_t c = 0; c < edge->count; c++)
            add_ratios(&grid, across, &edge->cases[c]);
    free_comparisons(&found);
    return grid;
}

static struct phrase speed_words(const struct join *join, size_t key, size_t run,
                                 enum speed_measure measure) {
    const struct row *const row = rows_of_key(join, key)[run];
    struct interval speedup;
    if (measure == AS_SPEEDUP)
        return speedup_at(join, key, run, &speedup) ? verdict_phrase(speedup) : phrase("-");
    if (measure == AS_SHARE)
        return row && isfinite(share_of_copy(row)) ? number_phrase(share_of_copy(row))
                                                   : phrase("-");
    return row ? row_time_phrase(row) : phrase("-");
}

struct grid speed_grid(const struct across *across, enum speed_measure measure) {
    static const char *const headings[] = {"Every time", "Every share of a copy",
                                           "Every speed over the first run's"};
    const struct join *const join = &across->join;
    const size_t first = measure == AS_SPEEDUP;
    struct grid grid = {.fits = SCREEN_COLUMNS};
    GRID_CELL(&grid, "%s", headings[measure]);
    add_run_headings(&grid, join->runs, first);
    end_heading(&grid);
    for (size_t key = 0; key < join->count; key++) {
        const struct row *const any = row_of_key(join, key);
        GRID_CELL(&grid, "%s/%s at %s", any->experiment, any->variant, case_phrase(any).text);
        for (size_t r = first; r < join->runs->count; r++)
            GRID_CELL(&grid, "%s", speed_words(join, key, r, measure).text);
    }
    return grid;
}
