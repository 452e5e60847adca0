#include "bench/patterns.h"

enum { BLOCKED, STRIPED, GRID_STRIDE, CUB, BY_THE_LIBRARY };

static bool fits_shared_memory(const struct series *of) {
    return of->setting <= MOST_CUB_ITEMS;
}

static const struct variant variants[] = {
    PATTERN(BLOCKED, "blocked-plain", "a contiguous chunk per thread", PLAIN, .api = API_CUDA),
    PATTERN(STRIPED, "striped-plain", "interleaving", PLAIN,
            .baselines = {ANSWER_AGAINST(BLOCKED, BY_PATTERN)}),
    PATTERN(GRID_STRIDE, "grid-stride-plain", "a grid-stride loop", PLAIN,
            .baselines = {AGAINST(STRIPED, BY_PATTERN)}),
    PATTERN(CUB, "cub", "CUB's transposing block load", LIBRARY, .api = API_CUB,
            .baselines = {AGAINST(BLOCKED, BY_LIBRARY)}, .applies = fits_shared_memory),
    PATTERN(BY_THE_LIBRARY, "tuned", "coalesce::transform", TUNED, .is_control = in_every_series,
            .baselines = {AGAINST(STRIPED, BY_ACCESS)}),
};

#define ITEMS(count) STEP("items", "words per thread", count), WORDS_AT(26)

static const struct series series[] = {
    {ITEMS(1)},
    {ITEMS(2)},
    {ITEMS(4)},
    {ITEMS(8)},
    {ITEMS(32), .headline = "copies 32 words per thread"},
    {ITEMS(256)},
};

static size_t threads_of(const struct pattern_job *job) {
    return round_up(round_up(job->columns, job->setting) / job->setting, BLOCK_THREADS);
}

static size_t blocked(const void *context, size_t thread, size_t k) {
    const struct pattern_job *const job = context;
    return own_element(job, thread * job->setting + k, 0);
}

static size_t striped(const void *context, size_t thread, size_t k) {
    const struct pattern_job *const job = context;
    return own_element(
        job, (thread / BLOCK_THREADS * job->setting + k) * BLOCK_THREADS + thread % BLOCK_THREADS,
        0);
}

static size_t grid_stride(const void *job, size_t thread, size_t k) {
    return own_element(job, k * threads_of(job) + thread, 0);
}

static struct task task_of(size_t variant, const struct series *of, size_t n) {
    static struct error (*const kernels[])(const struct pattern_job *) = {
        chunk_blocked, chunk_striped, chunk_grid_stride, chunk_by_cub, copy_by_library};
    struct task task = copy_task(kernels[variant], 1, n, of->setting);
    task.loads = task.stores =
        (struct accesses){variant == BLOCKED   ? blocked
                          : variant == STRIPED ? striped
                                               : grid_stride,
                          NULL, threads_of(&task.job), of->setting, WORD_BYTES};
    return task;
}

const struct experiment chunk_experiment = {
    .name = "chunk",
    .question = "A contiguous chunk per thread, or interleaved?",
    PATTERN_STEPS(task_of),
};
