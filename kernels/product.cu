// Multiplies a matrix by a vector. The elements are small whole numbers, so that a sum is exact in
// any order, and one wrong term shows.
#include <cmath>

#include <cuda_fp16.h>

#include "coalesce/transpose.cuh"
#include "kernels/functions.h"
#include "kernels/status.cuh"

namespace {

constexpr unsigned block_weights = 32; // So many 4-bit weights share a scale.

struct Shape {
    unsigned rows;
    unsigned columns;
    size_t elements() const { return size_t{rows} * columns; }
};

// It is nearly square, and both sides are whole vectors and blocks.
Shape shape_of(const coalesce_trial *trial) {
    const size_t columns = multiple_above(static_cast<size_t>(std::sqrt(trial->n)), block_weights);
    return {static_cast<unsigned>(multiple_above(trial->n / columns, 8)),
            static_cast<unsigned>(columns)};
}

template <class Number>
__global__ void make_whole(Number *numbers, size_t count, float bound) {
    if (const size_t i = thread_index(); i < count)
        numbers[i] = Number(ceilf(static_cast<float>(numbers[i]) * bound));
}

// These are from 1 to `bound`.
template <class Number>
Number *whole_numbers(coalesce_trial *trial, size_t count, float bound) {
    Number *const numbers = coalesce_input<Number>(trial, count);
    make_whole<<<blocks_for(count, BLOCK_THREADS), BLOCK_THREADS>>>(numbers, count, bound);
    return numbers;
}

__device__ float warp_sum(float sum) {
    for (int distance = WARP_LANES / 2; distance > 0; distance /= 2)
        sum += __shfl_xor_sync(~0U, sum, distance);
    return sum;
}

template <class Number>
struct Product {
    const Number *matrix;
    const Number *x;
    float *y;
    Shape shape;
};

// A request touches 32 rows, and the grid has only as many threads as the matrix has rows.
template <class Number>
__global__ void rows_by_threads(Product<Number> job) {
    const size_t row = thread_index();
    if (row >= job.shape.rows)
        return;
    float sum = 0;
    for (unsigned column = 0; column < job.shape.columns; column++)
        sum += static_cast<float>(job.matrix[row * job.shape.columns + column]) *
               static_cast<float>(job.x[column]);
    job.y[row] = sum;
}

// Column-major, the same threads are coalesced. They are as few.
template <class Number>
__global__ void columns_by_threads(Product<Number> job) {
    const size_t row = thread_index();
    if (row >= job.shape.rows)
        return;
    float sum = 0;
    for (unsigned column = 0; column < job.shape.columns; column++)
        sum += static_cast<float>(job.matrix[size_t{column} * job.shape.rows + row]) *
               static_cast<float>(job.x[column]);
    job.y[row] = sum;
}

// Row-major, a warp per row is coalesced, and has 32 times the threads.
template <class Number>
__global__ void rows_by_warps(Product<Number> job) {
    const size_t row = thread_index() / WARP_LANES;
    if (row >= job.shape.rows)
        return;
    float sum = 0;
    for (unsigned column = threadIdx.x % WARP_LANES; column < job.shape.columns;
         column += WARP_LANES)
        sum += static_cast<float>(job.matrix[row * job.shape.columns + column]) *
               static_cast<float>(job.x[column]);
    sum = warp_sum(sum);
    if (threadIdx.x % WARP_LANES == 0)
        job.y[row] = sum;
}

template <class Number>
struct alignas(VECTOR_BYTES) Vector {
    static constexpr unsigned count = VECTOR_BYTES / sizeof(Number);
    Number numbers[count];

