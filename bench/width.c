#include "bench/update.h"
#include "kernels/records/peers.h"

static struct error transform_structs(struct trial *trial) {
    const struct record_job job = update_job(trial);
    return thrust_update_structs(spec_of(trial), &job);
}

static struct error transform_zip(struct trial *trial) {
    const struct record_job job = update_job(trial);
    return thrust_update_zipped(spec_of(trial), &job);
}

static bool can_be_zipped(const struct series *series) {
    return series->record_bytes <= WIDEST_ZIP_BYTES;
}

static struct skip zip_skip_reason(const struct series *series) {
    return thrust_zip_skip_reason(series->record_bytes / WORD_BYTES);
}

static struct error transform_by_cub(struct trial *trial) {
    const struct record_job job = update_job(trial);
    return cub_update_structs(spec_of(trial), &job);
}

static struct skip cub_skip_reason(const struct series *series) {
    return (void)series, cub_transform_skip_reason();
}

static bool varies_tiles(const struct series *series) {
    return series->record_bytes == 64;
}

enum { AOS_THRUST = SEVEN_VARIANTS, SOA_THRUST, AOS_CUB };

#define TILES_OF(records)                                                                          \
    {                                                                                              \
        .name = "aosoa" #records "-plain", .layout = LAYOUT_AOSOA, .tile = (records),              \
        .tuning = PLAIN, .baselines = {AGAINST(AOSOA_PLAIN, BY_LAYOUT)}, .run = update_plainly,    \
        .applies = varies_tiles                                                                    \
    }

static const struct variant variants[] = {
    VARIANT(AOS_PLAIN, .run = update_plainly),
    VARIANT(SOA_PLAIN, .run = update_plainly),
    VARIANT(AOS_TUNED, .run = update_by_library),
    VARIANT(SOA_TUNED, .run = update_tuned),
    VARIANT(AOSOA_PLAIN, .run = update_plainly),
    VARIANT(AOSOA_TUNED, .run = update_tuned),
    VARIANT(AOS_PADDED_PLAIN, .run = update_plainly),
    [AOS_THRUST] = {.name = "aos-thrust",
                    .layout = LAYOUT_AOS,
                    .api = API_THRUST,
                    .tuning = LIBRARY,
                    .baselines = {AGAINST(AOS_TUNED, BY_LIBRARY)},
                    .run = transform_structs},
    [SOA_THRUST] = {.name = "soa-thrust",
                    .layout = LAYOUT_SOA,
                    .api = API_THRUST,
                    .tuning = LIBRARY,
                    .baselines = {AGAINST(AOS_THRUST, BY_LAYOUT)},
                    .run = transform_zip,
                    .applies = can_be_zipped,
                    .skip_reason = zip_skip_reason},
    [AOS_CUB] = {.name = "aos-cub",
                 .layout = LAYOUT_AOS,
                 .api = API_CUB,
                 .tuning = LIBRARY,
                 .baselines = {AGAINST(AOS_TUNED, BY_LIBRARY)},
                 .run = transform_by_cub,
                 .skip_reason = cub_skip_reason},
    TILES_OF(2),
    TILES_OF(4),
    TILES_OF(8),
    TILES_OF(16),
    TILES_OF(64),
    TILES_OF(128),
    TILES_OF(256),
};

static const struct series series[] = {
    EVERY_WIDTH(WHOLE, 25, "updates all of a 64-byte struct", IN_ORDER)};

const struct experiment width_experiment = {
    .name = "width",
    .question = "Which layout is faster when every field is used, at each width?",
    VARIANTS(variants),
    SERIES(series),
    UPDATE_STEPS(width_plain),
};
