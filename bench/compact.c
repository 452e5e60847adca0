#include "kernels/compact.h"

#include "bench/arrays.h"

enum { MARKS = OTHER_BUFFERS, COUNT, STORAGE };

static void describe_job(const struct trial *trial, struct filter_job *job) {
    job->layout = trial->variant->layout;
    job->in = (const unsigned *)trial->buffers[SOURCE].memory;
    job->out = (unsigned *)trial->buffers[TARGET].memory;
    job->n = trial->n;
    job->percent = trial->series->setting;
    job->marks = (unsigned *)trial->buffers[MARKS].memory;
    job->storage = trial->buffers[STORAGE];
    job->device_count = (size_t *)trial->buffers[COUNT].memory;
}

/* While the trial has no buffers, this plans its storage. */
static struct error filter(struct error (*kernel)(struct filter_job *), struct trial *trial) {
    struct filter_job query = {0}, *const job =
                                       trial->buffers[SOURCE].memory ? trial->state : &query;
    describe_job(trial, job);
    TRY(kernel(job));
    trial->buffers[STORAGE].bytes = job->storage.bytes;
    return NO_ERROR;
}

static struct error plainly(struct trial *trial) {
    return filter(filter_plain, trial);
}

static struct error tuned(struct trial *trial) {
    return filter(filter_tuned, trial);
}

static struct error by_cub(struct trial *trial) {
    return filter(filter_cub, trial);
}

static struct error by_thrust(struct trial *trial) {
    return filter(filter_thrust, trial);
}

enum { AOS_CUB = FOUR_VARIANTS, SOA_CUB, AOS_THRUST, SOA_THRUST };

#define CUB .api = API_CUB, .tuning = LIBRARY, .run = by_cub, .plan = by_cub
#define THRUST                                                                                     \
    .api = API_THRUST, .tuning = LIBRARY, .waits = true, .keeps_memory = true, .run = by_thrust

static const struct variant variants[] = {
    VARIANT(AOS_PLAIN, .run = plainly, .plan = plainly),
    VARIANT(SOA_PLAIN, .run = plainly, .plan = plainly),
    VARIANT(AOS_TUNED, .run = tuned, .plan = tuned),
    VARIANT(SOA_TUNED, .run = tuned, .plan = tuned),
    [AOS_CUB] = {.name = "aos-cub",
                 .layout = LAYOUT_AOS,
                 CUB,
                 .baselines = {AGAINST(AOS_TUNED, BY_LIBRARY)}},
    [SOA_CUB] = {.name = "soa-cub",
                 .layout = LAYOUT_SOA,
                 CUB,
                 .baselines = {AGAINST(AOS_CUB, BY_LAYOUT), AGAINST(SOA_TUNED, BY_LIBRARY)}},
    [AOS_THRUST] = {.name = "aos-thrust",
                    .layout = LAYOUT_AOS,
                    THRUST,
                    .baselines = {AGAINST(AOS_CUB, BY_LIBRARY)}},
    [SOA_THRUST] = {.name = "soa-thrust",
                    .layout = LAYOUT_SOA,
                    THRUST,
                    .baselines = {AGAINST(AOS_THRUST, BY_LAYOUT)}},
};

#define RECORDS                                                                                    \
    .record_bytes = FILTERED_WORDS * WORD_BYTES, .touched_bytes = FILTERED_WORDS * WORD_BYTES,     \
    .first = 24, .last = 24

#define KEEP(percent) STEP("keep", "records kept (%)", percent)

static const struct series series[] = {
    {KEEP(5), RECORDS},
    {KEEP(50), RECORDS, .headline = "keeps half of its 64-byte structs"},
    {KEEP(95), RECORDS},
};

/* What no layout can avoid: every key, the rest of each kept record, and its copy. */
static struct error plan(struct trial *trial) {
    const size_t bytes = trial->series->record_bytes,
                 kept = trial->n * trial->series->setting / 100;
    trial->buffers[SOURCE].bytes = trial->buffers[TARGET].bytes =
        array_bytes(trial, spec_of(trial));
    trial->buffers[MARKS].bytes = array_bytes(trial, columns_of_words(1));
    trial->buffers[COUNT].bytes = coalesce_capacity(1) * sizeof(size_t);
    trial->row.useful_bytes = (trial->n - kept) * WORD_BYTES + 2 * kept * bytes;
    trial->row.working_set_bytes = (trial->n + kept) * bytes;
    return NO_ERROR;
}

static struct error prepare(struct trial *trial) {
    struct records count = records_in(trial, COUNT, structs_of_words(sizeof(size_t) / WORD_BYTES));
    count.n = 1;
    TRY(fill_records(count, CONTENT_POISON));
    return prepare_copy(trial, spec_of(trial), spec_of(trial), CONTENT_BITS);
}

static struct error check(struct trial *trial) {
    struct filter_job *const job = trial->state;
    if (!trial->variant->waits)
        TRY(fetch_count(job));
    return check_kept(records_in(trial, TARGET, spec_of(trial)), job->percent, job->count);
}

static struct error release(struct trial *trial) {
    return empty_block_cache(&((struct filter_job *)trial->state)->cache);
}

const struct experiment compact_experiment = {
    .name = "compact",
    .question = "Which layout is faster to filter?",
    VARIANTS(variants),
    SERIES(series),
    .max_n = INT32_MAX,
    .state_bytes = sizeof(struct filter_job),
    .plan = plan,
    .prepare = prepare,
    .check = check,
    .release = release,
};