    // The matrix is read once, so it should not push x out of the cache.
    __device__ static Vector streamed(const Number *from) {
        const uint4 bits = __ldcs(reinterpret_cast<const uint4 *>(from));
        Vector loaded;
        memcpy(static_cast<void *>(&loaded), &bits, sizeof loaded);
        return loaded;
    }
};

// A block takes a row, so that the GPU reads few places at a time, and the last blocks end
// together.
template <class Number>
__global__ void __launch_bounds__(BLOCK_THREADS) rows_by_vectors(Product<Number> job) {
    using Loaded = Vector<Number>;
    __shared__ float of_warps[BLOCK_THREADS / WARP_LANES];
    const Number *const row = job.matrix + size_t{blockIdx.x} * job.shape.columns;
    float sum = 0;
#pragma unroll PRODUCT_DEPTH
    for (unsigned column = threadIdx.x * Loaded::count; column < job.shape.columns;
         column += BLOCK_THREADS * Loaded::count) {
        const Loaded weights = Loaded::streamed(row + column);
        const Loaded x = *reinterpret_cast<const Loaded *>(job.x + column);
#pragma unroll
        for (unsigned k = 0; k < Loaded::count; k++)
            sum += static_cast<float>(weights.numbers[k]) * static_cast<float>(x.numbers[k]);
    }
    sum = warp_sum(sum);
    if (threadIdx.x % WARP_LANES == 0)
        of_warps[threadIdx.x / WARP_LANES] = sum;
    __syncthreads();
    if (threadIdx.x == 0) {
        for (unsigned warp = 1; warp < BLOCK_THREADS / WARP_LANES; warp++)
            sum += of_warps[warp];
        job.y[blockIdx.x] = sum;
    }
}

// A thread takes a vector of rows over a few columns, which makes threads enough. It adds to y.
template <class Number>
__global__ void __launch_bounds__(BLOCK_THREADS) columns_by_vectors(Product<Number> job) {
    using Loaded = Vector<Number>;
    constexpr unsigned block_rows = BLOCK_THREADS * Loaded::count;
    __shared__ float block_sums[block_rows];
    const size_t first_row = blockIdx.x * size_t{block_rows};
    const size_t row = first_row + threadIdx.x * Loaded::count;
    const unsigned first = blockIdx.y * PRODUCT_BLOCK_COLUMNS;
    const unsigned end =
        row < job.shape.rows ? min(first + PRODUCT_BLOCK_COLUMNS, job.shape.columns) : first;
    float sums[Loaded::count] = {};
#pragma unroll PRODUCT_DEPTH
    for (unsigned column = first; column < end; column++) {
        const Loaded weights = Loaded::streamed(job.matrix + size_t{column} * job.shape.rows + row);
#pragma unroll
        for (unsigned k = 0; k < Loaded::count; k++)
            sums[k] += static_cast<float>(weights.numbers[k]) * static_cast<float>(job.x[column]);
    }
    // Through shared memory the atomics become coalesced, which saves a tenth of the time on
    // halves.
#pragma unroll
    for (unsigned k = 0; k < Loaded::count; k++)
        block_sums[threadIdx.x * Loaded::count + k] = sums[k];
    __syncthreads();
    for (unsigned k = threadIdx.x; k < block_rows && first_row + k < job.shape.rows;
         k += BLOCK_THREADS)
        atomicAdd(&job.y[first_row + k], block_sums[k]);
}

enum class Order { row_major, column_major };

template <class Number, class Work>
void time_product_of(coalesce_trial *trial, Order order, Work work) {
    const Shape shape = shape_of(trial);
    Product<Number> job = {whole_numbers<Number>(trial, shape.elements(), 8),
                           whole_numbers<Number>(trial, shape.columns, 8),
                           coalesce_array<float>(trial, shape.rows), shape};
    if (order == Order::column_major) {
        Number *const turned = coalesce_array<Number>(trial, shape.elements());
        coalesce_require(trial, coalesce::transpose(job.matrix, turned, shape.rows, shape.columns));
        job.matrix = turned;
    }
    trial->useful_bytes =
        (shape.elements() + shape.columns) * sizeof(Number) + shape.rows * sizeof(float);
    while (coalesce_timed(trial))
        work(job);
    coalesce_tolerance(trial, 0);
    coalesce_output(trial, job.y, shape.rows);
}

template <class Work>
void time_product(coalesce_trial *trial, Order order, Work work) {
    if (trial->setting == 16)
        time_product_of<__half>(trial, order, work);
    else
        time_product_of<float>(trial, order, work);
}

// ---- Weights of 4 bits, times a vector of bytes.

// Byte k has weight k in its low half, and weight 16 + k in its high half.
struct Quantised {
    __half scale;
    unsigned short weights[block_weights / 4];
};

__global__ void join(Quantised *blocks, const __half *scales, const unsigned short *weights,
                     size_t count) {
    constexpr unsigned shorts = sizeof(Quantised) / sizeof(short);
    const size_t block = thread_index() / shorts;
    const unsigned part = thread_index() % shorts;
    if (block < count && part == 0)
        blocks[block].scale = scales[block];
    else if (block < count)
        blocks[block].weights[part - 1] = weights[block * (shorts - 1) + part - 1];
}

__device__ unsigned dot_of_bytes(unsigned a, unsigned b, unsigned sum) {
#if __CUDA_ARCH__ >= 610
    return __dp4a(a, b, sum);
#else
    for (unsigned shift = 0; shift < 32; shift += 8)
        sum += (a >> shift & 255) * (b >> shift & 255);
    return sum;
#endif
}

// Only the low two bits of each byte of x count.
__device__ float dot_of_block(const unsigned (&weights)[4], const uint4 *x) {
    const unsigned low[] = {x[0].x, x[0].y, x[0].z, x[0].w};
    const unsigned high[] = {x[1].x, x[1].y, x[1].z, x[1].w};
    unsigned sum = 0;
#pragma unroll
    for (unsigned k = 0; k < 4; k++) {
        sum = dot_of_bytes(weights[k] & 0x0F0F0F0F, low[k] & 0x03030303, sum);
        sum = dot_of_bytes(weights[k] >> 4 & 0x0F0F0F0F, high[k] & 0x03030303, sum);
    }
    return static_cast<float>(sum);
}

// A block of 18 bytes is aligned to 2, so a lane needs nine loads for it.
struct ScalesInside {
    const Quantised *blocks;

