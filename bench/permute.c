#include "bench/permute.h"

#include "kernels/records/catalogue.h"
#include "kernels/records/plain.h"

struct record_job permutation_job(const struct trial *trial) {
    return (struct record_job){.in = trial->buffers[SOURCE].memory,
                               .out = trial->buffers[TARGET].memory,
                               .order = (const unsigned *)trial->buffers[INDICES].memory,
                               .n = trial->n};
}

struct error permute_plainly(const struct trial *trial, enum route route, struct record_job job) {
    return (route == ROUTE_GATHER ? gather_plain : scatter_plain)(spec_of(trial), &job);
}

struct error permute_via_aos(const struct trial *trial, enum route route, struct record_job job) {
    const struct record_spec soa = spec_of(trial), aos = structs_of_words(soa.fields);
    struct record_job first = job, second = job;
    second.in = first.out = trial->buffers[STAGING].memory;
    if (route == ROUTE_GATHER) {
        TRY(convert_records(soa, aos, &first));
        return copy_records(aos, soa, route, &second);
    }
    TRY(copy_records(soa, aos, route, &first));
    return convert_records(aos, soa, &second);
}

struct error plan_staging(struct trial *trial) {
    trial->row.via = "AoS";
    trial->buffers[STAGING].bytes = array_bytes(trial, spec_of(trial));
    return NO_ERROR;
}

bool is_random(const struct series *series) {
    return series->order == ORDER_RANDOM;
}

struct error plan_permutation(struct trial *trial, enum route route) {
    trial->buffers[SOURCE].bytes = trial->buffers[TARGET].bytes =
        array_bytes(trial, spec_of(trial));
    trial->buffers[INDICES].bytes = array_bytes(trial, columns_of_words(1));
    struct pass from = pass_over(trial, spec_of(trial)), to = from;
    (route == ROUTE_GATHER ? &from : &to)->random = is_random(trial->series);
    predict_copy(trial, &from, &to, true);
    if (trial->series->order == ORDER_LOCAL) /* neither of the two orders that the model knows */
        trial->row.model_load_requests = trial->row.model_load_sectors =
            trial->row.model_store_sectors = trial->row.model_dram_bytes = NO_COUNT;
    return NO_ERROR;
}

struct error prepare_permutation(struct trial *trial) {
    TRY(prepare_copy(trial, spec_of(trial), spec_of(trial), CONTENT_BITS));
    return fill_order(records_in(trial, INDICES, columns_of_words(1)), trial->series->order);
}
