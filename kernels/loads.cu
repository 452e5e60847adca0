// Loads tiles into shared memory in three ways, and stores each tile reversed. A fixed number of
// warps on each SM loop over the tiles.
#include <cuda_pipeline.h>

#include "kernels/card.cuh"
#include "kernels/library_parts.cuh"
#include "kernels/status.cuh"

namespace {

constexpr unsigned threads = 128;
constexpr unsigned per_thread = 4;
constexpr unsigned tile_vectors = threads * per_thread;
constexpr unsigned tile_bytes = tile_vectors * sizeof(uint4);

// Each loads the first `count` vectors of a tile, and returns once the block can read them. Without
// a bounds check, `count` is a constant.

struct ThroughRegisters {
    __device__ void load(uint4 *tile, const uint4 *from, unsigned count) const {
#pragma unroll
        for (unsigned step = 0; step < per_thread; step++)
            if (const unsigned k = step * threads + threadIdx.x; k < count)
                tile[k] = from[k];
        __syncthreads();
    }
};

struct Asynchronously {
    __device__ void load(uint4 *tile, const uint4 *from, unsigned count) const {
#pragma unroll
        for (unsigned step = 0; step < per_thread; step++)
            if (const unsigned k = step * threads + threadIdx.x; k < count)
                __pipeline_memcpy_async(&tile[k], &from[k], sizeof(uint4));
        __pipeline_commit();
        __pipeline_wait_prior(0);
        __syncthreads();
    }
};

// One thread asks the copy engine for a whole tile, and a barrier counts the bytes that arrive.
// Before sm_90 this is never launched.
struct Arrival {
    unsigned long long word;

#if __CUDA_ARCH__ >= 900
    __device__ unsigned address() const {
        return static_cast<unsigned>(__cvta_generic_to_shared(this));
    }

    __device__ void initialise() {
        asm volatile("mbarrier.init.shared.b64 [%0], 1;\n"
                     "fence.proxy.async.shared::cta;" ::"r"(address())
                     : "memory");
    }
    __device__ void start(uint4 *tile, const uint4 *from, unsigned bytes) {
        asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(address()),
                     "r"(bytes)
                     : "memory");
        library::start_bulk_load(tile, from, bytes, address());
    }
    __device__ void wait(unsigned round) {
        for (unsigned has_arrived = 0; !has_arrived;)
            asm volatile("{ .reg .pred done;\n"
                         "mbarrier.try_wait.parity.shared.b64 done, [%1], %2;\n"
                         "selp.u32 %0, 1, 0, done; }"
                         : "=r"(has_arrived)
                         : "r"(address()), "r"(round % 2)
                         : "memory");
    }
#else
    __device__ void initialise() {}
    __device__ void start(uint4 *, const uint4 *, unsigned) {}
    __device__ void wait(unsigned) {}
#endif
};

struct InBulk {
    Arrival *arrival;
    unsigned round = 0;

    __device__ InBulk() {
        __shared__ Arrival own;
        arrival = &own;
        if (threadIdx.x == 0)
            arrival->initialise();
        __syncthreads();
    }
    __device__ void load(uint4 *tile, const uint4 *from, unsigned count) {
        if (threadIdx.x == 0)
            arrival->start(tile, from, count * sizeof(uint4));
        arrival->wait(round++);
    }
};

__device__ void store_reversed(uint4 *to, const uint4 *tile, unsigned count) {
#pragma unroll
    for (unsigned step = 0; step < per_thread; step++)
        if (const unsigned k = step * threads + threadIdx.x; k < count)
            to[k] = tile[count - 1 - k];
    __syncthreads();
}

template <class Way, bool IsChecked>
__global__ void __launch_bounds__(threads)
    reverse_tiles(const uint4 *__restrict__ in, uint4 *__restrict__ out, size_t n) {
    __shared__ __align__(128) uint4 tile[tile_vectors];
    Way way;
    for (size_t first = size_t{blockIdx.x} * tile_vectors; first < n;
         first += size_t{gridDim.x} * tile_vectors) {
        const auto count =
            static_cast<unsigned>(IsChecked ? min(n - first, size_t{tile_vectors}) : tile_vectors);
        way.load(tile, in + first, count);
        store_reversed(out + first, tile, count);
    }
}