    __device__ float times(size_t block, const uint4 *x) const {
        const Quantised own = blocks[block];
        unsigned weights[4];
        memcpy(weights, own.weights, sizeof weights);
        return __half2float(own.scale) * dot_of_block(weights, x);
    }
};

// Apart, it needs two.
struct ScalesApart {
    const __half *scales;
    const uint4 *weights;

    __device__ float times(size_t block, const uint4 *x) const {
        const uint4 own = weights[block];
        return __half2float(scales[block]) * dot_of_block({own.x, own.y, own.z, own.w}, x);
    }
};

// A warp takes a row, and each lane a block at a time.
template <class Matrix>
__global__ void quantised_rows(Matrix matrix, const uint4 *__restrict__ x, float *__restrict__ y,
                               Shape shape) {
    const size_t row = thread_index() / WARP_LANES;
    const unsigned row_blocks = shape.columns / block_weights;
    if (row >= shape.rows)
        return;
    float sum = 0;
    for (unsigned block = threadIdx.x % WARP_LANES; block < row_blocks; block += WARP_LANES)
        sum += matrix.times(row * row_blocks + block, x + 2 * block);
    sum = warp_sum(sum);
    if (threadIdx.x % WARP_LANES == 0)
        y[row] = sum;
}

template <class Arrange>
void time_quantised(coalesce_trial *trial, Arrange arrange) {
    const Shape shape = shape_of(trial);
    const size_t blocks = shape.elements() / block_weights;
    const ScalesApart apart = {whole_numbers<__half>(trial, blocks, 4),
                               coalesce_input<uint4, unsigned>(trial, blocks)};
    const uint4 *const x = coalesce_input<uint4, unsigned>(trial, shape.columns / sizeof(uint4));
    float *const y = coalesce_array<float>(trial, shape.rows);
    const auto matrix = arrange(apart, blocks);
    trial->useful_bytes = blocks * sizeof(Quantised) + shape.columns + shape.rows * sizeof(float);
    while (coalesce_timed(trial))
        quantised_rows<<<blocks_for(shape.rows, BLOCK_THREADS / WARP_LANES), BLOCK_THREADS>>>(
            matrix, x, y, shape);
    coalesce_tolerance(trial, 0);
    coalesce_output(trial, y, shape.rows);
}

} // namespace

VARIANT_FUNCTION(product_rows_by_threads) {
    time_product(trial, Order::row_major, [](const auto &job) {
        rows_by_threads<<<blocks_for(job.shape.rows, BLOCK_THREADS), BLOCK_THREADS>>>(job);
    });
}

VARIANT_FUNCTION(product_columns_by_threads) {
    time_product(trial, Order::column_major, [](const auto &job) {
        columns_by_threads<<<blocks_for(job.shape.rows, BLOCK_THREADS), BLOCK_THREADS>>>(job);
    });
}

VARIANT_FUNCTION(product_rows_by_warps) {
    time_product(trial, Order::row_major, [](const auto &job) {
        rows_by_warps<<<blocks_for(job.shape.rows, BLOCK_THREADS / WARP_LANES), BLOCK_THREADS>>>(
            job);
    });
}

VARIANT_FUNCTION(product_rows_tuned) {
    time_product(trial, Order::row_major,
                 [](const auto &job) { rows_by_vectors<<<job.shape.rows, BLOCK_THREADS>>>(job); });
}

VARIANT_FUNCTION(product_columns_tuned) {
    time_product(trial, Order::column_major, [&](const auto &job) {
        const unsigned block_rows = BLOCK_THREADS * VECTOR_BYTES / sizeof *job.matrix;
        const dim3 grid = {blocks_for(job.shape.rows, block_rows),
                           blocks_for(job.shape.columns, PRODUCT_BLOCK_COLUMNS)};
        coalesce_require(trial, cudaMemsetAsync(job.y, 0, job.shape.rows * sizeof *job.y));
        columns_by_vectors<<<grid, BLOCK_THREADS>>>(job);
    });
}

VARIANT_FUNCTION(product_scales_inside) {
    time_quantised(trial, [&](ScalesApart apart, size_t count) {
        Quantised *const blocks = coalesce_array<Quantised>(trial, count);
        join<<<blocks_for(count * sizeof *blocks / sizeof(short), BLOCK_THREADS), BLOCK_THREADS>>>(
            blocks, apart.scales, reinterpret_cast<const unsigned short *>(apart.weights), count);
        return ScalesInside{blocks};
    });
}

VARIANT_FUNCTION(product_scales_apart) {
    time_quantised(trial, [](ScalesApart apart, size_t) { return apart; });
}
