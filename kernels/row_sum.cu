// Adds up each row of a matrix.
#include <algorithm>
#include <cub/block/block_reduce.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include "kernels/patterns.h"
#include "kernels/status.cuh"

namespace {

// Each thread walks its own row, so a warp's request touches 32 sectors.
__global__ void sum_by_threads_plain(const unsigned *__restrict__ in, unsigned *__restrict__ out,
                                     size_t rows, size_t length) {
    if (const size_t row = thread_index(); row < rows) {
        unsigned sum = 0;
        for (size_t k = 0; k < length; k++)
            sum += in[row * length + k];
        out[row] = sum;
    }
}

// The same loop on a matrix that is stored by columns: 4 sectors.
__global__ void sum_column_major_plain(const unsigned *__restrict__ in, unsigned *__restrict__ out,
                                       size_t rows, size_t length) {
    if (const size_t row = thread_index(); row < rows) {
        unsigned sum = 0;
        for (size_t k = 0; k < length; k++)
            sum += in[k * rows + row];
        out[row] = sum;
    }
}

// A warp shares a row: 4 sectors, but on a short row most lanes are idle.
__global__ void sum_by_warps_plain(const unsigned *__restrict__ in, unsigned *__restrict__ out,
                                   size_t rows, size_t length) {
    const size_t row = thread_index() / 32;
    const unsigned lane = threadIdx.x % 32;
    if (row >= rows)
        return;
    unsigned sum = 0;
    for (size_t k = lane; k < length; k += 32)
        sum += in[row * length + k];
    for (unsigned step = 16; step > 0; step /= 2)
        sum += __shfl_down_sync(~0U, sum, step);
    if (lane == 0)
        out[row] = sum;
}

__device__ unsigned total_of(uint4 four) {
    return four.x + four.y + four.z + four.w;
}

// A thread has two vectors in flight.
constexpr unsigned words_in_flight = 2 * sizeof(uint4) / sizeof(unsigned);

__device__ unsigned share_of_row(const uint4 *row, unsigned vectors, unsigned lane,
                                 unsigned lanes) {
    unsigned sum = 0;
    for (unsigned k = lane; k < vectors; k += 2 * lanes) {
        const uint4 first = row[k];
        const uint4 second = k + lanes < vectors ? row[k + lanes] : uint4{};
        sum += total_of(first) + total_of(second);
    }
    return sum;
}

// Only as many lanes share a row as it keeps busy.
__global__ void sum_by_lanes(const uint4 *__restrict__ in, unsigned *__restrict__ out, size_t rows,
                             unsigned vectors, unsigned lane_bits) {
    const size_t row = thread_index() >> lane_bits;
    const unsigned lanes = 1U << lane_bits;
    const unsigned lane = threadIdx.x & (lanes - 1);
    unsigned sum = row < rows ? share_of_row(in + row * vectors, vectors, lane, lanes) : 0;
    for (unsigned step = lanes / 2; step > 0; step /= 2)
        sum += __shfl_down_sync(~0U, sum, step);
    if (lane == 0 && row < rows)
        out[row] = sum;
}

// With a warp for each long row there are only a few waves, and SMs go idle during the last.
__global__ void sum_by_blocks(const uint4 *__restrict__ in, unsigned *__restrict__ out,
                              unsigned vectors) {
    const size_t row = blockIdx.x;
    const unsigned share = share_of_row(in + row * vectors, vectors, threadIdx.x, BLOCK_THREADS);
    const unsigned sum = cub::BlockReduce<unsigned, BLOCK_THREADS>().Sum(share);
    if (threadIdx.x == 0)
        out[row] = sum;
}

struct RowStart {
    int length;
    __host__ __device__ int operator()(int row) const { return row * length; }
};

} // namespace

C_API sum_by_threads(const pattern_job *job) {
    return launch_threads(sum_by_threads_plain, job->rows, job->in, job->out, job->rows,
                          job->columns);
}

C_API sum_column_major(const pattern_job *job) {
    return launch_threads(sum_column_major_plain, job->rows, job->in, job->out, job->rows,
                          job->columns);
}

C_API sum_by_warps(const pattern_job *job) {
    return launch_threads(sum_by_warps_plain, job->rows * WARP_LANES, job->in, job->out, job->rows,
                          job->columns);
}

C_API sum_by_cub(const pattern_job *job) {
    const auto starts = thrust::make_transform_iterator(thrust::counting_iterator<int>(0),
                                                        RowStart{static_cast<int>(job->columns)});
    return problem(cub::DeviceSegmentedReduce::Sum(job->temporary->memory, job->temporary->bytes,
                                                   job->in, job->out, static_cast<int>(job->rows),
                                                   starts, starts + 1));
}

C_API sum_tuned(const pattern_job *job) {
    if (job->columns % 4 != 0)
        return sum_by_warps(job);
    const void *const in = job->in;
    const size_t vectors = job->columns / 4;
    const size_t busy_lanes = job->columns / words_in_flight;
    if (busy_lanes >= BLOCK_THREADS)
        return launch_threads(sum_by_blocks, job->rows * BLOCK_THREADS, in, job->out, vectors);
    unsigned lane_bits = 0;
    while (2U << lane_bits <= std::min<size_t>(busy_lanes, WARP_LANES))
        lane_bits++;
    return launch_threads(sum_by_lanes, job->rows << lane_bits, in, job->out, job->rows, vectors,
                          lane_bits);
}
