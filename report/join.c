#include "report/join.h"

#include <stdlib.h>

#include "base/fail.h"

struct join join_runs(const struct runs *runs) {
    struct join join = {runs, NULL, 0, allocate(runs->count, sizeof(size_t))};
    const struct row ***const sorted = allocate(runs->count, sizeof *sorted);
    bool **const taken = allocate(runs->count, sizeof *taken);
    for (size_t r = 0; r < runs->count; r++) {
        sorted[r] = rows_by_key(&runs->all[r]);
        taken[r] = allocate(runs->all[r].count, sizeof(bool));
        join.unmatched[r] = runs->all[r].count;
    }
    for (size_t first = 0; first + 1 < runs->count; first++)
        for (size_t i = 0; i < runs->all[first].count; i++) {
            const struct row *const key = &runs->all[first].rows[i];
            if (taken[first][i] || !row_is_ok(key))
                continue;
            join.rows = with_room(join.rows, join.count, runs->count * sizeof(const struct row *));
            const struct row **const rows = rows_of_key(&join, join.count);
            size_t matches = 0;
            for (size_t r = 0; r < runs->count; r++) {
                const struct row *const found =
                    r > first ? find_row(sorted[r], runs->all[r].count, key) : NULL;
                rows[r] = r == first ? key : found && row_is_ok(found) ? found : NULL;
                matches += rows[r] != NULL;
            }
            for (size_t r = 0; r < runs->count && matches > 1; r++)
                if (rows[r]) {
                    taken[r][rows[r] - runs->all[r].rows] = true;
                    join.unmatched[r]--;
                }
            join.count += matches > 1;
        }
    for (size_t r = 0; r < runs->count; r++) {
        free(sorted[r]);
        free(taken[r]);
    }
    free(sorted);
    free(taken);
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
    if (!first || !row || row_has_flag(first, FLAG_BELOW_RESOLUTION) ||
        row_has_flag(row, FLAG_BELOW_RESOLUTION))
        return false;
    *speedup = speedup_of(time_of(row), time_of(first));
    return true;
}
