/* Joins runs by key. The first run is the reference. */
#ifndef COALESCE_TOOLS_REPORT_JOIN_H
#define COALESCE_TOOLS_REPORT_JOIN_H

#include "lib/analysis/statistics.h"
#include "tools/report/runs.h"

/* The keys that at least two runs have timed, in the order of the files. */
struct join {
    const struct runs *runs;
    const struct row **rows; /* key by key, a row or NULL for each run */
    size_t count;
    size_t *unmatched; /* for each run, its rows that take no part */
};

/* With no match at all, `count` is 0. */
struct join join_runs(const struct runs *runs);
void free_join(struct join *join);

static inline const struct row **rows_of_key(const struct join *join, size_t key) {
    return join->rows + key * join->runs->count;
}

/* Any one of a key's rows. */
const struct row *row_of_key(const struct join *join, size_t key);

/* A run's speed-up over the first at one key; false if they are not both there and resolved. */
bool speedup_at(const struct join *join, size_t key, size_t run, struct interval *speedup);

#endif
