#include "tools/report/join.h"

#include <stdlib.h>

#include "lib/base/fail.h"

struct cursor {
    const struct row **sorted, **next, **end;
};

/* The next timed row in key order, or NULL. */
static const struct row *peek(struct cursor *cursor) {
    while (cursor->next < cursor->end && !row_is_ok(*cursor->next))
        cursor->next++;
    return cursor->next < cursor->end ? *cursor->next : NULL;
}

/* Takes the lowest key from every run that has it, and returns how many do. */
static size_t take_lowest(struct cursor *cursors, size_t count, const struct row **rows) {
    const struct row *lowest = NULL;
    for (size_t r = 0; r < count; r++) {
        rows[r] = peek(&cursors[r]);
        lowest = rows[r] && (!lowest || compare_keys(rows[r], lowest) < 0) ? rows[r] : lowest;
    }
    size_t taken = 0;
    for (size_t r = 0; r < count; r++)
        if (rows[r] && lowest && compare_keys(rows[r], lowest) == 0)
            cursors[r].next++, taken++;
        else
            rows[r] = NULL;
    return taken;
}

/* By the first run that has either key. */
static int in_file_order(const void *left, const void *right) {
    const struct row *const *a = left, *const *b = right;
    while (!*a && !*b)
        a++, b++;
    return !*a ? 1 : !*b ? -1 : (*a > *b) - (*a < *b);
}

struct join join_runs(const struct runs *runs) {
    const size_t count = runs->count, key_bytes = count * sizeof(const struct row *);
    struct join join = {runs, with_room(NULL, 0, key_bytes), 0, allocate(count, sizeof(size_t))};
    struct cursor *const cursors = allocate(count, sizeof *cursors);
    for (size_t r = 0; r < count; r++) {
        const struct row **const sorted = rows_by_key(&runs->all[r]);
        cursors[r] = (struct cursor){sorted, sorted, sorted + runs->all[r].count};
        join.unmatched[r] = runs->all[r].count;
    }
    for (size_t taken; (taken = take_lowest(cursors, count, rows_of_key(&join, join.count))) > 0;) {
        if (taken == 1)
            continue;
        for (size_t r = 0; r < count; r++)
            join.unmatched[r] -= rows_of_key(&join, join.count)[r] != NULL;
        join.rows = with_room(join.rows, ++join.count, key_bytes);
    }
    qsort(join.rows, join.count, key_bytes, in_file_order);
    for (size_t r = 0; r < count; r++)
        free(cursors[r].sorted);
    free(cursors);
    return join;
}

void free_join(struct join *join) {
    free(join->rows);
    free(join->unmatched);
}

const struct row *row_of_key(const struct join *join, size_t key) {
    const struct row **row = rows_of_key(join, key);
    while (!*row)
        row++;
    return *row;
}

bool speedup_at(const struct join *join, size_t key, size_t run, struct interval *speedup) {
    const struct row *const first = rows_of_key(join, key)[0], *const row =
                                                                   rows_of_key(join, key)[run];
    if (!first || !row || row_is_under_resolution(first) || row_is_under_resolution(row))
        return false;
    *speedup = speedup_of(time_of(row), time_of(first));
    return true;
}
