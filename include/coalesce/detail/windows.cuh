// Scatters small values in two passes.
//
// A random store of part of a sector makes L2 read the rest from DRAM first. So the first pass
// groups (target, value) by the target's window, and the second stores a window at a time: L2 holds
// it until its sectors are whole. That relies on a permutation, which fills each window exactly.
// The first pass notices a map that does not, and the second then stores through the map itself.
#pragma once

#include "coalesce/detail/launch.cuh"

COALESCE_BEGIN(coalesce::detail)

constexpr unsigned most_windows = BLOCK_THREADS;
constexpr unsigned grouped_per_block = BLOCK_THREADS * GROUPED_PER_THREAD;

template <class Value>
struct grouped {
    unsigned *filled; // of each window, and after them the flag of is_irregular
    unsigned *targets;
    Value *values;
    unsigned shift; // from a target to its window

    grouped(carver &storage, size_t n)
        : filled(storage.take<unsigned>(most_windows + 1)), targets(storage.take<unsigned>(n)),
          values(storage.take<Value>(n)), shift(0) {
        while ((sizeof(Value) << shift) < WINDOW_BYTES || (n - 1) >> shift >= most_windows)
            shift++;
    }

    // Set if the map has a target of n or more, or too many in one window.
    __host__ __device__ unsigned *is_irregular() const { return filled + most_windows; }
};

// The sum of the earlier threads' counts.
COALESCE_DEVICE unsigned counts_before(unsigned count) {
    __shared__ unsigned of_warps[BLOCK_THREADS / WARP_LANES];
    const unsigned lane = threadIdx.x % WARP_LANES, warp = threadIdx.x / WARP_LANES;
    unsigned sum = count;
#pragma unroll
    for (unsigned step = 1; step < WARP_LANES; step *= 2) {
        const unsigned earlier = __shfl_up_sync(~0U, sum, step);
        sum += lane >= step ? earlier : 0;
    }
    if (lane == WARP_LANES - 1)
        of_warps[warp] = sum;
    __syncthreads();
    for (unsigned w = 0; w < warp; w++)
        sum += of_warps[w];
    return sum - count;
}

// A block sorts its items by window in shared memory, so a warp writes a few contiguous runs.
template <class Value, class Index, class Source>
__global__ void __launch_bounds__(BLOCK_THREADS)
    group_kernel(Source source, const Index *map, size_t n, grouped<Value> out) {
    __shared__ unsigned starts[most_windows], leads[most_windows], targets[grouped_per_block];
    __shared__ Value values[grouped_per_block];
    const share own = block_share(n, grouped_per_block);
    unsigned target[GROUPED_PER_THREAD], rank[GROUPED_PER_THREAD];
    Value value[GROUPED_PER_THREAD];
    const auto for_own = [&](auto body) {
#pragma unroll
        for (unsigned step = 0; step < GROUPED_PER_THREAD; step++)
            if (const unsigned k = step * BLOCK_THREADS + threadIdx.x; k < own.count)
                body(step, k);
    };

    bool is_irregular = false;
    starts[threadIdx.x] = 0;
    for_own([&](unsigned step, unsigned k) {
        const auto given = static_cast<size_t>(__ldg(map + own.first + k));
        is_irregular |= given >= n;
        target[step] = given < n ? static_cast<unsigned>(given) : 0;
        value[step] = source(own.first + k);
    });
    __syncthreads();
    for_own([&](unsigned step, unsigned) {
        rank[step] = atomicAdd(&starts[target[step] >> out.shift], 1);
    });
    __syncthreads();

    const unsigned window = threadIdx.x, count = starts[window];
    const unsigned earlier_blocks = count ? atomicAdd(&out.filled[window], count) : 0;
    const unsigned start = starts[window] = counts_before(count);
    __syncthreads();
    for_own([&](unsigned step, unsigned) {
        const unsigned slot = starts[target[step] >> out.shift] + rank[step];
        targets[slot] = target[step];
        values[slot] = value[step];
    });
    if (count)
        is_irregular |=
            earlier_blocks + count > min(size_t{1} << out.shift, n - (window << out.shift));
    leads[window] = (window << out.shift) + earlier_blocks - start;
    if (__syncthreads_or(is_irregular)) {
        *out.is_irregular() = 1;
        return;
    }
    for_own([&](unsigned, unsigned slot) {
        const unsigned at = leads[targets[slot] >> out.shift] + slot;
        out.targets[at] = targets[slot];
        out.values[at] = values[slot];
    });
}

// A warp reads contiguous bytes, and writes 32 places in one window.
template <class Value, class Direct>
__global__ void place_kernel(grouped<Value> in, size_t n, Value *out, Direct store_directly) {
    const size_t i = blockIdx.x * size_t{BLOCK_THREADS} + threadIdx.x;
    if (i < n && __ldg(in.is_irregular()))
        store_directly(i);
    else if (i < n)
        out[__ldcs(in.targets + i)] = in.values[i];
}

// out[map[i]] = source(i) for n below 2^32, which is also what store_directly(i) does.
template <class Value, class Index, class Source, class Direct>
cudaError_t scatter_by_windows(const grouped<Value> &storage, Source source, const Index *map,
                               Value *out, size_t n, Direct store_directly, cudaStream_t stream) {
    COALESCE_TRY(cudaMemsetAsync(storage.filled, 0, (most_windows + 1) * sizeof(unsigned), stream));
    COALESCE_TRY(launch(group_kernel<Value, Index, Source>,
                        {BLOCK_THREADS, grouped_per_block, 0, 0}, n, stream, source, map, n,
                        storage));
    return launch(place_kernel<Value, Direct>, one_thread_each, n, stream, storage, n, out,
                  store_directly);
}

COALESCE_END
