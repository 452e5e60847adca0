#include "bench/patterns.h"

enum { THREADS, COLUMN_MAJOR, WARPS, CUB, TUNED_SUM };

static const struct variant variants[] = {
    PATTERN(THREADS, "thread-plain", "one thread per row", PLAIN, .api = API_CUDA),
    PATTERN(COLUMN_MAJOR, "column-major-plain", "one thread per row, column-major", PLAIN,
            .baselines = {AGAINST(THREADS, BY_PLACEMENT)}),
    PATTERN(WARPS, "warp-plain", "one warp per row", PLAIN,
            .baselines = {ANSWER_AGAINST(THREADS, BY_PATTERN)}),
    PATTERN(CUB, "cub", "CUB's segmented reduce", LIBRARY, .api = API_CUB,
            .baselines = {AGAINST(WARPS, BY_LIBRARY)}, .plan = run_pattern),
    PATTERN(TUNED_SUM, "tuned", "as many lanes as the row fills", TUNED,
            .baselines = {AGAINST(WARPS, BY_ACCESS)}),
};

#define LENGTH(words) STEP("length", "length of a row (words)", words), WORDS_AT(27)

static const struct series series[] = {
    {LENGTH(8)},    {LENGTH(32)},   {LENGTH(128), .headline = "sums rows of 128 words"},
    {LENGTH(1024)}, {LENGTH(4096)},
};

static size_t own_row(const void *context, size_t thread, size_t k) {
    const struct pattern_job *const job = context;
    return thread * job->columns + k;
}

static size_t in_columns(const void *context, size_t thread, size_t k) {
    const struct pattern_job *const job = context;
    return k * job->rows + thread;
}

static size_t shared_row(const void *context, size_t thread, size_t k) {
    const struct pattern_job *const job = context;
    const size_t column = k * WARP_LANES + thread % WARP_LANES;
    return column < job->columns ? thread / WARP_LANES * job->columns + column : NO_ACCESS;
}

static size_t first_lane(const void *job, size_t thread, size_t k) {
    return (void)job, (void)k, thread % WARP_LANES ? NO_ACCESS : thread / WARP_LANES;
}

static struct task task_of(size_t variant, const struct series *of, size_t n) {
    static struct error (*const kernels[])(const struct pattern_job *) = {
        sum_by_threads, sum_column_major, sum_by_warps, sum_by_cub, sum_tuned};
    const size_t length = of->setting < n ? of->setting : n, rows = n / length;
    struct task task = copy_task(kernels[variant], rows, length, of->setting);
    task.out_words = task.stores.threads = rows;
    task.result = (struct pattern){
        PATTERN_ROW_SUM, rows, 1, 1, .row_step = length, .column_step = 1, .length = length};
    task.loads = (struct accesses){variant == THREADS ? own_row : in_columns, NULL, rows, length,
                                   WORD_BYTES};
    if (variant == COLUMN_MAJOR)
        task.result.row_step = 1, task.result.column_step = rows;
    if (variant == WARPS) {
        task.loads = (struct accesses){shared_row, NULL, rows * WARP_LANES,
                                       round_up(length, WARP_LANES) / WARP_LANES, WORD_BYTES};
        task.stores = (struct accesses){first_lane, NULL, rows * WARP_LANES, 1, WORD_BYTES};
    }
    return task;
}

const struct experiment row_sum_experiment = {
    .name = "row-sum",
    .question = "How should I sum each row?",
    PATTERN_STEPS(task_of),
};
