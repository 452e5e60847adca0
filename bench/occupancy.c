#include "bench/patterns.h"

enum { WORDS, VECTORS, STRIDED_WORDS, STRIDED_VECTORS, DEEP };

static struct skip too_many_warps(const struct series *series) {
    return occupancy_skip_reason(series->setting);
}

static const struct variant variants[] = {
    PATTERN(WORDS, "words-plain", "4 bytes per thread", PLAIN, .skip_reason = too_many_warps),
    PATTERN(VECTORS, "vectors-plain", "16 bytes per thread", PLAIN, .skip_reason = too_many_warps,
            .baselines = {ANSWER_AGAINST(WORDS, BY_PATTERN)}),
    PATTERN(STRIDED_WORDS, "strided-words-plain", "4 bytes, not coalesced", PLAIN,
            .skip_reason = too_many_warps, .baselines = {AGAINST(WORDS, BY_PATTERN)}),
    PATTERN(STRIDED_VECTORS, "strided-vectors-plain", "16 bytes, not coalesced", PLAIN,
            .skip_reason = too_many_warps, .baselines = {AGAINST(VECTORS, BY_PATTERN)}),
    PATTERN(DEEP, "tuned", "several vectors in flight", TUNED, .skip_reason = too_many_warps,
            .baselines = {AGAINST(VECTORS, BY_ACCESS)}),
};

#define WARPS(count) STEP("warps", "warps per SM", count), WORDS_AT(25)

static const struct series series[] = {
    {WARPS(2)},  {WARPS(4)},  {WARPS(8), .headline = "has 8 warps per SM"},
    {WARPS(16)}, {WARPS(32)}, {WARPS(48)},
    {WARPS(64)},
};

/* The requests are the same however few threads make them. */
static size_t strided(const void *job, size_t item, size_t k) {
    return (void)job, (void)k, item / 1024 * 1024 + item % 32 * 32 + item / 32 % 32;
}

static struct task task_of(size_t variant, const struct series *of, size_t n) {
    static struct error (*const kernels[])(const struct pattern_job *) = {
        occupy_with_words, occupy_with_vectors, occupy_with_strided_words,
        occupy_with_strided_vectors, occupy_tuned};
    const unsigned bytes = variant == WORDS || variant == STRIDED_WORDS ? WORD_BYTES : VECTOR_BYTES;
    n = round_up(n, VECTOR_BYTES / WORD_BYTES);
    struct task task = copy_task(kernels[variant], 1, n, of->setting);
    task.loads = task.stores =
        (struct accesses){variant == WORDS || variant == VECTORS ? own_element : strided, NULL,
                          n * WORD_BYTES / bytes, 1, bytes};
    return task;
}

const struct experiment occupancy_experiment = {
    .name = "occupancy",
    .question = "How many warps does it take to fill the memory?",
    PATTERN_STEPS(task_of),
};
