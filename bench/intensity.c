#include "kernels/intensity.h"

#include "bench/update.h"

static struct error compute(struct error (*kernel)(enum layout_kind, const struct record_job *),
                            const struct trial *trial) {
    struct record_job job = update_job(trial);
    job.multiply_adds = trial->series->setting;
    return kernel(trial->variant->layout, &job);
}

static struct error plainly(struct trial *trial) {
    return compute(compute_plain, trial);
}

static struct error tuned(struct trial *trial) {
    return compute(compute_tuned, trial);
}

static const struct variant variants[] = {
    VARIANT(AOS_PLAIN, .run = plainly),
    VARIANT(SOA_PLAIN, .run = plainly),
    VARIANT(AOS_TUNED, .run = tuned),
    VARIANT(SOA_TUNED, .run = tuned),
};

#define RECORDS                                                                                    \
    .record_bytes = COMPUTED_WORDS * WORD_BYTES, .touched_bytes = COMPUTED_WORDS * WORD_BYTES,     \
    .first = 24, .last = 24

#define FMA(count) STEP("fma", "multiply-adds per field", count)

static const struct series series[] = {
    {FMA(0), RECORDS},
    {FMA(16), RECORDS},
    {FMA(64), RECORDS},
    {FMA(128), RECORDS},
    {FMA(256), RECORDS, .headline = "does 256 multiply-adds per field"},
    {FMA(512), RECORDS},
    {FMA(1024), RECORDS},
};

static struct error check(struct trial *trial) {
    struct usage usage = spec_usage(spec_of(trial));
    usage.multiply_adds = trial->series->setting;
    return check_updated(records_in(trial, 0, spec_of(trial)), &usage, NULL);
}

const struct experiment intensity_experiment = {
    .name = "intensity",
    .question = "Does layout matter less with more arithmetic?",
    VARIANTS(variants),
    SERIES(series),
    .plan = plan_update,
    .prepare = prepare_update,
    .check = check,
};
