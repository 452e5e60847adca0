#include "bench/functions.h"

enum { READS, COALESCED_READS, UPLOAD, WRITES, COALESCED_WRITES, DOWNLOAD };

static bool reads(const struct series *series) {
    return starts_with(series->workload, "read");
}

static bool writes(const struct series *series) {
    return !reads(series);
}

/* These time the link, so they have no say in which GPU is faster. */
#define OVER_THE_LINK(direction) .layout = LAYOUT_SOA, .waits = true, .applies = (direction)
#define CONTROL(direction) OVER_THE_LINK(direction), .is_control = in_every_series

static const struct variant variants[] = {
    FUNCTION(READS, "strided-reads-plain", "strided reads", host_reads_strided,
             OVER_THE_LINK(reads)),
    FUNCTION(COALESCED_READS, "coalesced-reads-plain", "coalesced reads", host_reads_coalesced,
             CONTROL(reads), .baselines = {ANSWER_AGAINST(READS, BY_PATTERN)}),
    FUNCTION(UPLOAD, "upload", "a copy to the device", host_copies_to_the_device, CONTROL(reads),
             .tuning = LIBRARY, .baselines = {AGAINST(COALESCED_READS, BY_LIBRARY)}),
    FUNCTION(WRITES, "strided-writes-plain", "strided writes", host_writes_strided,
             OVER_THE_LINK(writes)),
    FUNCTION(COALESCED_WRITES, "coalesced-writes-plain", "coalesced writes", host_writes_coalesced,
             CONTROL(writes), .baselines = {ANSWER_AGAINST(WRITES, BY_PATTERN)}),
    FUNCTION(DOWNLOAD, "download", "a copy to the host", host_copies_to_the_host, CONTROL(writes),
             .tuning = LIBRARY, .baselines = {AGAINST(COALESCED_WRITES, BY_LIBRARY)}),
};

#define STRIDE(name, words)                                                                        \
    STEP(name, "stride (words)", words), RECORDS_AT(WORD_BYTES, 21), .has_fixed_sizes = true
#define EVERY_STRIDE(name, words)                                                                  \
    {STRIDE(name, 1)}, {STRIDE(name, 2), .headline = (words)}, {STRIDE(name, 4)},                  \
        {STRIDE(name, 8)}, {                                                                       \
        STRIDE(name, 16)                                                                           \
    }

static const struct series series[] = {
    EVERY_STRIDE("read-stride", "reads host memory at stride 2"),
    EVERY_STRIDE("write-stride", "writes host memory at stride 2"),
};

const struct experiment host_experiment = {
    .name = "host",
    .kind = KIND_IS_LINK,
    .question = "What does an uncoalesced access cost in mapped host memory?",
    VARIANTS(variants),
    SERIES(series),
    .max_n = 1 << 24, /* It pins 64 bytes for each. */
    .plan = plan_elsewhere,
    FUNCTION_STEPS,
};
