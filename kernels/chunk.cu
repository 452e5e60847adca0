// Copies an array with several items per thread.
#include <cub/block/block_load.cuh>
#include <cub/block/block_store.cuh>

#include "coalesce/for_each.cuh"
#include "kernels/library_parts.cuh"
#include "kernels/patterns.h"
#include "kernels/records/structs.cuh"

namespace {

// Each thread has a contiguous chunk, as on a CPU. From 8 items on, a request touches 32 sectors.
template <unsigned Items>
__global__ void blocked_plain(const unsigned *__restrict__ in, unsigned *__restrict__ out,
                              size_t n) {
#pragma unroll 8
    for (unsigned k = 0; k < Items; k++)
        if (const size_t i = thread_index() * Items + k; i < n)
            out[i] = in[i];
}

// The block has the chunk, and its threads take turns: 4 sectors.
template <unsigned Items>
__global__ void striped_plain(const unsigned *__restrict__ in, unsigned *__restrict__ out,
                              size_t n) {
#pragma unroll 8
    for (unsigned k = 0; k < Items; k++)
        if (const size_t i = (blockIdx.x * size_t{Items} + k) * blockDim.x + threadIdx.x; i < n)
            out[i] = in[i];
}

// All the grid's threads take turns: also 4.
__global__ void grid_stride_plain(const unsigned *__restrict__ in, unsigned *__restrict__ out,
                                  size_t n) {
    for (size_t i = thread_index(); i < n; i += gridDim.x * size_t{blockDim.x})
        out[i] = in[i];
}

// For an algorithm that needs contiguous items in each thread: CUB loads them striped, and
// exchanges them through shared memory.
template <unsigned Items>
__global__ void __launch_bounds__(BLOCK_THREADS)
    exchanged(const unsigned *in, unsigned *out, size_t n) {
    using Load = cub::BlockLoad<unsigned, BLOCK_THREADS, Items, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
    using Store = cub::BlockStore<unsigned, BLOCK_THREADS, Items, cub::BLOCK_STORE_WARP_TRANSPOSE>;
    __shared__ union {
        typename Load::TempStorage load;
        typename Store::TempStorage store;
    } memory;
    const library::share own = library::block_share(n, BLOCK_THREADS * Items);
    unsigned items[Items];
    Load(memory.load).Load(in + own.first, items, static_cast<int>(own.count), 0U);
    __syncthreads();
    Store(memory.store).Store(out + own.first, items, static_cast<int>(own.count));
}

struct Unchanged {
    __device__ unsigned operator()(unsigned word) const { return word; }
};

error run(void (*kernel)(const unsigned *, unsigned *, size_t), const pattern_job *job) {
    return launch_threads(kernel, blocks_for(job->columns, job->setting), job->in, job->out,
                          job->columns);
}

} // namespace

C_API chunk_blocked(const pattern_job *job) {
    return with_constant<1, 2, 4, 8, 32, 256>(
        job->setting, [&](auto items) { return run(blocked_plain<items.value>, job); });
}

C_API chunk_striped(const pattern_job *job) {
    return with_constant<1, 2, 4, 8, 32, 256>(
        job->setting, [&](auto items) { return run(striped_plain<items.value>, job); });
}

C_API chunk_grid_stride(const pattern_job *job) {
    return run(grid_stride_plain, job);
}

C_API chunk_by_cub(const pattern_job *job) {
    return with_constant<1, 2, 4, 8, MOST_CUB_ITEMS>(
        job->setting, [&](auto items) { return run(exchanged<items.value>, job); });
}

C_API copy_by_library(const pattern_job *job) {
    return problem(coalesce::transform(job->in, job->out, job->rows * job->columns, Unchanged{}));
}
