#include "bench/patterns.h"

enum { STRIDED, BROADCAST, PADDED, SWIZZLED };

static bool reads_words(const struct series *of) {
    return of->record_bytes == WORD_BYTES;
}

static const struct variant variants[] = {
    PATTERN(STRIDED, "strided-plain", "strided", PLAIN, .api = API_CUDA),
    PATTERN(BROADCAST, "broadcast-plain", "a broadcast", PLAIN, .applies = reads_words,
            .baselines = {AGAINST(STRIDED, BY_PATTERN)}, .is_control = in_every_series),
    PATTERN(PADDED, "padded", "padded to an odd stride", TUNED,
            .baselines = {ANSWER_AGAINST(STRIDED, BY_PATTERN)}, .is_control = in_every_series),
    PATTERN(SWIZZLED, "swizzled", "swizzled", TUNED, .baselines = {AGAINST(STRIDED, BY_PLACEMENT)},
            .is_control = in_every_series),
};

#define APART(words) STEP("step", "stride in shared memory (words)", words), WORDS_AT(21)
#define WIDE(name, bytes, elements)                                                                \
    STEP(name, "stride in shared memory (elements)", elements),                                    \
        .record_bytes = (bytes), .touched_bytes = (bytes), .first = 21, .last = 21

static const struct series series[] = {
    {APART(1)},
    {APART(2)},
    {APART(3)},
    {APART(4)},
    {APART(8)},
    {APART(16)},
    {APART(32), .headline = "has a 32-way bank conflict"},
    {APART(33)},
    {WIDE("step-of-8-bytes", 8, 1)},
    {WIDE("step-of-8-bytes", 8, 2)},
    {WIDE("step-of-8-bytes", 8, 4)},
    {WIDE("step-of-8-bytes", 8, 8)},
    {WIDE("step-of-8-bytes", 8, 16)},
    {WIDE("step-of-16-bytes", 16, 1)},
    {WIDE("step-of-16-bytes", 16, 2)},
    {WIDE("step-of-16-bytes", 16, 4)},
    {WIDE("step-of-16-bytes", 16, 8), .headline = "has an 8-way conflict of 16-byte loads"},
};

static size_t in_table(const void *context, size_t thread, size_t k) {
    const struct pattern_job *const job = context;
    return thread % WARP_LANES * job->pitch + k;
}

static struct task task_of(size_t variant, const struct series *of, size_t n) {
    const unsigned bytes = of->record_bytes;
    const unsigned words = bytes / WORD_BYTES;
    struct task task =
        copy_task(variant == SWIZZLED ? read_swizzled_banks : read_banks, 1, n, bytes);
    task.job.pitch = variant == BROADCAST ? 0 : of->setting | (variant == PADDED);
    task.result = (struct pattern){
        PATTERN_TABLE_SUM, 1, n, n, .column_step = task.job.pitch * words, .length = TABLE_READS};
    task.in_words = 0;
    task.fetched_words = 0;
    task.read_words = n * TABLE_READS;
    task.loads = (struct accesses){in_table, NULL, n, TABLE_READS / words, bytes};
    return task;
}

const struct experiment banks_experiment = {
    .name = "banks",
    .kind = KIND_IS_CACHED,
    .question = "What do bank conflicts cost?",
    PATTERN_STEPS(task_of),
};
