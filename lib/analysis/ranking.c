#include "lib/analysis/ranking.h"

#include <math.h>
#include <stdlib.h>

#include "lib/analysis/slices.h"
#include "lib/model/hardware.h"

const char *const work_names[WORK_KINDS] = {"all",     "streaming", "strided", "random",
                                            "atomics", "sorting",   "cached"};

/* A variant in a case, at whatever size. */
static int compare_series(const struct row *a, const struct row *b) {
    struct row resized = *b;
    resized.n = same(a->kind, KIND_IS_CACHED) ? b->n : a->n;
    return compare_keys(a, &resized);
}

static int by_series(const void *left, const void *right) {
    const struct entry *const a = left;
    const struct entry *const b = right;
    const int kinds = same(a->row->kind, KIND_IS_CACHED) - same(b->row->kind, KIND_IS_CACHED);
    int order = strcmp(a->row->experiment, b->row->experiment);
    order = order ? order : kinds ? kinds : compare_series(a->row, b->row);
    return order              ? order
           : a->run != b->run ? compare_counts(a->run, b->run)
                              : compare_counts(a->row->n, b->row->n);
}

static bool has_a_say(const struct row *row) {
    return !row_times_the_host(row) && !same(row->kind, KIND_IS_LINK);
}

static bool has_a_rate(const struct row *row) {
    return row_is_ok(row) && !row_is_under_resolution(row) &&
           (same(row->kind, KIND_IS_CACHED) || !row_caution(row));
}

/* The model counts the sectors of a plain kernel. Any other is strided if it uses only part of each
 * struct. */
static bool is_strided(const struct row *row) {
    const double wasteful_from = 1.5;
    if (row->model_load_sectors == NO_COUNT || row->model_store_sectors == NO_COUNT)
        return starts_with(row->layout, "aos") && !same(row->layout, "aosoa") &&
               row->touched_bytes < row->record_bytes;
    const double sectors = (double)row->model_load_sectors + (double)row->model_store_sectors;
    return sectors * SECTOR_BYTES > wasteful_from * (double)row->useful_bytes;
}

static enum work work_of(const struct row *row) {
    for (enum work work = STREAMING; work < WORK_KINDS; work++)
        if (same(row->kind, work_names[work]))
            return work;
    return *row->order && !same(row->order, ORDER_IS_SEQUENTIAL) ? RANDOM
           : is_strided(row)                                     ? STRIDED
                                                                 : STREAMING;
}

/* A geometric mean for each kind of work in each run. */
struct means {
    struct scorecard *logarithms;
    size_t counts[WORK_KINDS];
};

static void add_means(struct means *total, struct means *part, size_t run_count) {
    for (enum work work = STREAMING; work < WORK_KINDS; work++) {
        for (size_t r = 0; r < run_count && part->counts[work] > 0; r++) {
            total->logarithms[r].of[work] +=
                part->logarithms[r].of[work] / (double)part->counts[work];
            part->logarithms[r].of[work] = 0;
        }
        total->counts[work] += part->counts[work] > 0;
        part->counts[work] = 0;
    }
}

/* Returns whether every run has a rate. `largest` is room for a row of each. */
static bool add_series(struct means *means, struct slice series, const struct row **largest,
                       size_t run_count) {
    memset((void *)largest, 0, run_count * sizeof(void *));
    FOR_ENTRIES (at, series)
        if (has_a_rate(at->row))
            largest[at->run] = at->row;
    for (size_t r = 0; r < run_count; r++)
        if (!largest[r])
            return false;
    const enum work work = work_of(largest[0]);
    for (size_t r = 0; r < run_count; r++)
        means->logarithms[r].of[work] += log(largest[0]->median_ms / (double)largest[0]->n) -
                                         log(largest[r]->median_ms / (double)largest[r]->n);
    means->counts[work]++;
    return true;
}

static void conclude(struct ranking *ranking, const struct means *kinds) {
    for (size_t r = 0; r < ranking->run_count; r++) {
        double sum = 0;
        size_t count = 0;
        for (enum work work = STREAMING; work < WORK_KINDS; work++) {
            const double mean = kinds->counts[work]
                                    ? kinds->logarithms[r].of[work] / (double)kinds->counts[work]
                                    : NAN;
            ranking->scores[r].of[work] = exp(mean);
            sum += kinds->counts[work] ? mean : 0;
            count += kinds->counts[work] > 0;
        }
        ranking->scores[r].of[ALL_WORK] = count ? exp(sum / (double)count) : NAN;
    }
}

static struct slice entries_with_a_say(const struct run *runs, size_t run_count) {
    struct slice all = {0};
    for (size_t r = 0; r < run_count; r++)
        for (const struct row *row = runs[r].rows; row < runs[r].rows + runs[r].count; row++)
            if (has_a_say(row))
                APPEND(all.entries, all.count, (struct entry){row, r});
    if (all.count > 0)
        qsort(all.entries, all.count, sizeof *all.entries, by_series);
    return all;
}

struct ranking rank_runs(const struct run *runs, size_t run_count) {
    struct ranking ranking = {runs, run_count, allocate(run_count, sizeof *ranking.scores),
                              .counted = 0};
    struct means kinds = {.logarithms = allocate(run_count, sizeof *kinds.logarithms)};
    struct means experiment = {.logarithms = allocate(run_count, sizeof *kinds.logarithms)};
    const struct row **const largest = (const struct row **)allocate(run_count, sizeof(void *));
    const struct slice all = entries_with_a_say(runs, run_count);
    size_t counted_earlier = 0;
    for (size_t first = 0, end = 0; first < all.count; first = end) {
        const struct row *const row = all.entries[first].row;
        while (end < all.count && compare_series(row, all.entries[end].row) == 0)
            end++;
        const struct slice series = {.entries = all.entries + first, .count = end - first};
        if (add_series(&experiment, series, largest, run_count))
            ranking.counted++;
        else
            ranking.left_out++;
        if (end < all.count && same(all.entries[end].row->experiment, row->experiment))
            continue;
        if (ranking.counted == counted_earlier)
            ADD_TEXT(ranking.missing, row->experiment);
        counted_earlier = ranking.counted;
        add_means(&kinds, &experiment, run_count);
    }
    conclude(&ranking, &kinds);
    free(all.entries);
    free((void *)largest);
    free(experiment.logarithms);
    free(kinds.logarithms);
    return ranking;
}

void free_ranking(struct ranking *ranking) {
    free(ranking->scores);
    free((void *)ranking->missing.all);
}
