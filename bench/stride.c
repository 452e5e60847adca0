#include "bench/update.h"

static const struct variant variants[] = {
    {"aos-thrust", "aos", 1, "thrust", "library", "aos-plain:library", 0, THRUST},
    {"soa-thrust", "soa", 1, "thrust", "library", "aos-thrust:layout", 0, THRUST},
    RECORD_VARIANTS,
};

#define ONE_FIELD(bytes) WORD_BYTES

static const struct series series[] = {
    WIDTH_SERIES("sequential", ONE_FIELD, 26), {"sequential", 64, 4, 4, 26, 26},
    {"sequential", 64, 4, 16, 26, 26},         {"sequential", 64, 4, 32, 26, 26},
    {"sequential", 64, 4, 64, 26, 26},
};

static bool applies(const struct trial *trial) {
    const bool is_padded = sweep_of(trial).kind == SWEEP_AOS_PADDED;
    if (trial->series->offset_bytes > 0) /* these two rely on an aligned start */
        return !is_padded && trial->variant->method != TUNED;
    /* For one field, alignas(16) matters only where it pads. */
    return !is_padded || trial->series->record_bytes % VECTOR_BYTES != 0;
}

const struct experiment stride_experiment = {
    .name = "stride",
    .question = "What does it cost to update one field as the record around it grows?",
    VARIANTS(variants),
    SERIES(series),
    .applies = applies,
    UPDATE_HOOKS,
};
