#include "kernels/reduce.h"

#include "bench/arrays.h"

enum { FLOATS, SUM, STORAGE };

/* A trial's state is its job, which has the sum and the cache. */
static struct error by_thrust(struct trial *trial) {
    return reduce_thrust(trial->state);
}

static struct error by_thrust_cached(struct trial *trial) {
    return reduce_thrust_cached(trial->state);
}

static struct error by_cub_allocating(struct trial *trial) {
    return reduce_cub_allocating(trial->state);
}

static struct error by_cub_reused(struct trial *trial) {
    return reduce_cub_reused(trial->state);
}

static struct error on_device(struct trial *trial) {
    return reduce_cub_on_device(trial->state);
}

static struct error one_field(struct trial *trial) {
    return reduce_cub_field(trial->state);
}

static bool has_floats(const struct series *series) {
    return series->record_bytes == sizeof(float);
}

static bool has_points(const struct series *series) {
    return !has_floats(series);
}

enum { THRUST, CUB_ALLOCATING, CUB_REUSED, THRUST_CACHED, CUB_ON_DEVICE, AOS_FIELD, SOA_FIELD };

#define OF_FLOATS .layout = LAYOUT_SOA, .tuning = LIBRARY, .applies = has_floats
#define OF_POINTS .api = API_CUB, .tuning = LIBRARY, .applies = has_points

static const struct variant variants[] = {
    [THRUST] = {.name = "thrust",
                .title = "thrust::reduce",
                OF_FLOATS,
                .api = API_THRUST,
                .waits = true,
                .run = by_thrust},
    [CUB_ALLOCATING] = {.name = "cub-allocating",
                        .title = "CUB, allocating each time",
                        OF_FLOATS,
                        .api = API_CUB,
                        .baselines = {ANSWER_AGAINST(THRUST, BY_LIBRARY)},
                        .waits = true,
                        .run = by_cub_allocating},
    [CUB_REUSED] = {.name = "cub-reused",
                    .title = "CUB, reusing its memory",
                    OF_FLOATS,
                    .api = API_CUB,
                    .baselines = {ANSWER_AGAINST(CUB_ALLOCATING, BY_ALLOCATION),
                                  AGAINST(THRUST_CACHED, BY_LIBRARY)},
                    .waits = true,
                    .run = by_cub_reused},
    [THRUST_CACHED] = {.name = "thrust-cached",
                       .title = "thrust::reduce, cached memory",
                       OF_FLOATS,
                       .api = API_THRUST,
                       .baselines = {AGAINST(THRUST, BY_ALLOCATION)},
                       .waits = true,
                       .keeps_memory = true,
                       .run = by_thrust_cached},
    [CUB_ON_DEVICE] = {.name = "cub-on-device",
                       .title = "CUB, sum left on the device",
                       OF_FLOATS,
                       .api = API_CUB,
                       .baselines = {AGAINST(CUB_REUSED, BY_PLACEMENT)},
                       .run = on_device},
    [AOS_FIELD] = {.name = "aos-field", .layout = LAYOUT_AOS, OF_POINTS, .run = one_field},
    [SOA_FIELD] = {.name = "soa-field",
                   .layout = LAYOUT_SOA,
                   OF_POINTS,
                   .baselines = {AGAINST(AOS_FIELD, BY_LAYOUT)},
                   .run = on_device},
};

static const struct series series[] = {
    AT_WIDTH(4, WHOLE, 10, 28, IN_ORDER, .headline = "sums floats"),
    AT_WIDTH(12, ONE_FIELD, 10, 28, IN_ORDER),
};

static size_t floats_spanned(const struct trial *trial) {
    return trial->variant->layout == LAYOUT_AOS ? 3 * trial->n : trial->n;
}

static struct error plan(struct trial *trial) {
    trial->buffers[FLOATS].bytes = array_bytes(trial, spec_of(trial));
    trial->buffers[SUM].bytes = coalesce_capacity(1) * sizeof(float);
    trial->row.useful_bytes = trial->n * sizeof(float);
    trial->row.working_set_bytes = floats_spanned(trial) * sizeof(float);
    struct reduce_job query = {.count = floats_spanned(trial)};
    TRY((trial->variant->layout == LAYOUT_AOS ? reduce_cub_field : reduce_cub_on_device)(&query));
    trial->buffers[STORAGE].bytes = query.storage.bytes;
    return NO_ERROR;
}

static struct error prepare(struct trial *trial) {
    struct reduce_job *const job = trial->state;
    job->floats = (const float *)trial->buffers[FLOATS].memory;
    job->count = floats_spanned(trial);
    job->device_sum = (float *)trial->buffers[SUM].memory;
    job->storage = trial->buffers[STORAGE];
    struct records sum = records_in(trial, SUM, columns_of_words(1));
    sum.n = 1;
    TRY(fill_records(sum, CONTENT_POISON));
    return fill_records(records_in(trial, FLOATS, spec_of(trial)), CONTENT_SUMMANDS);
}

static struct error check(struct trial *trial) {
    struct reduce_job *const job = trial->state;
    if (!trial->variant->waits)
        TRY(fetch_sum(job));
    return check_sum(records_in(trial, FLOATS, spec_of(trial)), job->sum);
}

/* So that no variant runs beside an allocation that another has left behind. */
static struct error release(struct trial *trial) {
    return empty_block_cache(&((struct reduce_job *)trial->state)->cache);
}

const struct experiment reduce_experiment = {
    .name = "reduce",
    .question = "Which is faster for a sum, CUB or Thrust?",
    VARIANTS(variants),
    SERIES(series),
    .state_bytes = sizeof(struct reduce_job),
    .plan = plan,
    .prepare = prepare,
    .check = check,
    .release = release,
};
