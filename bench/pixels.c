#include "kernels/pixels.h"

#include "bench/arrays.h"

static bool fades(const struct series *series) {
    return same(series->workload, "fade");
}

static struct record_spec output_of(const struct trial *trial) {
    return fades(trial->series) ? spec_of(trial) : columns_of_words(3);
}

static struct error run(struct error (*kernel)(const struct pixel_job *),
                        const struct trial *trial) {
    return kernel(&(struct pixel_job){trial->variant->layout, trial->buffers[SOURCE].memory,
                                      trial->buffers[TARGET].memory, trial->n});
}

static struct error plainly(struct trial *trial) {
    return run(fades(trial->series) ? fade_plain : to_floats_plain, trial);
}

static struct error by_fours(struct trial *trial) {
    return run(fade_by_fours, trial);
}

static struct error tuned(struct trial *trial) {
    return run(fades(trial->series) ? fade_tuned : to_floats_tuned, trial);
}

enum { RGBA = FOUR_VARIANTS, RGB_FOURS, PLANAR_FOURS };

static const struct variant variants[] = {
    VARIANT(AOS_PLAIN, .title = "RGB, 1 per thread", .run = plainly),
    VARIANT(SOA_PLAIN, .title = "planes, 1 per thread", .run = plainly, .applies = fades),
    VARIANT(AOS_TUNED, .title = "RGB, tuned", .run = tuned),
    VARIANT(SOA_TUNED, .title = "planes, tuned", .run = tuned, .applies = fades),
    [RGBA] = {.name = "aos-padded-plain",
              .title = "RGBA, 1 per thread",
              .layout = LAYOUT_AOS_PADDED,
              .baselines = {AGAINST(AOS_PLAIN, BY_ALIGNMENT)},
              .run = plainly,
              .applies = fades},
    [RGB_FOURS] = {.name = "aos-fours",
                   .title = "RGB, 4 per thread",
                   .layout = LAYOUT_AOS,
                   .tuning = TUNED,
                   .baselines = {ANSWER_AGAINST(AOS_PLAIN, BY_PATTERN)},
                   .run = by_fours,
                   .applies = fades},
    [PLANAR_FOURS] = {.name = "soa-fours",
                      .title = "planes, 4 per thread",
                      .layout = LAYOUT_SOA,
                      .tuning = TUNED,
                      .baselines = {AGAINST(SOA_PLAIN, BY_PATTERN), AGAINST(RGB_FOURS, BY_LAYOUT)},
                      .run = by_fours,
                      .applies = fades},
};

#define RGB .record_bytes = 3, .touched_bytes = 3, .field_bytes = 1

static const struct series series[] = {
    {.workload = "fade", RGB, .first = 27, .last = 27, .headline = "fades 8-bit RGB pixels"},
    {.workload = "to-floats",
     RGB,
     .first = 26,
     .last = 26,
     .headline = "turns RGB into planes of floats"},
};

static struct error plan(struct trial *trial) {
    trial->buffers[SOURCE].bytes = array_bytes(trial, spec_of(trial));
    trial->buffers[TARGET].bytes = array_bytes(trial, output_of(trial));
    const struct pass from = pass_over(trial, spec_of(trial)),
                      to = pass_over(trial, output_of(trial));
    predict_copy(trial, &from, &to, false);
    return NO_ERROR;
}

static struct error prepare(struct trial *trial) {
    return prepare_copy(trial, spec_of(trial), output_of(trial), CONTENT_BITS);
}

static struct error check(struct trial *trial) {
    return (fades(trial->series) ? check_faded
                                 : check_as_floats)(records_in(trial, TARGET, output_of(trial)));
}

const struct experiment pixels_experiment = {
    .name = "pixels",
    .question = "Interleaved or planar pixels?",
    VARIANTS(variants),
    SERIES(series),
    .plan = plan,
    .prepare = prepare,
    .check = check,
};
