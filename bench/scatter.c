/* A random store of part of a sector makes L2 read the rest first. So the tuned variants scatter
 * only whole sectors, and otherwise invert the order and gather. That is part of their time. */
#include "bench/permute.h"
#include "kernels/records/catalogue.h"
#include "kernels/records/columns.h"
#include "kernels/records/library.h"
#include "kernels/records/peers.h"

static struct error plainly(struct trial *trial) {
    return permute_plainly(trial, ROUTE_SCATTER, permutation_job(trial));
}

/* While the trial has no buffers, this plans the library's storage. */
static struct error by_library(struct trial *trial) {
    const struct record_job job = permutation_job(trial);
    return library_scatter(spec_of(trial), trial->series->order, &job, &trial->buffers[STORAGE]);
}

/* Makes `job` the gather that does the same. */
static struct error invert(struct trial *trial, struct record_job *job) {
    unsigned *const inverse = (unsigned *)trial->buffers[INVERSE].memory;
    TRY(library_invert(job->order, inverse, job->n, &trial->buffers[STORAGE]));
    job->order = inverse;
    return NO_ERROR;
}

static struct error plan_inverse(struct trial *trial) {
    struct record_job job = permutation_job(trial);
    trial->buffers[INVERSE].bytes = trial->buffers[INDICES].bytes;
    return invert(trial, &job);
}

static struct error by_columns(struct trial *trial) {
    struct record_job job = permutation_job(trial);
    const struct record_spec spec = spec_of(trial);
    if (!is_random(trial->series))
        return copy_records(spec, spec, ROUTE_SCATTER, &job);
    TRY(invert(trial, &job));
    return gather_by_columns(spec, &job);
}

static struct error via_aos(struct trial *trial) {
    struct record_job job = permutation_job(trial);
    if (trial->series->record_bytes % SECTOR_BYTES == 0)
        return permute_via_aos(trial, ROUTE_SCATTER, job);
    TRY(invert(trial, &job));
    return permute_via_aos(trial, ROUTE_GATHER, job);
}

static struct error plan_via_aos(struct trial *trial) {
    TRY(plan_staging(trial));
    return plan_inverse(trial);
}

static struct error by_thrust(struct trial *trial) {
    const struct record_job job = permutation_job(trial);
    return thrust_permute(spec_of(trial), ROUTE_SCATTER, &job);
}

static const struct variant variants[] = {
    VARIANT(AOS_PLAIN, .run = plainly),
    VARIANT(SOA_PLAIN, .run = plainly),
    VARIANT(AOS_TUNED, .run = by_library, .plan = by_library),
    VARIANT(SOA_TUNED, .run = by_columns, .plan = plan_inverse),
    VARIANT(AOSOA_PLAIN, .run = plainly),
    VARIANT(AOSOA_TUNED, .run = by_columns, .plan = plan_inverse),
    VARIANT(AOS_PADDED_PLAIN, .run = plainly),
    VARIANT(SOA_VIA_AOS, .run = via_aos, .plan = plan_via_aos),
    VARIANT(AOS_THRUST, .run = by_thrust),
    VARIANT(SOA_THRUST, .run = by_thrust),
};

static const struct series series[] = {EVERY_ORDER("writes 64-byte structs in random order")};

static struct error plan(struct trial *trial) {
    return plan_permutation(trial, ROUTE_SCATTER);
}

static struct error check(struct trial *trial) {
    return check_scattered(records_in(trial, TARGET, spec_of(trial)), trial->series->order);
}

const struct experiment scatter_experiment = {
    .name = "scatter",
    .question = "Which layout is fastest when whole records are written in another order?",
    VARIANTS(variants),
    SERIES(series),
    .max_n = UINT32_MAX,
    .plan = plan,
    .prepare = prepare_permutation,
    .check = check,
};
