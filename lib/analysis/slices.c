#include "lib/analysis/slices.h"

#include <ctype.h>
#include <stdlib.h>

static size_t family_length(const struct row *row) {
    const char *const sign = strrchr(row->workload, '=');
    const bool has_number =
        sign && isdigit((unsigned char)sign[1]) && !sign[1 + strspn(sign + 1, "0123456789")];
    return has_number ? (size_t)(sign - row->workload) : strlen(row->workload);
}

struct phrase family_of(const struct row *row) {
    return phrase("%.*s", (int)family_length(row), row->workload);
}

size_t place_on(const struct row *row, enum axis axis) {
    switch (axis) {
    case AXIS_SETTING: {
        const char *const sign = row->workload + family_length(row);
        return *sign ? strtoull(sign + 1, NULL, 10) : NO_COUNT;
    }
    case AXIS_RECORD: return row->record_bytes;
    case AXIS_TOUCHED: return row->touched_bytes;
    case AXIS_N: return row->n;
    case AXIS_OFFSET: return row->offset_bytes;
    case AXIS_TILE: return row->tile;
    default: return NO_COUNT;
    }
}

static int in_file_order(const struct entry *a, const struct entry *b) {
    return a->run != b->run ? compare_counts(a->run, b->run)
                            : (a->row > b->row) - (a->row < b->row);
}

static int compare_families(const struct row *a, const struct row *b) {
    int order = strcmp(a->experiment, b->experiment);
    if (!order && a->workload != b->workload) {
        order = compare_counts(family_length(a), family_length(b));
        order = order ? order : memcmp(a->workload, b->workload, family_length(a));
    }
    return order ? order : strcmp(a->cache, b->cache);
}

/* "All of the record" is one value of touched_bytes, however wide the record. */
static size_t fixed_place(const struct row *row, enum axis fixed, enum axis varying) {
    const bool follows =
        varying == AXIS_RECORD && fixed == AXIS_TOUCHED && row->touched_bytes == row->record_bytes;
    return fixed == varying || follows ? 0 : place_on(row, fixed);
}

/* What stays fixed in a slice. In a whole workload, which has no axis, no number does. */
static int compare_fixed(const struct row *a, const struct row *b, enum axis axis) {
    int order = axis == NO_AXIS ? compare_families(a, b) : 0;
    for (enum axis fixed = 0; !order && axis != NO_AXIS && fixed < NO_AXIS; fixed++)
        order = compare_counts(fixed_place(a, fixed, axis), fixed_place(b, fixed, axis));
    return order;
}

static int along(const void *left, const void *right, void *context) {
    const struct entry *const a = left, *const b = right;
    const enum axis axis = *(const enum axis *)context;
    int order = compare_fixed(a->row, b->row, axis);
    order = order ? order : compare_counts(place_on(a->row, axis), place_on(b->row, axis));
    return order ? order : in_file_order(a, b);
}

/* Takes the entries over. */
static struct slices split(struct entry *entries, size_t count, enum axis axis,
                           int (*order)(const void *, const void *)) {
    struct slices slices = {.entries = entries};
    if (count == 0)
        return slices;
    qsort_r(entries, count, sizeof *entries, along, &axis);
    size_t counted = NO_COUNT;
    for (struct entry *at = entries; at < entries + count; at++) {
        if (at == entries || compare_fixed(at[-1].row, at->row, axis) != 0) {
            APPEND(slices.all, slices.count, (struct slice){at, 0, axis, 0});
            counted = NO_COUNT;
        }
        struct slice *const slice = &slices.all[slices.count - 1];
        slice->count++;
        if (row_is_ok(at->row) && place_on(at->row, axis) != counted) {
            slice->points++;
            counted = place_on(at->row, axis);
        }
    }
    qsort(slices.all, slices.count, sizeof *slices.all, order);
    return slices;
}

static int by_first_entry(const void *a, const void *b) {
    return in_file_order(((const struct slice *)a)->entries, ((const struct slice *)b)->entries);
}

static bool has_headline(const struct slice *slice) {
    FOR_ENTRIES (at, *slice)
        if (*at->row->headline)
            return true;
    return false;
}

static int by_length(const void *left, const void *right) {
    const struct slice *const a = left, *const b = right;
    int order = compare_counts(b->points, a->points);
    order = order ? order : has_headline(b) - has_headline(a);
    order = order ? order : compare_counts(b->entries->row->n, a->entries->row->n);
    return order ? order : by_first_entry(a, b);
}

struct slices split_by_workload(const struct run *runs, size_t run_count) {
    struct slice whole = {0};
    for (size_t r = 0; r < run_count; r++)
        for (size_t i = 0; i < runs[r].count; i++)
            APPEND(whole.entries, whole.count, (struct entry){&runs[r].rows[i], r});
    return split(whole.entries, whole.count, NO_AXIS, by_first_entry);
}

struct slices slice_through(struct slice workload, const struct row *row, enum axis axis) {
    struct slice kept = {0};
    FOR_ENTRIES (at, workload)
        if (!row || compare_fixed(at->row, row, axis) == 0)
            APPEND(kept.entries, kept.count, *at);
    return split(kept.entries, kept.count, axis, by_length);
}

static int by_place(const void *left, const void *right, void *axis) {
    const struct entry *const a = left;
    const struct entry *const b = right;
    const int order =
        compare_counts(place_on(a->row, *(enum axis *)axis), place_on(b->row, *(enum axis *)axis));
    return order ? order : in_file_order(a, b);
}

struct slices as_one_slice(struct slice loose) {
    struct slices slices = {.entries = loose.entries};
    if (loose.count > 0)
        qsort_r(loose.entries, loose.count, sizeof *loose.entries, by_place, &loose.axis);
    size_t counted = NO_COUNT;
    FOR_ENTRIES (at, loose)
        if (row_is_ok(at->row) && place_on(at->row, loose.axis) != counted) {
            counted = place_on(at->row, loose.axis);
            loose.points++;
        }
    APPEND(slices.all, slices.count, loose);
    return slices;
}

struct slices split_along(struct slice workload, enum axis axis) {
    return slice_through(workload, NULL, axis);
}

void free_slices(struct slices *slices) {
    free(slices->all);
    free(slices->entries);
}

struct slice case_at(struct slice slice, const struct entry *first) {
    struct slice one = {slice.entries + (first - slice.entries), 0, NO_AXIS, 0};
    for (const struct entry *at = first;
         at < slice.entries + slice.count && at->run == first->run &&
         place_on(at->row, slice.axis) == place_on(first->row, slice.axis);
         at++) {
        one.count++;
        one.points = one.points || row_is_ok(at->row);
    }
    return one;
}

struct slice last_timed_case(struct slice slice, size_t run) {
    struct slice last = {0};
    FOR_CASES (one, slice)
        last = one.entries->run == run && one.points ? one : last;
    return last;
}
