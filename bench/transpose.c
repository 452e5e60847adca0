#include "bench/patterns.h"

enum { LOADS, STORES, TILE, PADDED, BY_THE_LIBRARY };

static const struct variant variants[] = {
    PATTERN(LOADS, "loads-plain", "loading in order", PLAIN, .api = API_CUDA),
    PATTERN(STORES, "stores-plain", "storing in order", PLAIN,
            .baselines = {ANSWER_AGAINST(LOADS, BY_PATTERN)}),
    PATTERN(TILE, "tile-plain", "a shared tile", PLAIN, .baselines = {AGAINST(STORES, BY_ACCESS)}),
    PATTERN(PADDED, "padded-plain", "a padded tile", PLAIN,
            .baselines = {AGAINST(TILE, BY_ALIGNMENT)}),
    PATTERN(BY_THE_LIBRARY, "tuned", "coalesce::transpose", TUNED,
            .baselines = {ANSWER_AGAINST(STORES, BY_ACCESS), AGAINST(PADDED, BY_ACCESS)}),
};

#define COLUMNS(count) STEP("columns", "columns of the input", count), WORDS_AT(26)

static const struct series series[] = {
    {.workload = "square", WORDS_AT(26), .headline = "transposes a square"},
    {COLUMNS(3), .headline = "transposes 3 columns"},
    {COLUMNS(16)},
    {COLUMNS(64)},
    {COLUMNS(1000)},
};

static size_t its_target(const void *context, size_t thread, size_t k) {
    const struct pattern_job *const job = context;
    return (void)k, thread % job->columns * job->rows + thread / job->columns;
}

static size_t its_source(const void *context, size_t thread, size_t k) {
    const struct pattern_job *const job = context;
    return (void)k, thread % job->rows * job->columns + thread / job->rows;
}

/* Thread x of a tile's row y, in the input or in the output. */
static size_t in_tile(const struct pattern_job *job, size_t thread, size_t k, bool of_input) {
    const size_t block = thread / BLOCK_THREADS, down = round_up(job->rows, TILE_SIDE) / TILE_SIDE;
    const size_t x = thread % TILE_SIDE,
                 y = thread / TILE_SIDE % TILE_THREAD_ROWS + k * TILE_THREAD_ROWS;
    const size_t row = block % down * TILE_SIDE + (of_input ? y : x),
                 column = block / down * TILE_SIDE + (of_input ? x : y);
    if (row >= job->rows || column >= job->columns)
        return NO_ACCESS;
    return of_input ? row * job->columns + column : column * job->rows + row;
}

static size_t tile_source(const void *job, size_t thread, size_t k) {
    return in_tile(job, thread, k, true);
}

static size_t tile_target(const void *job, size_t thread, size_t k) {
    return in_tile(job, thread, k, false);
}

static struct task task_of(size_t variant, const struct series *of, size_t n) {
    static struct error (*const kernels[])(const struct pattern_job *) = {
        transpose_loading_in_order, transpose_storing_in_order, transpose_by_tiles,
        transpose_by_padded_tiles, transpose_by_library};
    const size_t width = !of->setting      ? side_of(n)
                         : of->setting < n ? of->setting
                                           : n,
                 rows = n / width;
    const size_t per_thread = TILE_SIDE / TILE_THREAD_ROWS;
    struct task task = copy_task(kernels[variant], rows, width, 0);
    task.result =
        (struct pattern){PATTERN_COPY, width, rows, rows, .row_step = 1, .column_step = width};
    if (variant == LOADS) {
        task.stores.element = its_target;
    } else if (variant == STORES) {
        task.loads.element = its_source;
    } else {
        task.stores = task.loads = (struct accesses){
            tile_source, NULL, round_up(rows, TILE_SIDE) * round_up(width, TILE_SIDE) / per_thread,
            per_thread, WORD_BYTES};
        task.stores.element = tile_target;
    }
    return task;
}

const struct experiment transpose_experiment = {
    .name = "transpose",
    .question = "What does changing the axis order cost?",
    PATTERN_STEPS(task_of),
};