// A block keeps several tiles on their way, so that few warps have as much in flight as many.
__global__ void __launch_bounds__(threads)
    reverse_tiles_ahead(const uint4 *__restrict__ in, uint4 *__restrict__ out, size_t n,
                        unsigned stages) {
    __shared__ Arrival arrivals[LOADS_TILES_IN_FLIGHT];
    auto *const tiles = reinterpret_cast<uint4 *>(library::block_memory);
    const size_t step = size_t{gridDim.x} * tile_vectors;
    const auto start = [&](unsigned stage, size_t first) {
        if (threadIdx.x == 0 && first < n)
            arrivals[stage].start(tiles + stage * tile_vectors, in + first, tile_bytes);
    };
    size_t first = size_t{blockIdx.x} * tile_vectors;
    for (unsigned stage = 0; stage < stages && threadIdx.x == 0; stage++) {
        arrivals[stage].initialise();
        start(stage, first + stage * step);
    }
    __syncthreads();
    for (unsigned round = 0; first < n; round++)
        for (unsigned stage = 0; stage < stages && first < n; stage++) {
            arrivals[stage].wait(round);
            store_reversed(out + first, tiles + stage * tile_vectors, tile_vectors);
            start(stage, first + stages * step);
            first += step;
        }
}

unsigned blocks_per_sm(const coalesce_trial *trial) {
    return trial->setting * WARP_LANES / threads;
}

// Every variant moves whole tiles, so that a bounds check costs what it costs where it never
// applies.
template <class Kernel, class... More>
void time_tiles(coalesce_trial *trial, int oldest_target, Kernel *kernel, unsigned shared_bytes = 0,
                More... more) {
    if (built_target(trial) < oldest_target)
        coalesce_skip(trial, oldest_target == 80 ? "needs sm_80, for cp.async"
                                                 : "needs sm_90, for bulk copies");
    coalesce_require(trial,
                     cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                          static_cast<int>(shared_bytes)));
    int resident = 0;
    coalesce_require(trial, cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, kernel,
                                                                          threads, shared_bytes));
    if (static_cast<unsigned>(resident) < blocks_per_sm(trial))
        coalesce_skip(trial, "an SM does not hold that many warps with their tiles");
    const unsigned blocks = card_has(trial, cudaDevAttrMultiProcessorCount) * blocks_per_sm(trial);
    const size_t n = multiple_above(trial->n, tile_vectors);
    const uint4 *const in = coalesce_input<uint4, unsigned>(trial, n);
    uint4 *const out = coalesce_array<uint4>(trial, n);
    trial->useful_bytes = 2 * n * sizeof(uint4);
    while (coalesce_timed(trial))
        kernel<<<blocks, threads, shared_bytes>>>(in, out, n, more...);
    coalesce_output<unsigned>(trial, out, n);
}

} // namespace

VARIANT_FUNCTION(loads_by_registers) {
    time_tiles(trial, 0, reverse_tiles<ThroughRegisters, false>);
}

VARIANT_FUNCTION(loads_by_registers_checked) {
    time_tiles(trial, 0, reverse_tiles<ThroughRegisters, true>);
}

VARIANT_FUNCTION(loads_asynchronously) {
    time_tiles(trial, 80, reverse_tiles<Asynchronously, false>);
}

VARIANT_FUNCTION(loads_asynchronously_checked) {
    time_tiles(trial, 80, reverse_tiles<Asynchronously, true>);
}

VARIANT_FUNCTION(loads_in_bulk) {
    time_tiles(trial, 90, reverse_tiles<InBulk, false>);
}

VARIANT_FUNCTION(loads_in_bulk_checked) {
    time_tiles(trial, 90, reverse_tiles<InBulk, true>);
}

VARIANT_FUNCTION(loads_tuned) {
    const unsigned stages = at_least(LOADS_TILES_IN_FLIGHT / blocks_per_sm(trial), 1);
    time_tiles(trial, 90, reverse_tiles_ahead, stages * tile_bytes, stages);
}
