#include "kernels/sort/sort.h"

#include "bench/arrays.h"

enum { RECORDS, SPARE, STORAGE };

/* While the trial has no buffers, CUB's calls plan their storage. */
static struct error sort_by(struct error (*call)(struct sort_job *), struct trial *trial) {
    struct sort_job job = {trial->buffers[RECORDS].memory, trial->n, trial->buffers[SPARE].memory,
                           trial->buffers[STORAGE],
                           trial->variant->keeps_memory ? trial->state : NULL};
    TRY(call(&job));
    trial->buffers[STORAGE].bytes = job.storage.bytes;
    return NO_ERROR;
}

static struct error structs(struct trial *trial) {
    return sort_by(trial->place == ON_GPU ? thrust_sort_struct : host_sort_struct, trial);
}

static struct error zip(struct trial *trial) {
    return sort_by(trial->place == ON_GPU ? thrust_sort_zip : host_sort_zip, trial);
}

static struct error by_key(struct trial *trial) {
    return sort_by(trial->place == ON_GPU ? thrust_sort_by_key : host_sort_by_key, trial);
}

static struct error merge_structs(struct trial *trial) {
    return sort_by(cub_merge_struct, trial);
}

static struct error merge_zip(struct trial *trial) {
    return sort_by(cub_merge_zip, trial);
}

static struct error merge_pairs(struct trial *trial) {
    return sort_by(cub_merge_pairs, trial);
}

static struct error radix_pairs(struct trial *trial) {
    return sort_by(cub_radix_pairs, trial);
}

static struct error radix_structs(struct trial *trial) {
    return sort_by(cub_radix_struct, trial);
}

static struct error plan_thrust(struct trial *trial) {
    const size_t bytes = trial->buffers[RECORDS].bytes;
    trial->outside_bytes = bytes + bytes / 8;
    return NO_ERROR;
}

static struct error plan_radix(struct trial *trial) {
    trial->buffers[SPARE].bytes = trial->buffers[RECORDS].bytes;
    return run_variant(trial);
}

static struct skip decomposer_skip_reason(const struct series *series) {
    return (void)series, cub_decomposer_skip_reason();
}

enum {
    STRUCT,
    ZIP,
    BY_KEY,
    STRUCT_CACHED,
    ZIP_CACHED,
    BY_KEY_CACHED,
    MERGE_STRUCT,
    MERGE_ZIP,
    MERGE_PAIRS,
    RADIX_PAIRS,
    RADIX_STRUCT,
};

#define THRUST .api = API_THRUST, .tuning = LIBRARY, .waits = true, .plan = plan_thrust
#define CUB .api = API_CUB, .tuning = LIBRARY

