// Copies a row-major matrix, or adds up the five points around each element.
#include "kernels/patterns.h"
#include "kernels/status.cuh"

namespace {

struct Matrix {
    unsigned rows, columns;
    size_t pitch;
};

// threadIdx.x runs along a row: a warp of a block 32 wide touches 4 sectors.
__global__ void copy_along_plain(const unsigned *__restrict__ in, unsigned *__restrict__ out,
                                 Matrix m) {
    const unsigned column = blockIdx.x * blockDim.x + threadIdx.x,
                   row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < m.rows && column < m.columns)
        out[row * m.pitch + column] = in[row * m.pitch + column];
}

// It runs down a column: the same warp touches 32.
__global__ void copy_down_plain(const unsigned *__restrict__ in, unsigned *__restrict__ out,
                                Matrix m) {
    const unsigned row = blockIdx.x * blockDim.x + threadIdx.x,
                   column = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < m.rows && column < m.columns)
        out[row * m.pitch + column] = in[row * m.pitch + column];
}

// The nearest element that exists.
__device__ unsigned clamped(const unsigned *__restrict__ in, Matrix m, int row, int column) {
    return in[min(max(row, 0), static_cast<int>(m.rows) - 1) * m.pitch +
              min(max(column, 0), static_cast<int>(m.columns) - 1)];
}

// L1 serves most of the neighbours, as other threads of the block load them too.
template <bool Along>
__global__ void five_point_plain(const unsigned *__restrict__ in, unsigned *__restrict__ out,
                                 Matrix m) {
    const int x = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x),
              y = static_cast<int>(blockIdx.y * blockDim.y + threadIdx.y);
    const int row = Along ? y : x, column = Along ? x : y;
    if (row < static_cast<int>(m.rows) && column < static_cast<int>(m.columns))
        out[row * m.pitch + column] =
            clamped(in, m, row, column) + clamped(in, m, row - 1, column) +
            clamped(in, m, row + 1, column) + clamped(in, m, row, column - 1) +
            clamped(in, m, row, column + 1);
}

// The textbook's cure: a block of 32 by 8 loads its elements and their halo into shared memory.
__global__ void five_point_tile_plain(const unsigned *__restrict__ in, unsigned *__restrict__ out,
                                      Matrix m) {
    __shared__ unsigned tile[8 + 2][32 + 2];
    const int first_row = static_cast<int>(blockIdx.y * 8),
              first_column = static_cast<int>(blockIdx.x * 32);
    for (int k = static_cast<int>(threadIdx.y * 32 + threadIdx.x); k < 10 * 34; k += 256)
        tile[k / 34][k % 34] = clamped(in, m, first_row + k / 34 - 1, first_column + k % 34 - 1);
    __syncthreads();
    const unsigned x = threadIdx.x + 1, y = threadIdx.y + 1, row = first_row + threadIdx.y,
                   column = first_column + threadIdx.x;
    if (row < m.rows && column < m.columns)
        out[row * m.pitch + column] =
            tile[y][x] + tile[y - 1][x] + tile[y + 1][x] + tile[y][x - 1] + tile[y][x + 1];
}

// What limits all of those is one word in flight per thread. Here a thread loads a strip that is
// `Width` words wide before it stores any of it, and so has most neighbours in registers.
template <int Width>
__global__ void five_point_by_strips(const unsigned *__restrict__ in, unsigned *__restrict__ out,
                                     Matrix m) {
    struct alignas(Width * sizeof(unsigned)) Words {
        unsigned at[Width];
    };
    constexpr int strip = MATRIX_STRIP_ROWS;
    const int column = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x) * Width;
    const int first = static_cast<int>(blockIdx.y * strip);
    const int last_row = static_cast<int>(m.rows) - 1;
    if (column >= static_cast<int>(m.columns))
        return;
    Words own[strip + 2];
    unsigned left[strip];
    unsigned right[strip];
#pragma unroll
    for (int k = 0; k < strip + 2; k++)
        own[k] = *reinterpret_cast<const Words *>(
            &in[min(max(first + k - 1, 0), last_row) * m.pitch + column]);
#pragma unroll
    for (int k = 0; k < strip; k++) {
        left[k] = clamped(in, m, first + k, column - 1);
        right[k] = clamped(in, m, first + k, column + Width);
    }
#pragma unroll
    for (int k = 0; k < strip; k++) {
        const Words row = own[k + 1];
        Words sums;
#pragma unroll
        for (int w = 0; w < Width; w++)
            sums.at[w] = own[k].at[w] + own[k + 2].at[w] + row.at[w] +
                         (w > 0 ? row.at[w - 1] : left[k]) +
                         (w + 1 < Width ? row.at[w + 1] : right[k]);
        if (first + k <= last_row)
            *reinterpret_cast<Words *>(&out[(first + k) * m.pitch + column]) = sums;
    }
}

using Kernel = void(const unsigned *, unsigned *, Matrix);

error run(Kernel *kernel, const pattern_job *job, dim3 grid, dim3 block) {
    kernel<<<grid, block>>>(
        job->in, job->out,
        {static_cast<unsigned>(job->rows), static_cast<unsigned>(job->columns), job->pitch});
    return launch_problem();
}

error run_blocks(Kernel *kernel, const pattern_job *job, size_t along_x, size_t along_y) {
    const dim3 block = {job->setting, BLOCK_THREADS / job->setting};
    return run(kernel, job, {blocks_for(along_x, block.x), blocks_for(along_y, block.y)}, block);
}

} // namespace

C_API matrix_along(const pattern_job *job) {
    return run_blocks(copy_along_plain, job, job->columns, job->rows);
}

C_API matrix_down(const pattern_job *job) {
    return run_blocks(copy_down_plain, job, job->rows, job->columns);
}

C_API five_point_along(const pattern_job *job) {
    return run_blocks(five_point_plain<true>, job, job->columns, job->rows);
}

C_API five_point_down(const pattern_job *job) {
    return run_blocks(five_point_plain<false>, job, job->rows, job->columns);
}

C_API five_point_by_tiles(const pattern_job *job) {
    return run_blocks(five_point_tile_plain, job, job->columns, job->rows);
}

C_API five_point_tuned(const pattern_job *job) {
    constexpr unsigned vector_words = 4;
    const bool has_vectors = (job->columns | job->pitch) % vector_words == 0;
    const size_t threads = has_vectors ? job->columns / vector_words : job->columns;
    return run(has_vectors ? five_point_by_strips<vector_words> : five_point_by_strips<1>, job,
               {blocks_for(threads, BLOCK_THREADS), blocks_for(job->rows, MATRIX_STRIP_ROWS)},
               BLOCK_THREADS);
}
