/* One measured case, and the one list of the CSV's columns. docs/csv.md explains each. */
#ifndef COALESCE_LIB_CSV_ROW_H
#define COALESCE_LIB_CSV_ROW_H

#include "lib/csv/schema.h"

enum { CSV_FORMAT = 1 };

/* X(name, type, scope, need). The scope says what a cell belongs to: the KEY that joins runs, the
 * TRIAL, or the whole RUN. A file may lack an OPTIONAL column, as every new one has to be. */
#define ROW_COLUMNS(X)                                                                             \
    X(format, COUNT, RUN, REQUIRED)                                                                \
    X(run_id, TEXT, RUN, REQUIRED)                                                                 \
    X(experiment, TEXT, KEY, REQUIRED)                                                             \
    X(workload, TEXT, KEY, REQUIRED)                                                               \
    X(variant, TEXT, KEY, REQUIRED)                                                                \
    X(record_bytes, COUNT, KEY, REQUIRED)                                                          \
    X(touched_bytes, COUNT, KEY, REQUIRED)                                                         \
    X(offset_bytes, COUNT, KEY, REQUIRED)                                                          \
    X(n, COUNT, KEY, REQUIRED)                                                                     \
    X(cache, TEXT, KEY, REQUIRED)                                                                  \
    X(layout, TEXT, TRIAL, REQUIRED)                                                               \
    X(tile, COUNT, TRIAL, REQUIRED)                                                                \
    X(api, TEXT, TRIAL, REQUIRED)                                                                  \
    X(tuning, TEXT, TRIAL, REQUIRED)                                                               \
    X(baselines, TEXT, TRIAL, REQUIRED)                                                            \
    X(status, TEXT, TRIAL, REQUIRED)                                                               \
    X(note, TEXT, TRIAL, REQUIRED)                                                                 \
    X(samples, COUNT, TRIAL, REQUIRED)                                                             \
    X(median_ms, REAL, TRIAL, REQUIRED)                                                            \
    X(low_ms, REAL, TRIAL, REQUIRED)                                                               \
    X(high_ms, REAL, TRIAL, REQUIRED)                                                              \
    X(useful_bytes, COUNT, TRIAL, REQUIRED)                                                        \
    X(gb_per_s, REAL, TRIAL, REQUIRED)                                                             \
    X(copy_gb_per_s, REAL, RUN, REQUIRED)                                                          \
    X(peak_gb_per_s, REAL, RUN, REQUIRED)                                                          \
    X(flags, TEXT, TRIAL, REQUIRED)                                                                \
    X(working_set_bytes, COUNT, TRIAL, REQUIRED)                                                   \
    X(model_load_requests, COUNT, TRIAL, REQUIRED)                                                 \
    X(model_load_sectors, COUNT, TRIAL, REQUIRED)                                                  \
    X(model_store_sectors, COUNT, TRIAL, REQUIRED)                                                 \
    X(model_dram_bytes, COUNT, TRIAL, REQUIRED)                                                    \
    X(device, TEXT, RUN, REQUIRED)                                                                 \
    X(label, TEXT, RUN, REQUIRED)                                                                  \
    X(compute_capability, TEXT, RUN, REQUIRED)                                                     \
    X(sms, COUNT, RUN, REQUIRED)                                                                   \
    X(l2_bytes, COUNT, RUN, REQUIRED)                                                              \
    X(memory_mib, COUNT, RUN, REQUIRED)                                                            \
    X(driver, TEXT, RUN, REQUIRED)                                                                 \
    X(cuda, TEXT, RUN, REQUIRED)                                                                   \
    X(cccl, TEXT, RUN, REQUIRED)                                                                   \
    X(compiler, TEXT, RUN, REQUIRED)                                                               \
    X(commit, TEXT, RUN, REQUIRED)                                                                 \
    X(seed, COUNT, RUN, REQUIRED)                                                                  \
    X(time, TEXT, RUN, REQUIRED)                                                                   \
    X(position, COUNT, TRIAL, OPTIONAL)                                                            \
    X(timing, TEXT, TRIAL, OPTIONAL)                                                               \
    X(card, TEXT, RUN, OPTIONAL)                                                                   \
    X(build_flags, TEXT, RUN, OPTIONAL)                                                            \
    X(target, TEXT, RUN, OPTIONAL)                                                                 \
    X(answers, TEXT, TRIAL, OPTIONAL)                                                              \
    X(headline, TEXT, TRIAL, OPTIONAL)                                                             \
    X(title, TEXT, TRIAL, OPTIONAL)                                                                \
    X(question, TEXT, TRIAL, OPTIONAL)                                                             \
    X(order, TEXT, TRIAL, OPTIONAL)                                                                \
    X(via, TEXT, TRIAL, OPTIONAL)                                                                  \
    X(varies, TEXT, TRIAL, OPTIONAL)                                                               \
    X(model_bank_conflicts, COUNT, TRIAL, OPTIONAL)                                                \
    X(planned_rows, COUNT, RUN, OPTIONAL)                                                          \
    X(role, TEXT, TRIAL, OPTIONAL)                                                                 \
    X(kind, TEXT, TRIAL, OPTIONAL)