static const struct variant variants[] = {
    [STRUCT] = {.name = "thrust-struct",
                .title = "thrust::sort on structs",
                .layout = LAYOUT_AOS,
                THRUST,
                .run = structs,
                .run_on_cpu = structs},
    [ZIP] = {.name = "thrust-zip",
             .title = "thrust::sort on a zip",
             .layout = LAYOUT_SOA,
             THRUST,
             .baselines = {AGAINST(STRUCT, BY_LAYOUT)},
             .run = zip,
             .run_on_cpu = zip},
    [BY_KEY] = {.name = "thrust-by-key",
                .title = "thrust::sort_by_key",
                .layout = LAYOUT_SOA,
                THRUST,
                .baselines = {ANSWER_AGAINST(ZIP, BY_SEVERAL),
                              AGAINST(BY_KEY_CACHED, BY_ALLOCATION)},
                .run = by_key,
                .run_on_cpu = by_key},
    [STRUCT_CACHED] = {.name = "thrust-struct-cached",
                       .title = "sort on structs, cached memory",
                       .layout = LAYOUT_AOS,
                       THRUST,
                       .keeps_memory = true,
                       .baselines = {AGAINST(STRUCT, BY_ALLOCATION)},
                       .run = structs},
    [ZIP_CACHED] = {.name = "thrust-zip-cached",
                    .title = "sort on a zip, cached memory",
                    .layout = LAYOUT_SOA,
                    THRUST,
                    .keeps_memory = true,
                    .baselines = {AGAINST(ZIP, BY_ALLOCATION)},
                    .run = zip},
    [BY_KEY_CACHED] = {.name = "thrust-by-key-cached",
                       .title = "sort_by_key, cached memory",
                       .layout = LAYOUT_SOA,
                       THRUST,
                       .keeps_memory = true,
                       .baselines = {AGAINST(RADIX_PAIRS, BY_LIBRARY)},
                       .run = by_key},
    [MERGE_STRUCT] = {.name = "cub-merge-struct",
                      .title = "CUB merge sort on structs",
                      .layout = LAYOUT_AOS,
                      CUB,
                      .baselines = {AGAINST(STRUCT_CACHED, BY_LIBRARY)},
                      .run = merge_structs,
                      .plan = merge_structs},
    [MERGE_ZIP] = {.name = "cub-merge-zip",
                   .title = "CUB merge sort on a zip",
                   .layout = LAYOUT_SOA,
                   CUB,
                   .baselines = {AGAINST(ZIP_CACHED, BY_LIBRARY), AGAINST(MERGE_STRUCT, BY_LAYOUT)},
                   .run = merge_zip,
                   .plan = merge_zip},
    [MERGE_PAIRS] = {.name = "cub-merge-pairs",
                     .title = "CUB merge sort by key",
                     .layout = LAYOUT_SOA,
                     CUB,
                     .baselines = {AGAINST(MERGE_ZIP, BY_KEY_WIDTH)},
                     .run = merge_pairs,
                     .plan = merge_pairs},
    [RADIX_PAIRS] = {.name = "cub-radix-pairs",
                     .title = "CUB radix sort by key",
                     .layout = LAYOUT_SOA,
                     CUB,
                     .baselines = {AGAINST(MERGE_PAIRS, BY_ALGORITHM)},
                     .run = radix_pairs,
                     .plan = plan_radix},
    [RADIX_STRUCT] = {.name = "cub-radix-struct",
                      .title = "CUB radix sort on structs",
                      .layout = LAYOUT_AOS,
                      CUB,
                      .baselines = {AGAINST(RADIX_PAIRS, BY_LAYOUT), AGAINST(BY_KEY, BY_SEVERAL),
                                    AGAINST(BY_KEY_CACHED, BY_SEVERAL)},
                      .run = radix_structs,
                      .plan = plan_radix,
                      .skip_reason = decomposer_skip_reason},
};

static const struct series series[] = {
    AT_WIDTH(8, WHOLE, 12, 26, AT_RANDOM, .headline = "sorts pairs of an int and a float")};

static struct error plan(struct trial *trial) {
    const size_t bytes = array_bytes(trial, spec_of(trial));
    trial->buffers[RECORDS].bytes = bytes;
    trial->row.useful_bytes = 2 * trial->n * trial->series->record_bytes;
    trial->row.working_set_bytes = 2 * bytes; /* every sort has a second buffer somewhere */
    return NO_ERROR;
}

static struct error prepare(struct trial *trial) {
    return fill_records(records_in(trial, RECORDS, spec_of(trial)), CONTENT_BITS);
}

static struct error check(struct trial *trial) {
    return check_sorted(records_in(trial, RECORDS, spec_of(trial)));
}

static struct error release(struct trial *trial) {
    return empty_block_cache(trial->state);
}

const struct experiment sort_experiment = {
    .name = "sort",
    .kind = KIND_IS_SORTING,
    .question = "Which sorts pairs faster: a zip, sort_by_key or structs?",
    VARIANTS(variants),
    SERIES(series),
    .max_n = INT32_MAX,
    .cpu_last = 18,
    .state_bytes = sizeof(struct block_cache),
    .plan = plan,
    .prepare = prepare,
    .consumes_input = true,
    .check = check,
    .release = release,
};
