#include "kernels/comparator.h"

#include "bench/arrays.h"

enum { INDICES, TABLE, SPARE, STORAGE };

static struct comparator_job job_of(const struct trial *trial) {
    const struct storage *const buffers = trial->buffers;
    struct comparator_job job = {.indices = (unsigned *)buffers[INDICES].memory,
                                 .n = trial->n,
                                 .device_table = buffers[TABLE].memory,
                                 .spare = (unsigned *)buffers[SPARE].memory,
                                 .storage = buffers[STORAGE]};
    /* An odd step keeps the ten bytes distinct, and a large one puts them out of order. */
    for (unsigned digit = 0; digit < TABLE_BYTES; digit++)
        job.table[digit] = (unsigned char)(trial->seed + 157 * digit);
    return job;
}

/* While the trial has no buffers, a call plans its storage. */
static struct error sort_by(struct error (*call)(struct comparator_job *), struct trial *trial) {
    struct comparator_job job = job_of(trial);
    TRY(call(&job));
    trial->buffers[STORAGE].bytes = job.storage.bytes;
    return NO_ERROR;
}

static struct error behind_a_pointer(struct trial *trial) {
    return sort_by(sort_with_global_table, trial);
}

static struct error by_value(struct trial *trial) {
    return sort_by(sort_with_table_by_value, trial);
}

static struct error in_constant_memory(struct trial *trial) {
    return sort_by(sort_with_constant_table, trial);
}

static struct error computed_once(struct trial *trial) {
    return sort_by(sort_by_computed_keys, trial);
}

static struct error plan_keys(struct trial *trial) {
    trial->buffers[SPARE].bytes = 3 * trial->buffers[INDICES].bytes;
    trial->row.working_set_bytes += trial->buffers[SPARE].bytes;
    return NO_ERROR;
}

enum { GLOBAL, BY_VALUE, CONSTANT, COMPUTED_KEYS };

#define CUB .layout = LAYOUT_SOA, .api = API_CUB, .tuning = LIBRARY

static const struct variant variants[] = {
    [GLOBAL] = {.name = "table-global",
                .title = "a table behind a pointer",
                CUB,
                .run = behind_a_pointer},
    [BY_VALUE] = {.name = "table-by-value",
                  .title = "a table in the functor",
                  CUB,
                  .baselines = {AGAINST(GLOBAL, BY_PLACEMENT)},
                  .run = by_value},
    [CONSTANT] = {.name = "table-constant",
                  .title = "a __constant__ table",
                  CUB,
                  .baselines = {ANSWER_AGAINST(GLOBAL, BY_PLACEMENT)},
                  .run = in_constant_memory},
    [COMPUTED_KEYS] = {.name = "computed-keys",
                       .title = "computing each key once",
                       CUB,
                       .baselines = {ANSWER_AGAINST(GLOBAL, BY_ALGORITHM)},
                       .run = computed_once,
                       .plan = plan_keys},
};

static const struct series series[] = {
    AT_WIDTH(4, WHOLE, 12, 26, AT_RANDOM, .headline = "sorts indices through a table")};

static struct error plan(struct trial *trial) {
    TRY(run_variant(trial));
    trial->buffers[INDICES].bytes = array_bytes(trial, spec_of(trial));
    trial->buffers[TABLE].bytes = TABLE_BYTES;
    trial->row.useful_bytes = 2 * trial->n * WORD_BYTES;
    trial->row.working_set_bytes = trial->buffers[INDICES].bytes + trial->buffers[STORAGE].bytes;
    return NO_ERROR;
}

static struct error prepare(struct trial *trial) {
    const struct comparator_job job = job_of(trial);
    TRY(upload_table(&job));
    return fill_order(records_in(trial, INDICES, spec_of(trial)), ORDER_RANDOM);
}

static struct error check(struct trial *trial) {
    const struct comparator_job job = job_of(trial);
    return check_ranked(records_in(trial, INDICES, spec_of(trial)), job.table);
}

const struct experiment comparator_experiment = {
    .name = "comparator",
    .kind = KIND_IS_SORTING,
    .question = "Where should my comparator keep its 10-byte table?",
    VARIANTS(variants),
    SERIES(series),
    .max_n = INT32_MAX,
    .plan = plan,
    .prepare = prepare,
    .consumes_input = true,
    .check = check,
};
