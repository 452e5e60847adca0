#include "kernels/reduce.h"

#include "bench/arrays.h"

enum { WITH_THRUST, CACHED, ALLOCATING, REUSED, ON_DEVICE, AOS_FIELD, SOA_FIELD };
enum { FLOATS, SUM, STORAGE };

/* clang-format off */
static const struct variant variants[] = {
    {"thrust", "soa", 1, "thrust", "library", "", WAITS, WITH_THRUST},
    {"cub-allocating", "soa", 1, "cub", "library", "thrust:library", WAITS, ALLOCATING},
    {"cub-reused", "soa", 1, "cub", "library", "cub-allocating:allocation thrust-cached:library", WAITS, REUSED},
    {"thrust-cached", "soa", 1, "thrust", "library", "thrust:allocation", WAITS, CACHED},
    {"cub-on-device", "soa", 1, "cub", "library", "cub-reused:placement", 0, ON_DEVICE},
    {"aos-field", "aos", 1, "cub", "library", "", 0, AOS_FIELD},
    {"soa-field", "soa", 1, "cub", "library", "aos-field:layout", 0, SOA_FIELD},
};
/* clang-format on */

static const struct series series[] = {{"sequential", 4, 4, 0, 10, 28},
                                       {"sequential", 12, 4, 0, 10, 28}};

static float last_sum;

static bool applies(const struct trial *trial) {
    return (trial->variant->method >= AOS_FIELD) == (trial->series->record_bytes > WORD_BYTES);
}

static size_t floats_spanned(const struct trial *trial) {
    return trial->variant->method == AOS_FIELD ? 3 * trial->n : trial->n;
}

static struct reduce_job job_of(const struct trial *trial) {
    const float *const first = (const float *)trial->buffers[FLOATS].memory;
    return (struct reduce_job){first, first + floats_spanned(trial),
                               (float *)trial->buffers[SUM].memory, trial->buffers[STORAGE], 0};
}

static const char *plan(struct trial *trial) {
    trial->buffers[FLOATS].bytes = array_bytes(trial, sweep_of(trial));
    trial->buffers[SUM].bytes = layout_capacity(1) * sizeof(float);
    trial->row.useful_bytes = trial->n * sizeof(float);
    trial->row.working_set_bytes = floats_spanned(trial) * sizeof(float);
    struct reduce_job query = job_of(trial);
    const char *const failure =
        (trial->variant->method == AOS_FIELD ? reduce_cub_field : reduce_cub_on_device)(&query);
    trial->buffers[STORAGE].bytes = query.storage.bytes;
    return failure;
}

static const char *prepare(struct trial *trial) {
    struct records sum = records_in(trial, SUM, columns_of_words(1));
    sum.n = 1;
    const char *failure =
        fill_records(records_in(trial, FLOATS, sweep_of(trial)), CONTENT_SUMMANDS);
    struct reduce_job job = job_of(trial);
    if (!failure && trial->variant->method == CACHED)
        failure = reduce_thrust_cached(&job); /* fills the cache */
    return failure ? failure : fill_records(sum, CONTENT_POISON);
}

static const char *run(struct trial *trial) {
    static const char *(*const kernels[])(struct reduce_job *) = {
        reduce_thrust,        reduce_thrust_cached, reduce_cub_allocating, reduce_cub_reused,
        reduce_cub_on_device, reduce_cub_field,     reduce_cub_on_device};
    struct reduce_job job = job_of(trial);
    const char *const failure = kernels[trial->variant->method](&job);
    last_sum = job.sum;
    return failure;
}

static const char *check(struct trial *trial) {
    struct reduce_job job = job_of(trial);
    job.sum = last_sum;
    const char *const failure = trial->variant->method >= ON_DEVICE ? fetch_sum(&job) : NULL;
    return failure ? failure : check_sum(records_in(trial, FLOATS, sweep_of(trial)), job.sum);
}

/* So that no variant runs beside an allocation that another has left behind. */
static const char *release(struct trial *trial) {
    return (void)trial, empty_reduce_cache();
}

const struct experiment reduce_experiment = {
    .name = "reduce",
    .question = "Why is my CUB sum slower than Thrust's?",
    VARIANTS(variants),
    SERIES(series),
    .applies = applies,
    .plan = plan,
    .prepare = prepare,
    .run = run,
    .check = check,
    .release = release,
};