struct row {
    ROW_COLUMNS(AS_MEMBER)
};

enum column_id {
#define X(name, type, scope, need) COLUMN_##name,
    ROW_COLUMNS(X)
#undef X
        COLUMNS_IN_ALL
};

extern const struct column columns[COLUMNS_IN_ALL];
extern const struct schema result_schema;

static inline const void *cell_of(const struct row *row, enum column_id column) {
    return (const char *)row + columns[column].offset;
}

static inline size_t count_of(const struct row *row, enum column_id column) {
    return *(const size_t *)cell_of(row, column);
}

/* The rows of one run, in the order in which they were measured, or else in that of their keys. */
struct run {
    struct row *rows;
    size_t count;
    char *name;       /* what tells it from the other runs in a report */
    char *brief;      /* the same in fewer words; NULL until a report sets it */
    const char *path; /* A report has read it from this file. */
};

/* The device and the label. The caller frees it. */
char *run_name(const struct row *row);

/* Whether it has fewer rows than it set out to measure. */
bool run_ended_early(const struct run *run);

struct row unknown_row(void);
bool row_is_ok(const struct row *row);
bool row_failed(const struct row *row);
bool any_failed(const struct run *run);

#define FLAG_CACHE_SIZED "cache-sized"
#define FLAG_LAUNCH_BOUND "launch-bound"
#define FLAG_NOISY "noisy"
#define FLAG_THROTTLED "throttled"
#define FLAG_ABOVE_PEAK "above-peak"
#define FLAG_BELOW_RESOLUTION "below-resolution"

#define BUILD_FROM_PTX "from-ptx"
#define BUILD_NO_BULK_COPIES "no-bulk-copies"

#define TIMING_DEVICE "device"
#define TIMING_HOST "host"
#define ORDER_IS_SEQUENTIAL "sequential"
#define ORDER_IS_LOCAL "local"
#define ORDER_IS_RANDOM "random"

#define ROLE_SUBJECT "subject"
#define ROLE_CONTROL "control"

#define KIND_IS_ATOMICS "atomics"
#define KIND_IS_SORTING "sorting"
#define KIND_IS_CACHED "cached"
#define KIND_IS_LINK "link"

#define NOTE_VERIFIED "verified but not timed"
#define NOTE_NOT_COMPARED "nothing was compared, as there is one variant"

/* Whether a list of words, separated by spaces, has this one. */
bool has_word(const char *list, const char *word);
bool row_has_flag(const struct row *row, const char *flag);

/* Its rate as a share of a copy's. NaN if it is not DRAM's, as the link's or shared memory's is
 * not. */
double share_of_copy(const struct row *row);

/* Whether its time cannot be told from that of nothing, so that it has no rate and no ratio. */
bool row_is_under_resolution(const struct row *row);

/* Whether a GPU's row includes the time of the host or its link, and so is not the GPU's alone. */
bool row_times_the_host(const struct row *row);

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
void sort_by_key(const struct row **rows, size_t count);
const struct row *find_row(const struct row **sorted, size_t count, const struct row *key);

#endif
