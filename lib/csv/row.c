#include "lib/csv/row.h"

#include <math.h>
#include <stdlib.h>

#define X(...) AS_COLUMN(row, __VA_ARGS__)
const struct column columns[COLUMNS_IN_ALL] = {ROW_COLUMNS(X)};
#undef X

static const struct row unknown = {ROW_COLUMNS(AS_UNKNOWN)};

const struct schema result_schema = {columns,        COLUMNS_IN_ALL, CSV_FORMAT,      &unknown,
                                     sizeof unknown, "median_ms",    "coalesce-bench"};

struct row unknown_row(void) {
    return unknown;
}

char *run_name(const struct row *row) {
    const char *const device = *row->device ? row->device : "unknown device";
    return *row->label ? text_of("%s (%s)", device, row->label) : text_of("%s", device);
}

bool run_ended_early(const struct run *run) {
    return run->count > 0 && run->rows->planned_rows != NO_COUNT &&
           run->count < run->rows->planned_rows;
}

bool row_is_ok(const struct row *row) {
    return same(row->status, "ok");
}

bool row_failed(const struct row *row) {
    return same(row->status, "failed");
}

bool any_failed(const struct run *run) {
    for (size_t i = 0; i < run->count; i++)
        if (row_failed(&run->rows[i]))
            return true;
    return false;
}

bool has_word(const char *list, const char *word) {
    for (size_t length; *list; list += length + (list[length] == ' ')) {
        length = strcspn(list, " ");
        if (strncmp(list, word, length) == 0 && !word[length])
            return true;
    }
    return false;
}

bool row_has_flag(const struct row *row, const char *flag) {
    return has_word(row->flags, flag);
}

/* Noise can lift the time of doing nothing over the limit. No memory moves so much in a launch. */
bool row_is_under_resolution(const struct row *row) {
    return row_has_flag(row, FLAG_BELOW_RESOLUTION) ||
           (row_has_flag(row, FLAG_LAUNCH_BOUND) && row_has_flag(row, FLAG_ABOVE_PEAK) &&
            !row_has_flag(row, FLAG_CACHE_SIZED));
}

double share_of_copy(const struct row *row) {
    return row->working_set_bytes == NO_COUNT || row_is_under_resolution(row)
               ? NAN
               : row->gb_per_s / row->copy_gb_per_s;
}

bool row_times_the_host(const struct row *row) {
    return same(row->timing, TIMING_HOST) && *row->compute_capability;
}

const char *row_caution(const struct row *row) {
    if (row_has_flag(row, FLAG_CACHE_SIZED))
        return FLAG_CACHE_SIZED;
    return row_has_flag(row, FLAG_ABOVE_PEAK) ? FLAG_ABOVE_PEAK : NULL;
}

/* Rows read from files share one copy of each text. */
static int compare_texts(const char *a, const char *b) {
    return a == b ? 0 : strcmp(a, b);
}

int compare_workloads(const struct row *a, const struct row *b) {
    int order = compare_texts(a->experiment, b->experiment);
    order = order ? order : compare_texts(a->workload, b->workload);
    return order ? order : compare_texts(a->cache, b->cache);
}

int compare_cases(const struct row *a, const struct row *b) {
    int order = compare_workloads(a, b);
    order = order ? order : compare_counts(a->record_bytes, b->record_bytes);
    order = order ? order : compare_counts(a->touched_bytes, b->touched_bytes);
    order = order ? order : compare_counts(a->offset_bytes, b->offset_bytes);
    return order ? order : compare_counts(a->n, b->n);
}

int compare_keys(const struct row *a, const struct row *b) {
    const int order = compare_cases(a, b);
    return order ? order : strcmp(a->variant, b->variant);
}

static int by_key(const void *a, const void *b) {
    return compare_keys(*(const struct row *const *)a, *(const struct row *const *)b);
}

void sort_by_key(const struct row **rows, size_t count) {
    qsort(rows, count, sizeof(const struct row *), by_key);
}

const struct row **rows_by_key(const struct run *run) {
    const struct row **const sorted = allocate(run->count, sizeof(const struct row *));
    for (size_t i = 0; i < run->count; i++)
        sorted[i] = &run->rows[i];
    sort_by_key(sorted, run->count);
    return sorted;
}

const struct row *find_row(const struct row **sorted, size_t count, const struct row *key) {
    const struct row **const found =
        bsearch(&key, sorted, count, sizeof(const struct row *), by_key);
    return found ? *found : NULL;
}
