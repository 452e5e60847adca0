// Scatters small values in two passes.
//
// A random store of part of a sector makes L2 read the rest from DRAM first. So the first pass
// groups (target, value) by the target's window, and the second stores a window at a time: L2 holds
// it until its sectors are whole. That relies on a permutation, which fills each window exactly.
// The first pass notices a map that does not, and the second then stores through the map itself.
// So it does if a sample shows a map whose neighbouring targets make whole sectors as it is.
#pragma once

#include "coalesce/detail/permute.cuh"

COALESCE_BEGIN(coalesce::detail)

constexpr unsigned most_windows = BLOCK_THREADS;
constexpr unsigned grouped_per_block = BLOCK_THREADS * GROUPED_PER_THREAD;

template <class Value>
struct grouped {
    unsigned *filled; // of each window, and after them the flag of goes_direct
    unsigned *targets;
    Value *values;
    unsigned shift; // from a target to its window

    grouped(carver &storage, size_t n)
        : filled(storage.take<unsigned>(most_windows + 1)), targets(storage.take<unsigned>(n)),
          values(storage.take<Value>(n)), shift(0) {
        while ((sizeof(Value) << shift) < WINDOW_BYTES || (n - 1) >> shift >= most_windows)
            shift++;
    }

    // 0, or why the map has to be followed directly.
    __host__ __device__ unsigned *goes_direct() const { return filled + most_windows; }
};

enum : unsigned { NO_PERMUTATION = 1, NEARLY_IN_ORDER };

// One block. Clears the counts, and looks at the map in as many places as it has threads.
template <class Index>
__global__ void sample_kernel(const Index *map, size_t n, unsigned *filled) {
    constexpr unsigned neighbours = 8, near = 1024;
    const size_t at = n > neighbours ? threadIdx.x * size_t{0x9E3779B1} % (n - neighbours) : 0;
    unsigned near_ones = 0;
#pragma unroll
    for (unsigned k = 1; k <= neighbours; k++)
        near_ones +=
            at + k < n &&
            static_cast<size_t>(map[at + k]) - static_cast<size_t>(map[at]) + near < 2 * near;
    const int ordered = __syncthreads_count(near_ones > 0);
    filled[threadIdx.x] = 0;
    if (threadIdx.x == 0)
        filled[most_windows] = ordered > BLOCK_THREADS * 7 / 8 ? unsigned{NEARLY_IN_ORDER} : 0;
}

template <class Value, class Index>
cudaError_t sample_map(const grouped<Value> &storage, const Index *map, size_t n,
                       cudaStream_t stream) {
    return launch(sample_kernel<Index>, one_thread_each, 1, stream, map, n, storage.filled);
}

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
__global__ void __launch_bounds__(BLOCK_THREADS, sizeof(Value) <= 4 ? grouping_blocks : 0)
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

    if (__ldg(out.goes_direct()) == NEARLY_IN_ORDER)
        return;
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
        *out.goes_direct() = NO_PERMUTATION;
        return;
    }
    for_own([&](unsigned, unsigned slot) {
        const unsigned at = leads[targets[slot] >> out.shift] + slot;
        out.targets[at] = targets[slot];
        out.values[at] = values[slot];
    });
}

// A warp reads contiguous bytes, and writes 32 places in one window.
template <unsigned Depth, class Value, class Index, class Source>
__global__ void __launch_bounds__(PLACING_THREADS)
    place_kernel(grouped<Value> in, Source source, const Index *map, size_t n, Value *out,
                 size_t out_count) {
    const size_t first = blockIdx.x * size_t{PLACING_THREADS * Depth} + threadIdx.x;
    const bool goes_direct = __ldg(in.goes_direct());
    if (goes_direct && out_count == 0)
        return;
    size_t targets[Depth];
    Value values[Depth];
#pragma unroll
    for (unsigned k = 0; k < Depth; k++) {
        const size_t i = min(first + k * PLACING_THREADS, n - 1);
        targets[k] = goes_direct ? static_cast<size_t>(__ldg(map + i)) : __ldcs(in.targets + i);
        values[k] = goes_direct ? source(i) : in.values[i];
    }
#pragma unroll
    for (unsigned k = 0; k < Depth; k++)
        if (first + k * PLACING_THREADS < n && (!goes_direct || targets[k] < out_count))
            out[targets[k]] = values[k];
}

// out[map[i]] = source(i) for n below 2^32. If it goes direct, it leaves out targets from
// `out_count` on.
template <class Value, class Index, class Source>
cudaError_t scatter_by_windows(const grouped<Value> &storage, Source source, const Index *map,
                               Value *out, size_t out_count, size_t n, cudaStream_t stream) {
    constexpr unsigned depth =
        sizeof(Value) <= 4 ? 2 : 1; // more spread the stores over more windows
    COALESCE_TRY(sample_map(storage, map, n, stream));
    COALESCE_TRY(launch(group_kernel<Value, Index, Source>,
                        {BLOCK_THREADS, grouped_per_block, 0, 0}, n, stream, source, map, n,
                        storage));
    return launch(place_kernel<depth, Value, Index, Source>,
                  {PLACING_THREADS, PLACING_THREADS * depth, 0, 0}, n, stream, storage, source, map,
                  n, out, out_count);
}

COALESCE_END
