#include "report/across.h"

#include <math.h>
#include <stdlib.h>

#include "table/findings.h"

enum { LETTERS = 26, MOST_CHANGES = 12, MOST_EXPERIMENTS = 24 };

struct phrase run_letter(size_t run) {
    const int letter = 'A' + (int)(run % LETTERS);
    return run < LETTERS ? phrase("%c", letter) : phrase("%c%zu", letter, run / LETTERS + 1);
}

/* The joined keys as one run, in which a row has a caution if any run's has. A row's place in it is
 * its key's place in the join. */
static struct run common_run(const struct join *join) {
    struct run common = {allocate(join->count, sizeof(struct row)), join->count, NULL};
    for (size_t key = 0; key < join->count; key++) {
        common.rows[key] = *row_of_key(join, key);
        for (size_t r = 0; r < join->runs->count; r++) {
            const struct row *const row = rows_of_key(join, key)[r];
            if (row && row_caution(row))
                common.rows[key].flags = row->flags;
        }
    }
    return common;
}

/* The same comparison in one of the runs; false if that run lacks a side. */
static bool comparison_in(const struct join *join, const struct run *common,
                          const struct comparison *shared, size_t run, struct comparison *own) {
    *own = *shared;
    own->row = rows_of_key(join, (size_t)(shared->row - common->rows))[run];
    own->baseline = rows_of_key(join, (size_t)(shared->baseline - common->rows))[run];
    if (own->row && own->baseline)
        own->speedup = speedup_of(time_of(own->row), time_of(own->baseline));
    return own->row && own->baseline;
}

/* 2 if the runs name opposite winners, 1 if a winner in one is a tie in another. */
static int disagreement(const struct join *join, const struct run *common,
                        const struct comparison *shared) {
    int lowest = VERDICT_FASTER, highest = VERDICT_SLOWER;
    for (size_t r = 0; r < join->runs->count; r++) {
        struct comparison own;
        if (!comparison_in(join, common, shared, r, &own) || !has_ratio(&own))
            continue;
        const int verdict = verdict_of(own.speedup);
        lowest = verdict < lowest ? verdict : lowest;
        highest = verdict > highest ? verdict : highest;
    }
    return highest > lowest ? highest - lowest : 0;
}

static void add_ratios(struct grid *grid, const struct join *join, const struct run *common,
                       const struct comparison *shared) {
    static const char *const changes[] = {"", "tie on one", "CHANGES"};
    GRID_CELL(grid, "%s", shared->row->experiment);
    GRID_CELL(grid, "%s", pair_phrase(shared).text);
    GRID_CELL(grid, "%s", shared->differs);
    GRID_CELL(grid, "%s", where_phrase(shared).text);
    for (size_t r = 0; r < join->runs->count; r++) {
        struct comparison own;
        const bool has_both = comparison_in(join, common, shared, r, &own);
        GRID_CELL(grid, "%s", has_both ? result_phrase(&own, false).text : "-");
    }
    GRID_CELL(grid, "%s", changes[disagreement(join, common, shared)]);
}

struct grid ratio_grid(const struct join *join, bool all) {
    struct grid grid = {0};
    const char *const headings[] = {"experiment", "comparison", "differs", "case"};
    for (size_t i = 0; i < COUNT_OF(headings); i++)
        GRID_CELL(&grid, "%s", headings[i]);
    for (size_t r = 0; r < join->runs->count; r++)
        GRID_CELL(&grid, "%s", run_letter(r).text);
    GRID_CELL(&grid, "winner");
    end_heading(&grid);

    const struct run common = common_run(join);
    struct findings findings = make_findings(&common);
    for (size_t e = 0, changes = 0; e < findings.count; e++) {
        const struct edge *const edge = &findings.comparisons.edges[e];
        bool told_change = false;
        for (const struct comparison *at = edge->cases; at < edge->cases + edge->count; at++) {
            const bool leads = at == edge->headline && findings.all[e].on_screen;
            const bool flips = !told_change && changes < MOST_CHANGES && !comparison_caution(at) &&
                               disagreement(join, &common, at) == 2;
            if (all || leads || flips)
                add_ratios(&grid, join, &common, at);
            told_change = told_change || flips;
            changes += flips;
        }
    }
    free_findings(&findings);
    free(common.rows);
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

/* Beyond the cache first, then the largest n, then the best rate. */
static bool is_better_example(const struct row *row, const struct row *best) {
    if (!row_caution(row) != !row_caution(best))
        return !row_caution(row);
    return row->n != best->n ? row->n > best->n
                             : row->gb_per_s > best->gb_per_s || isnan(best->gb_per_s);
}

struct grid speed_grid(const struct join *join, bool all) {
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

    for (size_t key = 0, best = 0, shown = 0;
         key < join->count && (all || shown < MOST_EXPERIMENTS); key++) {
        const struct row *const row = row_of_key(join, key);
        best = is_better_example(row, row_of_key(join, best)) ? key : best;
        if (all || key + 1 == join->count ||
            !same(row->experiment, row_of_key(join, key + 1)->experiment)) {
            add_speeds(&grid, join, best);
            best = key + 1;
            shown++;
        }
    }
    return grid;
}
