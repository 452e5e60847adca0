#include "bench/permute.h"
#include "kernels/records/catalogue.h"
#include "kernels/records/columns.h"
#include "kernels/records/library.h"
#include "kernels/records/peers.h"

static struct error plainly(struct trial *trial) {
    return permute_plainly(trial, ROUTE_GATHER, permutation_job(trial));
}

static struct error by_library(struct trial *trial) {
    const struct record_job job = permutation_job(trial);
    return library_gather(spec_of(trial), trial->series->order, &job);
}

static struct error by_columns(struct trial *trial) {
    const struct record_job job = permutation_job(trial);
    const struct record_spec spec = spec_of(trial);
    return is_random(trial->series) ? gather_by_columns(spec, &job)
                                    : copy_records(spec, spec, ROUTE_GATHER, &job);
}

static struct error via_aos(struct trial *trial) {
    return permute_via_aos(trial, ROUTE_GATHER, permutation_job(trial));
}

static struct error by_thrust(struct trial *trial) {
    const struct record_job job = permutation_job(trial);
    return thrust_permute(spec_of(trial), ROUTE_GATHER, &job);
}

static const struct variant variants[] = {
    VARIANT(AOS_PLAIN, .run = plainly),
    VARIANT(SOA_PLAIN, .run = plainly),
    VARIANT(AOS_TUNED, .run = by_library),
    VARIANT(SOA_TUNED, .run = by_columns),
    VARIANT(AOSOA_PLAIN, .run = plainly),
    VARIANT(AOSOA_TUNED, .run = by_columns),
    VARIANT(AOS_PADDED_PLAIN, .run = plainly),
    VARIANT(SOA_VIA_AOS, .run = via_aos, .plan = plan_staging),
    VARIANT(AOS_THRUST, .run = by_thrust),
    VARIANT(SOA_THRUST, .run = by_thrust),
};

static const struct series series[] = {EVERY_ORDER("reads 64-byte structs in random order")};

static struct error plan(struct trial *trial) {
    return plan_permutation(trial, ROUTE_GATHER);
}

static struct error check(struct trial *trial) {
    return check_gathered(records_in(trial, TARGET, spec_of(trial)), trial->series->order);
}

const struct experiment gather_experiment = {
    .name = "gather",
    .question = "Which layout is fastest when whole records are read in another order?",
    VARIANTS(variants),
    SERIES(series),
    .max_n = UINT32_MAX,
    .plan = plan,
    .prepare = prepare_permutation,
    .check = check,
};
