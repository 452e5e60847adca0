#include "bench/functions.h"

enum { STRIDED, COALESCED, STRUCTS, COLUMNS, ONE_CHAIN, FOUR_CHAINS };

static bool reads_words(const struct series *series) {
    return starts_with(series->workload, "words");
}

static bool reads_records(const struct series *series) {
    return starts_with(series->workload, "structs");
}

static bool chases(const struct series *series) {
    return starts_with(series->workload, "latency");
}

static const struct variant variants[] = {
    FUNCTION(STRIDED, "strided-plain", "stride 16", cache_strided, .layout = LAYOUT_SOA,
             .applies = reads_words),
    FUNCTION(COALESCED, "coalesced-plain", "coalesced", cache_coalesced, .layout = LAYOUT_SOA,
             .baselines = {ANSWER_AGAINST(STRIDED, BY_PATTERN)}, .applies = reads_words),
    FUNCTION(STRUCTS, "aos-plain", NULL, cache_structs, .layout = LAYOUT_AOS,
             .applies = reads_records),
    FUNCTION(COLUMNS, "soa-plain", NULL, cache_columns, .layout = LAYOUT_SOA,
             .baselines = {ANSWER_AGAINST(STRUCTS, BY_LAYOUT)}, .applies = reads_records),
    FUNCTION(ONE_CHAIN, "one-chain-plain", "one load at a time", cache_one_chain,
             .layout = LAYOUT_SOA, .applies = chases),
    FUNCTION(FOUR_CHAINS, "four-chains-plain", "four loads at a time", cache_four_chains,
             .layout = LAYOUT_SOA, .baselines = {ANSWER_AGAINST(ONE_CHAIN, BY_ACCESS)},
             .applies = chases),
};

#define SET(name, kib, power, words)                                                               \
    {                                                                                              \
        STEP(name, "working set (KiB)", kib), RECORDS_AT(WORD_BYTES, power),                       \
            .is_warm = true, .has_fixed_sizes = true, .headline = (words)                          \
    }

/* Every GPU's L1 holds 16 KiB, and its L2 1 MiB. No L2 holds 512 MiB. */
#define EVERY_SET(name, power, in_l1, in_l2)                                                       \
    SET(name, 16, power, in_l1), SET(name, 64, power, NULL), SET(name, 256, power, NULL),          \
        SET(name, 1024, power, in_l2), SET(name, 4096, power, NULL),                               \
        SET(name, 16384, power, NULL), SET(name, 32768, power, NULL),                              \
        SET(name, 65536, power, NULL), SET(name, 131072, power, NULL),                             \
        SET(name, 524288, power, NULL)

static const struct series series[] = {
    EVERY_SET("structs-kib", 28, "reads 64-byte structs that are in L1",
              "reads 64-byte structs that are in L2"),
    EVERY_SET("words-kib", 28, NULL, "reads words that are in L2"),
    EVERY_SET("latency-kib", 13, NULL, "follows links that are in L2"),
};

const struct experiment cache_experiment = {
    .name = "cache",
    .kind = KIND_IS_CACHED,
    .question = "Does layout matter when the data is in L1 or L2?",
    VARIANTS(variants),
    SERIES(series),
    .plan = plan_elsewhere,
    FUNCTION_STEPS,
};
