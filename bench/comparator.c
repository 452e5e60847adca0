#include "kernels/comparator.h"

#include "bench/arrays.h"

enum { GLOBAL, BY_VALUE, CONSTANT, COMPUTED_KEYS };
enum { INDICES, TABLE, SPARE, STORAGE };

/* clang-format off */
static const struct variant variants[] = {
    {"table-global", "soa", 1, "cub", "library", "", 0, GLOBAL},
    {"table-by-value", "soa", 1, "cub", "library", "table-global:placement", 0, BY_VALUE},
    {"table-constant", "soa", 1, "cub", "library", "table-global:placement", 0, CONSTANT},
    {"computed-keys", "soa", 1, "cub", "library", "table-global:algorithm", 0, COMPUTED_KEYS},
};
/* clang-format on */

static const struct series series[] = {{"random", 4, 4, 0, 12, 26}};

static struct comparator_job job_of(const struct trial *trial) {
    const struct storage *const buffers = trial->buffers;
    struct comparator_job job = {
        (unsigned *)buffers[INDICES].memory, trial->n,        {0}, buffers[TABLE].memory,
        (unsigned *)buffers[SPARE].memory,   buffers[STORAGE]};
    /* An odd step keeps the ten bytes distinct, and a large one puts them out of order. */
    for (unsigned digit = 0; digit < TABLE_BYTES; digit++)
        job.table[digit] = (unsigned char)(trial->seed + 157 * digit);
    return job;
}

static const char *sort(const struct trial *trial, struct comparator_job *job) {
    static const char *(*const kernels[])(struct comparator_job *) = {
        sort_with_global_table, sort_with_table_by_value, sort_with_constant_table,
        sort_by_computed_keys};
    return kernels[trial->variant->method](job);
}

static const char *plan(struct trial *trial) {
    struct comparator_job query = job_of(trial);
    const char *const failure = sort(trial, &query);
    const size_t bytes = array_bytes(trial, sweep_of(trial));
    trial->buffers[INDICES].bytes = bytes;
    trial->buffers[TABLE].bytes = TABLE_BYTES;
    trial->buffers[SPARE].bytes = trial->variant->method == COMPUTED_KEYS ? 3 * bytes : 0;
    trial->buffers[STORAGE].bytes = query.storage.bytes;
    trial->row.useful_bytes = 2 * trial->n * WORD_BYTES;
    trial->row.working_set_bytes = bytes + trial->buffers[SPARE].bytes + query.storage.bytes;
    return failure;
}

static const char *prepare(struct trial *trial) {
    const struct comparator_job job = job_of(trial);
    const char *const failure = upload_table(&job);
    return failure ? failure
                   : fill_order(records_in(trial, INDICES, sweep_of(trial)), ORDER_RANDOM);
}

static const char *run(struct trial *trial) {
    struct comparator_job job = job_of(trial);
    return sort(trial, &job);
}

static const char *check(struct trial *trial) {
    const struct comparator_job job = job_of(trial);
    return check_ranked(records_in(trial, INDICES, sweep_of(trial)), job.table);
}

const struct experiment comparator_experiment = {
    .name = "comparator",
    .question = "Where should my comparator keep its 10-byte table?",
    VARIANTS(variants),
    SERIES(series),
    .max_n = INT32_MAX,
    .plan = plan,
    .prepare = prepare,
    .consumes_input = true,
    .run = run,
    .check = check,
};
