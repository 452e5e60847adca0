#include "bench/update.h"

enum { SPLIT_PLAIN = SEVEN_VARIANTS, SPLIT_TUNED };

static const struct variant variants[] = {
    VARIANT(AOS_PLAIN, .run = update_plainly),
    VARIANT(SOA_PLAIN, .run = update_plainly),
    VARIANT(AOS_TUNED, .run = update_by_library),
    VARIANT(SOA_TUNED, .run = update_tuned),
    VARIANT(AOSOA_PLAIN, .run = update_plainly),
    VARIANT(AOSOA_TUNED, .run = update_tuned),
    VARIANT(AOS_PADDED_PLAIN, .run = update_plainly),
    [SPLIT_PLAIN] = {.name = "split-plain",
                     .layout = LAYOUT_SPLIT,
                     .tuning = PLAIN,
                     .baselines = {AGAINST(AOS_PLAIN, BY_LAYOUT)},
                     .run = update_plainly},
    [SPLIT_TUNED] = {.name = "split-tuned",
                     .layout = LAYOUT_SPLIT,
                     .tuning = TUNED,
                     .baselines = {AGAINST(SPLIT_PLAIN, BY_ACCESS), AGAINST(AOS_TUNED, BY_LAYOUT)},
                     .run = update_by_library},
};

#define USING(fields) IN_ORDER, .record_bytes = 64, .touched_bytes = (fields)*WORD_BYTES, .last = 26

static const struct series series[] = {
    {USING(1), .first = 26},
    {USING(2), .first = 26},
    {USING(4), .first = 10, .headline = "updates a quarter of a 64-byte struct"},
    {USING(8), .first = 26},
    {USING(16), .first = 26},
};

const struct experiment fields_experiment = {
    .name = "fields",
    .question = "How does the share of fields that a kernel uses change the faster layout?",
    VARIANTS(variants),
    SERIES(series),
    UPDATE_STEPS(fields_plain),
};
