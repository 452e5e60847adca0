#include "bench/update.h"
#include "kernels/records/peers.h"

static struct error transform_field(struct trial *trial) {
    const struct record_job job = update_job(trial);
    return thrust_update_field(spec_of(trial), &job);
}

static bool starts_aligned(const struct series *series) {
    return series->offset_bytes == 0;
}

/* For one field, alignas(16) matters only where it pads. */
static bool gets_padding(const struct series *series) {
    return series->record_bytes % VECTOR_BYTES != 0;
}

enum { AOS_THRUST = SEVEN_VARIANTS, SOA_THRUST };

static const struct variant variants[] = {
    VARIANT(AOS_PLAIN, .run = update_plainly),
    VARIANT(SOA_PLAIN, .run = update_plainly),
    VARIANT(AOS_TUNED, .run = update_by_library, .applies = starts_aligned),
    VARIANT(SOA_TUNED, .run = update_tuned, .applies = starts_aligned),
    VARIANT(AOSOA_PLAIN, .run = update_plainly),
    VARIANT(AOSOA_TUNED, .run = update_tuned, .applies = starts_aligned),
    VARIANT(AOS_PADDED_PLAIN, .run = update_plainly, .applies = gets_padding),
    [AOS_THRUST] = {.name = "aos-thrust",
                    .layout = LAYOUT_AOS,
                    .api = API_THRUST,
                    .tuning = LIBRARY,
                    .baselines = {AGAINST(AOS_PLAIN, BY_LIBRARY)},
                    .run = transform_field},
    [SOA_THRUST] = {.name = "soa-thrust",
                    .layout = LAYOUT_SOA,
                    .api = API_THRUST,
                    .tuning = LIBRARY,
                    .baselines = {AGAINST(AOS_THRUST, BY_LAYOUT)},
                    .run = transform_field},
};

#define SHIFTED_BY(bytes) AT_WIDTH(64, ONE_FIELD, 26, 26, IN_ORDER, .offset_bytes = (bytes))

static const struct series series[] = {
    EVERY_WIDTH(ONE_FIELD, 26, "updates one field of a 64-byte struct", IN_ORDER),
    SHIFTED_BY(4),
    SHIFTED_BY(16),
    SHIFTED_BY(32),
    SHIFTED_BY(64),
};

const struct experiment stride_experiment = {
    .name = "stride",
    .question = "What does it cost to update one field as the record around it grows?",
    VARIANTS(variants),
    SERIES(series),
    UPDATE_STEPS(stride_plain),
};
