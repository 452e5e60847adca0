#include "bench/functions.h"

enum { THREADS, WARPS, LANES, BY_THE_LIBRARY, TOKENS, HEADS };

static bool looks_up(const struct series *series) {
    return starts_with(series->workload, "row-bytes");
}

static bool attends(const struct series *series) {
    return !looks_up(series);
}

#define LOOKUP .layout = LAYOUT_AOS, .applies = looks_up
#define ATTENTION .layout = LAYOUT_AOS, .applies = attends

static const struct variant variants[] = {
    FUNCTION(THREADS, "thread-plain", "one thread per row", rows_by_threads, LOOKUP),
    FUNCTION(WARPS, "warp-plain", "one warp per row", rows_by_warps, LOOKUP,
             .baselines = {AGAINST(THREADS, BY_PATTERN)}),
    FUNCTION(LANES, "lanes-plain", "one lane per 16 bytes", rows_by_lanes, LOOKUP,
             .baselines = {ANSWER_AGAINST(THREADS, BY_PATTERN), AGAINST(WARPS, BY_PATTERN)}),
    FUNCTION(BY_THE_LIBRARY, "tuned", "coalesce::gather", rows_by_library, LOOKUP, .tuning = TUNED,
             .baselines = {AGAINST(LANES, BY_ACCESS)}),
    FUNCTION(TOKENS, "tokens-plain", "tokens outermost", rows_tokens_outermost, ATTENTION),
    FUNCTION(HEADS, "heads-plain", "heads outermost", rows_heads_outermost, ATTENTION,
             .baselines = {ANSWER_AGAINST(TOKENS, BY_PLACEMENT)}),
};

#define TABLE .order = ORDER_RANDOM, RECORDS_AT(VECTOR_BYTES, 25)
#define ROW(bytes) STEP("row-bytes", "size of a row (bytes)", bytes), TABLE
#define HEAD(bytes) STEP("head-bytes", "size of one token's head (bytes)", bytes), TABLE

static const struct series series[] = {
    {ROW(64)},
    {ROW(128)},
    {ROW(256), .headline = "looks up rows of 256 bytes"},
    {ROW(512)},
    {ROW(1024)},
    {ROW(8192)},
    {HEAD(32)},
    {HEAD(64)},
    {HEAD(128)},
    {HEAD(256), .headline = "reads a paged KV cache"},
};

const struct experiment rows_experiment = {
    .name = "rows",
    .question = "How should threads read rows of a table?",
    VARIANTS(variants),
    SERIES(series),
    .max_n = INT32_MAX,
    .plan = plan_in_dram,
    FUNCTION_STEPS,
};
