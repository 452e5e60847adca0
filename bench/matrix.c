#include "bench/patterns.h"

enum { ALONG, DOWN, PITCHED, TILE, TUNED_MATRIX };
enum { COMMON_BLOCK_WIDTH = 32, PITCH_WORDS = 128 /* as from cudaMallocPitch */ };

static bool has_odd_rows(const struct series *of) {
    return same(of->workload, "odd-rows");
}

static bool has_five_points(const struct series *of) {
    return same(of->workload, "five-point");
}

/* The tuned kernel has blocks of its own. */
static bool varies_the_block(const struct series *series) {
    return series->is_a_step;
}

static const struct variant variants[] = {
    PATTERN(ALONG, "along-plain", "x along a row", PLAIN,
            .baselines = {ANSWER_AGAINST(DOWN, BY_PATTERN)}),
    PATTERN(DOWN, "down-plain", "x down a column", PLAIN, .api = API_CUDA),
    PATTERN(PITCHED, "pitched-plain", "along pitched rows", PLAIN,
            .baselines = {AGAINST(ALONG, BY_ALIGNMENT)}, .applies = has_odd_rows),
    PATTERN(TILE, "tile-plain", "a shared tile", PLAIN, .baselines = {AGAINST(ALONG, BY_ACCESS)},
            .applies = has_five_points),
    PATTERN(TUNED_MATRIX, "tuned", "tuned", TUNED, .is_control = varies_the_block,
            .baselines = {AGAINST(ALONG, BY_ACCESS)}),
};

#define WIDTH(threads)                                                                             \
    STEP("block-width", "threads along x in a block of 256", threads), WORDS_AT(26)

static const struct series series[] = {
    {WIDTH(4)},
    {WIDTH(8)},
    {WIDTH(16)},
    {WIDTH(32), .headline = "copies a matrix in blocks of 32 by 8"},
    {WIDTH(256)},
    {.workload = "odd-rows",
     .setting = COMMON_BLOCK_WIDTH,
     WORDS_AT(26),
     .headline = "copies rows of an odd length"},
    {.workload = "five-point",
     .setting = COMMON_BLOCK_WIDTH,
     WORDS_AT(26),
     .headline = "adds up five points"},
};

struct spot {
    ptrdiff_t x, y;
};

/* The matrix is a square, so the grid is the same whichever way x runs. */
static struct spot spot_of(const struct pattern_job *job, size_t thread) {
    const size_t width = job->setting, across = round_up(job->columns, width) / width;
    const size_t block = thread / BLOCK_THREADS, rank = thread % BLOCK_THREADS;
    return (struct spot){(ptrdiff_t)(block % across * width + rank % width),
                         (ptrdiff_t)(block / across * (BLOCK_THREADS / width) + rank / width)};
}

static size_t nearest(ptrdiff_t place, size_t count) {
    return place < 0 ? 0 : (size_t)place < count ? (size_t)place : count - 1;
}

/* The element itself, and then its four neighbours. */
static size_t around(const struct pattern_job *job, ptrdiff_t row, ptrdiff_t column, size_t k) {
    if ((size_t)row >= job->rows || (size_t)column >= job->columns)
        return NO_ACCESS;
    return nearest(row - (k == 1) + (k == 2), job->rows) * job->pitch +
           nearest(column - (k == 3) + (k == 4), job->columns);
}

static size_t along(const void *job, size_t thread, size_t k) {
    return around(job, spot_of(job, thread).y, spot_of(job, thread).x, k);
}

static size_t down(const void *job, size_t thread, size_t k) {
    return around(job, spot_of(job, thread).x, spot_of(job, thread).y, k);
}

static size_t with_halo(const void *context, size_t thread, size_t k) {
    const struct pattern_job *const job = context;
    const struct spot corner = spot_of(job, thread - thread % BLOCK_THREADS);
    const ptrdiff_t item = (ptrdiff_t)(thread % BLOCK_THREADS + k * BLOCK_THREADS), wide = 34,
                    high = 10;
    return item < wide * high ? nearest(corner.y + item / wide - 1, job->rows) * job->pitch +
                                    nearest(corner.x + item % wide - 1, job->columns)
                              : NO_ACCESS;
}

static struct task task_of(size_t variant, const struct series *of, size_t n) {
    static struct error (*const kernels[])(const struct pattern_job *) = {
        matrix_along, matrix_down, matrix_along, NULL, copy_by_library};
    static struct error (*const stencils[])(const struct pattern_job *) = {
        five_point_along, five_point_down, NULL, five_point_by_tiles, five_point_tuned};
    const size_t side = has_odd_rows(of) ? (side_of(n) - 1) | 1 : side_of(n);
    struct task task =
        copy_task((has_five_points(of) ? stencils : kernels)[variant], side, side, of->setting);
    if (variant == PITCHED) {
        task.job.pitch = task.result.pitch = task.result.row_step = round_up(side, PITCH_WORDS);
        task.in_words = task.out_words = side * task.job.pitch;
    }
    task.stores.element = variant == DOWN ? down : along;
    task.stores.threads = round_up(side, of->setting) * round_up(side, BLOCK_THREADS / of->setting);
    task.loads = task.stores;
    if (has_five_points(of)) {
        task.result.kind = PATTERN_FIVE_POINT;
        task.loads.element = variant == TILE ? with_halo : task.stores.element;
        task.loads.per_thread = variant == TILE ? 2 : 5;
    }
    return task;
}

const struct experiment matrix_experiment = {
    .name = "matrix",
    .question = "Which index should threadIdx.x run along?",
    PATTERN_STEPS(task_of),
};
