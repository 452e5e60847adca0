// Transposes a row-major matrix into another.
#include "coalesce/transpose.cuh"
#include "kernels/patterns.h"
#include "kernels/status.cuh"

namespace {

// A warp loads 4 sectors, and stores into up to 32. Each of those goes on to L2.
__global__ void loads_in_order_plain(const unsigned *__restrict__ in, unsigned *__restrict__ out,
                                     unsigned rows, unsigned columns) {
    if (const unsigned i = thread_index(); i < rows * columns)
        out[i % columns * rows + i / columns] = in[i];
}

// The other way round: scattered loads cost less, as the caches keep what a neighbour will want.
__global__ void stores_in_order_plain(const unsigned *__restrict__ in, unsigned *__restrict__ out,
                                      unsigned rows, unsigned columns) {
    if (const unsigned i = thread_index(); i < rows * columns)
        out[i] = in[i % rows * columns + i / rows];
}

// Both in order, by way of shared memory. With no padding, a column of the tile lies in one bank.
template <unsigned Padding>
__global__ void tile_plain(const unsigned *__restrict__ in, unsigned *__restrict__ out,
                           unsigned rows, unsigned columns) {
    __shared__ unsigned tile[TILE_SIDE][TILE_SIDE + Padding];
    const unsigned row = blockIdx.x * TILE_SIDE, column = blockIdx.y * TILE_SIDE, x = threadIdx.x;
#pragma unroll
    for (unsigned step = 0; step < TILE_SIDE; step += TILE_THREAD_ROWS)
        if (const unsigned y = threadIdx.y + step; row + y < rows && column + x < columns)
            tile[y][x] = in[(row + y) * columns + column + x];
    __syncthreads();
#pragma unroll
    for (unsigned step = 0; step < TILE_SIDE; step += TILE_THREAD_ROWS)
        if (const unsigned y = threadIdx.y + step; column + y < columns && row + x < rows)
            out[(column + y) * rows + row + x] = tile[x][y];
}

template <unsigned Padding>
error run_tiles(const pattern_job *job) {
    const dim3 grid = {blocks_for(job->rows, TILE_SIDE), blocks_for(job->columns, TILE_SIDE)};
    tile_plain<Padding>
        <<<grid, dim3(TILE_SIDE, TILE_THREAD_ROWS)>>>(job->in, job->out, job->rows, job->columns);
    return launch_problem();
}

} // namespace

C_API transpose_loading_in_order(const pattern_job *job) {
    return launch_threads(loads_in_order_plain, job->rows * job->columns, job->in, job->out,
                          job->rows, job->columns);
}

C_API transpose_storing_in_order(const pattern_job *job) {
    return launch_threads(stores_in_order_plain, job->rows * job->columns, job->in, job->out,
                          job->rows, job->columns);
}

C_API transpose_by_tiles(const pattern_job *job) {
    return run_tiles<0>(job);
}

C_API transpose_by_padded_tiles(const pattern_job *job) {
    return run_tiles<1>(job);
}

C_API transpose_by_library(const pattern_job *job) {
    return problem(coalesce::transpose(job->in, job->out, job->rows, job->columns));
}
