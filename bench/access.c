#include "bench/patterns.h"

enum { IDEAL, BYTES, OFFSET, STRIDED, ACTIVE, PERMUTED, BY_THE_LIBRARY };

/* Each series has the variant that it is named after. */
#define ONLY_IN(family)                                                                            \
    static bool is_##family(const struct series *of) {                                             \
        return starts_with(of->workload, #family);                                                 \
    }
ONLY_IN(bytes)
ONLY_IN(offset)
ONLY_IN(step)
ONLY_IN(active)
ONLY_IN(permuted)

#define VARIED(variant, family, words)                                                             \
    PATTERN(variant, #family "-plain", words, PLAIN,                                               \
            .baselines = {ANSWER_AGAINST(IDEAL, BY_PATTERN)}, .applies = is_##family)

static const struct variant variants[] = {
    PATTERN(IDEAL, "ideal-plain", "coalesced", PLAIN, .is_control = in_every_series),
    VARIED(BYTES, bytes, "narrow or wide accesses"),
    VARIED(OFFSET, offset, "misaligned"),
    VARIED(STRIDED, step, "strided"),
    VARIED(ACTIVE, active, "with idle lanes"),
    VARIED(PERMUTED, permuted, "with permuted lanes"),
    PATTERN(BY_THE_LIBRARY, "tuned", "coalesce::transform", TUNED,
            .baselines = {AGAINST(IDEAL, BY_ACCESS)}, .applies = is_bytes,
            .is_control = in_every_series),
};

#define APART(words) STEP("step", "stride (words)", words), WORDS_AT(25)
#define WIDTH(bytes) STEP("bytes", "bytes per thread", bytes), WORDS_AT(26)
#define SHIFT(bytes) STEP("offset", "start past a line (bytes)", bytes), WORDS_AT(26)
#define LANES(count) STEP("active", "active lanes per warp", count), WORDS_AT(25)

static const struct series series[] = {
    {APART(1)},
    {APART(2)},
    {APART(4)},
    {APART(8)},
    {APART(16)},
    {APART(32), .headline = "loads every 32nd word"},
    {WIDTH(1), .headline = "copies single bytes"},
    {WIDTH(2)},
    {WIDTH(4)},
    {WIDTH(8)},
    {WIDTH(16)},
    {SHIFT(0)},
    {SHIFT(4), .headline = "starts 4 bytes past a line"},
    {SHIFT(16)},
    {SHIFT(32)},
    {SHIFT(64)},
    {SHIFT(128)},
    {LANES(1)},
    {LANES(4)},
    {LANES(8), .headline = "has 8 active lanes per warp"},
    {LANES(16)},
    {LANES(32)},
    {.workload = "permuted", WORDS_AT(26), .headline = "permutes its lanes"},
};

static size_t any_element(const void *job, size_t thread, size_t k) {
    return (void)job, (void)k, thread;
}

static size_t shifted(const void *context, size_t thread, size_t k) {
    const struct pattern_job *const job = context;
    return (void)k, thread + job->setting / WORD_BYTES;
}

static size_t strided(const void *context, size_t thread, size_t k) {
    const struct pattern_job *const job = context;
    return (void)k, thread * job->setting;
}

static size_t if_active(const void *context, size_t thread, size_t k) {
    const struct pattern_job *const job = context;
    const size_t lane = thread % WARP_LANES;
    return lane < job->setting ? own_element(job, thread / WARP_LANES * job->setting + lane, k)
                               : NO_ACCESS;
}

static size_t permuted(const void *job, size_t thread, size_t k) {
    return own_element(job, thread - thread % WARP_LANES + thread * 13 % WARP_LANES, k);
}

static struct task task_of(size_t variant, const struct series *of, size_t n) {
    static struct error (*const kernels[])(const struct pattern_job *) = {
        access_ideal,  access_bytes,    access_offset,  access_step,
        access_active, access_permuted, copy_by_library};
    const size_t setting = of->setting, dram_words = DRAM_READ_BYTES / WORD_BYTES;
    n = is_bytes(of) ? round_up(n, VECTOR_BYTES / WORD_BYTES) : n;
    struct task task = copy_task(kernels[variant], 1, n, of->setting);
    if (variant == BYTES) {
        task.loads = (struct accesses){any_element, NULL, n * WORD_BYTES / setting, 1, of->setting};
    } else if (variant == OFFSET) {
        task.result.first = setting / WORD_BYTES;
        task.in_words = task.out_words = n + task.result.first;
        task.loads.element = shifted;
    } else if (variant == ACTIVE) {
        task.loads = (struct accesses){if_active, NULL, round_up(n, setting) / setting * WARP_LANES,
                                       1, WORD_BYTES};
    } else if (variant == PERMUTED) {
        task.loads = (struct accesses){permuted, NULL, round_up(n, WARP_LANES), 1, WORD_BYTES};
    }
    task.stores = task.loads;
    if (variant == STRIDED) {
        task.result.column_step = setting;
        task.in_words = n * setting;
        task.fetched_words = n * (setting < dram_words ? setting : dram_words);
        task.loads.element = strided;
    }
    return task;
}

const struct experiment access_experiment = {
    .name = "access",
    .question = "What does one warp's request cost?",
    PATTERN_STEPS(task_of),
};
