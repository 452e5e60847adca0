/* Thrust sorts the structs in place. Every other variant radix-sorts (key, index), and then gathers
 * into a second buffer as the experiment of that name does. */
#include "bench/permute.h"
#include "kernels/records/columns.h"
#include "kernels/sort/sort.h"

static struct sort_job job_of(const struct trial *trial) {
    return (struct sort_job){trial->buffers[SOURCE].memory, trial->n, trial->buffers[TARGET].memory,
                             trial->buffers[STORAGE],
                             trial->variant->keeps_memory ? trial->state : NULL};
}

static struct error by_thrust(struct trial *trial) {
    struct sort_job job = job_of(trial);
    return thrust_sort_wide(spec_of(trial).fields, &job);
}

static struct error plan_thrust(struct trial *trial) {
    const size_t bytes = trial->buffers[SOURCE].bytes;
    trial->outside_bytes = bytes + bytes / 8;
    return NO_ERROR;
}

static struct error by_library(struct trial *trial) {
    struct sort_job job = job_of(trial);
    return library_sort(spec_of(trial).fields, &job);
}

/* Makes `gather` the job that puts the records in order. */
static struct error find_order(const struct trial *trial, struct record_job *gather) {
    struct sort_job job = job_of(trial);
    *gather = permutation_job(trial);
    return sort_indices(spec_of(trial), &job, &gather->order);
}

static struct error plan_indices(struct trial *trial) {
    struct sort_job query = job_of(trial);
    const unsigned *order = NULL;
    TRY(sort_indices(spec_of(trial), &query, &order));
    trial->buffers[STORAGE].bytes = query.storage.bytes;
    trial->buffers[TARGET].bytes = trial->buffers[SOURCE].bytes;
    return NO_ERROR;
}

static struct error plan_library(struct trial *trial) {
    struct sort_job query = job_of(trial);
    TRY(library_sort(spec_of(trial).fields, &query));
    trial->buffers[STORAGE].bytes = query.storage.bytes;
    trial->buffers[TARGET].bytes = trial->buffers[SOURCE].bytes;
    return NO_ERROR;
}

static struct error plainly(struct trial *trial) {
    struct record_job job;
    TRY(find_order(trial, &job));
    return permute_plainly(trial, ROUTE_GATHER, job);
}

static struct error by_columns(struct trial *trial) {
    struct record_job job;
    TRY(find_order(trial, &job));
    return gather_by_columns(spec_of(trial), &job);
}

static struct error via_aos(struct trial *trial) {
    struct record_job job;
    TRY(find_order(trial, &job));
    return permute_via_aos(trial, ROUTE_GATHER, job);
}

static struct error plan_via_aos(struct trial *trial) {
    TRY(plan_staging(trial));
    return plan_indices(trial);
}

enum { AOS_THRUST_CACHED = AOS_THRUST + 1 };

static const struct variant variants[] = {
    [AOS_PLAIN] = {AOS_PLAIN_FIELDS, .baselines = {AGAINST(AOS_THRUST_CACHED, BY_ALGORITHM)},
                   .run = plainly, .plan = plan_indices},
    VARIANT(SOA_PLAIN, .run = plainly, .plan = plan_indices),
    [AOS_TUNED] = {.name = "aos-tuned",
                   .layout = LAYOUT_AOS,
                   .tuning = TUNED,
                   .baselines = {AGAINST(AOS_PLAIN, BY_ACCESS),
                                 ANSWER_AGAINST(AOS_THRUST, BY_SEVERAL)},
                   .run = by_library,
                   .plan = plan_library},
    VARIANT(SOA_TUNED, .run = by_columns, .plan = plan_indices),
    VARIANT(AOSOA_PLAIN, .run = plainly, .plan = plan_indices),
    VARIANT(AOSOA_TUNED, .run = by_columns, .plan = plan_indices),
    VARIANT(AOS_PADDED_PLAIN, .run = plainly, .plan = plan_indices),
    VARIANT(SOA_VIA_AOS, .run = via_aos, .plan = plan_via_aos),
    [AOS_THRUST] = {.name = "aos-thrust",
                    .title = "thrust::sort on the structs",
                    .layout = LAYOUT_AOS,
                    .api = API_THRUST,
                    .tuning = LIBRARY,
                    .waits = true,
                    .run = by_thrust,
                    .plan = plan_thrust},
    [AOS_THRUST_CACHED] = {.name = "aos-thrust-cached",
                           .title = "thrust::sort, cached memory",
                           .layout = LAYOUT_AOS,
                           .api = API_THRUST,
                           .tuning = LIBRARY,
                           .baselines = {AGAINST(AOS_THRUST, BY_ALLOCATION)},
                           .waits = true,
                           .keeps_memory = true,
                           .run = by_thrust,
                           .plan = plan_thrust},
};

static const struct series series[] = {
    AT_WIDTH(16, WHOLE, 12, 24, AT_RANDOM),
    AT_WIDTH(64, WHOLE, 10, 24, AT_RANDOM, .headline = "sorts 64-byte structs by a key"),
    AT_WIDTH(236, WHOLE, 24, 24, AT_RANDOM),
};

static struct error plan(struct trial *trial) {
    trial->buffers[SOURCE].bytes = array_bytes(trial, spec_of(trial));
    trial->row.useful_bytes = 2 * trial->n * trial->series->record_bytes;
    trial->row.working_set_bytes = 2 * trial->buffers[SOURCE].bytes;
    return NO_ERROR;
}

static bool sorts_in_place(const struct trial *trial) {
    return trial->buffers[TARGET].bytes == 0;
}

static struct error prepare(struct trial *trial) {
    if (sorts_in_place(trial))
        return fill_records(records_in(trial, SOURCE, spec_of(trial)), CONTENT_BITS);
    return prepare_copy(trial, spec_of(trial), spec_of(trial), CONTENT_BITS);
}

static struct error check(struct trial *trial) {
    return check_sorted(records_in(trial, sorts_in_place(trial) ? SOURCE : TARGET, spec_of(trial)));
}

static struct error release(struct trial *trial) {
    return empty_block_cache(trial->state);
}

const struct experiment sort_wide_experiment = {
    .name = "sort-wide",
    .kind = KIND_IS_SORTING,
    .question = "Is it faster to sort wide records, or to sort indices and gather?",
    VARIANTS(variants),
    SERIES(series),
    .max_n = INT32_MAX,
    .state_bytes = sizeof(struct block_cache),
    .plan = plan,
    .prepare = prepare,
    .consumes_input = true,
    .check = check,
    .release = release,
};
