#include "report/slices.h"

#include <stdlib.h>

#include "base/fail.h"

static int in_file_order(const struct entry *a, const struct entry *b) {
    return a->run != b->run ? compare_counts(a->run, b->run)
                            : (a->row > b->row) - (a->row < b->row);
}

/* What stays fixed in a slice. With COLUMNS_IN_ALL for an axis, all the numbers may vary. */
static int compare_fixed(const struct row *a, const struct row *b, enum column_id axis) {
    int order = compare_workloads(a, b);
    for (enum column_id c = COLUMN_n; !order && axis != COLUMNS_IN_ALL && c >= COLUMN_record_bytes;
         c--) {
        /* "All of the record" is one value of touched_bytes, however wide the record. */
        const bool follows = axis == COLUMN_record_bytes && c == COLUMN_touched_bytes;
        const size_t left = follows && a->touched_bytes == a->record_bytes ? 0 : count_of(a, c);
        const size_t right = follows && b->touched_bytes == b->record_bytes ? 0 : count_of(b, c);
        order = c == axis ? 0 : compare_counts(left, right);
    }
    return order;
}

static int along(const void *left, const void *right, void *context) {
    const struct entry *const a = left, *const b = right;
    const enum column_id axis = *(const enum column_id *)context;
    int order = compare_fixed(a->row, b->row, axis);
    if (!order && axis != COLUMNS_IN_ALL)
        order = compare_counts(count_of(a->row, axis), count_of(b->row, axis));
    return order ? order : in_file_order(a, b);
}

static struct slices split(struct slice whole, enum column_id axis,
                           int (*order)(const void *, const void *)) {
    qsort_r(whole.entries, whole.count, sizeof *whole.entries, along, &axis);
    struct slices slices = {0};
    const struct row *counted = NULL;
    for (struct entry *at = whole.entries; at < whole.entries + whole.count; at++) {
        if (at == whole.entries || compare_fixed(at[-1].row, at->row, axis) != 0)
            APPEND(slices.all, slices.count, (struct slice){at, 0, 0});
        struct slice *const slice = &slices.all[slices.count - 1];
        if (slice->count++ == 0)
            counted = NULL;
        if (axis != COLUMNS_IN_ALL && row_is_ok(at->row)) {
            slice->points += !counted || count_of(counted, axis) != count_of(at->row, axis);
            counted = at->row;
        }
    }
    if (slices.count > 0)
        qsort(slices.all, slices.count, sizeof *slices.all, order);
    return slices;
}

static int by_first_entry(const void *a, const void *b) {
    return in_file_order(((const struct slice *)a)->entries, ((const struct slice *)b)->entries);
}

static int by_length(const void *left, const void *right) {
    const struct slice *const a = left, *const b = right;
    int order = compare_counts(b->points, a->points);
    order = order ? order : compare_counts(b->entries->row->n, a->entries->row->n);
    return order ? order : by_first_entry(a, b);
}

struct slices split_by_workload(const struct runs *runs, struct entry **entries) {
    struct slice whole = {0};
    for (size_t r = 0; r < runs->count; r++)
        for (size_t i = 0; i < runs->all[r].count; i++)
            APPEND(whole.entries, whole.count, (struct entry){&runs->all[r].rows[i], r});
    *entries = whole.entries;
    return split(whole, COLUMNS_IN_ALL, by_first_entry);
}

struct slices split_along(struct slice workload, enum column_id axis) {
    return split(workload, axis, by_length);
}
