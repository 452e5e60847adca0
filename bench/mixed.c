#include "bench/functions.h"

enum { DECLARED, SORTED, TOGETHER, COLUMNS };

static const struct variant variants[] = {
    FUNCTION(DECLARED, "declared-plain", "as declared", mixed_as_declared, .layout = LAYOUT_AOS),
    FUNCTION(SORTED, "sorted-plain", "sorted by alignment", mixed_by_alignment,
             .layout = LAYOUT_AOS, .baselines = {ANSWER_AGAINST(DECLARED, BY_ALIGNMENT)}),
    FUNCTION(TOGETHER, "together-plain", "used members together", mixed_used_together,
             .layout = LAYOUT_AOS, .baselines = {ANSWER_AGAINST(SORTED, BY_PLACEMENT)}),
    FUNCTION(COLUMNS, "soa-plain", "as columns", mixed_as_columns, .layout = LAYOUT_SOA,
             .baselines = {ANSWER_AGAINST(TOGETHER, BY_LAYOUT)}),
};

static const struct series series[] = {
    {IN_ORDER, .record_bytes = MIXED_DECLARED_BYTES, .touched_bytes = MIXED_USED_BYTES, .first = 14,
     .last = 24, .headline = "updates 4 members of mixed widths"},
};

const struct experiment mixed_experiment = {
    .name = "mixed",
    .question = "What do doubles, bytes and the order of members change?",
    VARIANTS(variants),
    SERIES(series),
    .plan = plan_in_dram,
    FUNCTION_STEPS,
};
