/* One measured case, and the one list of the CSV's columns. docs/csv.md explains each. */
#ifndef COALESCE_TABLE_ROW_H
#define COALESCE_TABLE_ROW_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { CSV_FORMAT = 1 };

/* An unknown TEXT is "", an unknown COUNT is NO_COUNT and an unknown REAL is NaN. */
#define NO_COUNT SIZE_MAX
typedef const char *cell_TEXT;
typedef size_t cell_COUNT;
typedef double cell_REAL;

/* clang-format off */
#define ROW_COLUMNS(X)                                                                             \
    X(format, COUNT) X(run_id, TEXT)                                                               \
    X(experiment, TEXT) X(workload, TEXT) X(variant, TEXT) X(record_bytes, COUNT)                  \
    X(touched_bytes, COUNT) X(offset_bytes, COUNT) X(n, COUNT) X(cache, TEXT)                      \
    X(layout, TEXT) X(tile, COUNT) X(api, TEXT) X(tuning, TEXT) X(baselines, TEXT)                 \
    X(status, TEXT) X(note, TEXT)                                                                  \
    X(samples, COUNT) X(median_ms, REAL) X(low_ms, REAL) X(high_ms, REAL)                          \
    X(useful_bytes, COUNT) X(gb_per_s, REAL) X(copy_gb_per_s, REAL) X(peak_gb_per_s, REAL)         \
    X(flags, TEXT) X(working_set_bytes, COUNT)                                                     \
    X(model_load_requests, COUNT) X(model_load_sectors, COUNT) X(model_store_sectors, COUNT)       \
    X(model_dram_bytes, COUNT)                                                                     \
    X(device, TEXT) X(label, TEXT) X(compute_capability, TEXT) X(sms, COUNT) X(l2_bytes, COUNT)    \
    X(memory_mib, COUNT) X(driver, TEXT) X(cuda, TEXT) X(cccl, TEXT) X(compiler, TEXT)             \
    X(commit, TEXT) X(seed, COUNT) X(time, TEXT)
/* clang-format on */

struct row {
#define X(name, type) cell_##type name;
    ROW_COLUMNS(X)
#undef X
};

enum column_type { COLUMN_TEXT, COLUMN_COUNT, COLUMN_REAL };

struct column {
    const char *name;
    enum column_type type;
    size_t offset;
};

enum column_id {
#define X(name, type) COLUMN_##name,
    ROW_COLUMNS(X)
#undef X
        COLUMNS_IN_ALL
};

extern const struct column columns[COLUMNS_IN_ALL];

static inline const void *cell_of(const struct row *row, enum column_id column) {
    return (const char *)row + columns[column].offset;
}

static inline size_t count_of(const struct row *row, enum column_id column) {
    return *(const size_t *)cell_of(row, column);
}

/* The rows of one run, in the order of their file. */
struct run {
    struct row *rows;
    size_t count;
    char *name; /* what tells it from the other runs in a report */
};

/* The device and the label. The caller frees it. */
char *run_name(const struct row *row);

struct row unknown_row(void);
bool row_is_ok(const struct row *row);

#define FLAG_CACHE_SIZED "cache-sized"
#define FLAG_LAUNCH_BOUND "launch-bound"
#define FLAG_NOISY "noisy"
#define FLAG_THROTTLED "throttled"
#define FLAG_ABOVE_PEAK "above-peak"
#define FLAG_BELOW_RESOLUTION "below-resolution"

#define NOTE_VERIFIED "verified but not timed"

bool row_has_flag(const struct row *row, const char *flag);

/* The flag that keeps a row out of headlines, because it does not show DRAM at work; or NULL. */
const char *row_caution(const struct row *row);

/* These order like strcmp. A workload is an experiment, a workload and a cache mode; a case adds
 * the numbers, and a key the variant. */
int compare_workloads(const struct row *a, const struct row *b);
int compare_cases(const struct row *a, const struct row *b);
int compare_keys(const struct row *a, const struct row *b);

static inline int compare_counts(size_t a, size_t b) {
    return (a > b) - (a < b);
}

/* Pointers to a run's rows in key order, for find_row. The caller frees them. */
const struct row **rows_by_key(const struct run *run);
const struct row *find_row(const struct row **sorted, size_t count, const struct row *key);

#endif
