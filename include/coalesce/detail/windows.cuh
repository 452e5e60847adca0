// Scatters small values in two passes.
//
// A random store of part of a sector makes L2 read the rest from DRAM first. So the first pass
// groups (target, value) by the target's window, and the second stores a window at a time: L2 holds
// it until its sectors are whole. That relies on a map which fills each window exactly, as a
// permutation does. The first pass notices one that does not, and the second then stores through
// the map itself. So it does if a sample shows that the map's neighbouring targets make whole
// sectors.
#pragma once

#include "coalesce/detail/permute.cuh"

COALESCE_BEGIN(coalesce::detail)

constexpr unsigned most_windows = block_threads;
constexpr unsigned grouped_per_block = block_threads * tuning::grouped_per_thread;

// Why a map is followed directly. The device finds that out, and 0 stands for no reason.
enum direct_reason : unsigned { no_permutation = 1, nearly_in_order };

// The pairs of (target, value), window by window.
template <class Value>
struct grouped {
    unsigned *filled; // Each window has a count, and then come goes_direct and next_share.
    unsigned *targets;
    Value *values;
    unsigned window_shift = 0; // A target's window is the target shifted by this.

    grouped(carver &storage, size_t n)
        : filled(storage.take<unsigned>(most_windows + 2)), targets(storage.take<unsigned>(n)),
          values(storage.take<Value>(n)) {}

    // Returns false if the windows would have to be larger than the cache.
    bool choose_windows(size_t n, size_t cached_bytes) {
        while ((sizeof(Value) << window_shift) < cached_bytes / tuning::cached_windows ||
               (n - 1) >> window_shift >= most_windows)
            window_shift++;
        return (sizeof(Value) << window_shift) <= cached_bytes;
    }

    __host__ __device__ unsigned *goes_direct() const { return filled + most_windows; }
    __device__ unsigned *next_share() const { return filled + most_windows + 1; }
};

// A block looks at the map once for each of its threads. Every block finds the same.
template <class Index>
COALESCE_DEVICE bool is_nearly_in_order(const Index *map, size_t n) {
    constexpr unsigned neighbours = 8;
    constexpr unsigned near = 1024;
    const size_t at = n > neighbours ? threadIdx.x * size_t{0x9E3779B1} % (n - neighbours) : 0;
    unsigned near_ones = 0;
#pragma unroll
    for (unsigned k = 1; k <= neighbours; k++)
        near_ones +=
            at + k < n && load_index(map + at + k) - load_index(map + at) + near < 2 * near;
    return __syncthreads_count(near_ones > 0) > block_threads * 7 / 8;
}

// One block samples the map, and clears the counts.
template <class Index>
__global__ void sample_kernel(const Index *map, size_t n, unsigned *filled) {
    join_chain();
    const bool is_ordered = is_nearly_in_order(map, n);
    filled[threadIdx.x] = 0;
    if (threadIdx.x == 0) {
        filled[most_windows] = is_ordered ? unsigned{nearly_in_order} : 0;
        filled[most_windows + 1] = 0;
    }
}

// The sum of the earlier threads' counts.
COALESCE_DEVICE unsigned counts_before(unsigned count) {
    __shared__ unsigned of_warps[block_threads / warp_lanes];
    const unsigned lane = threadIdx.x % warp_lanes;
    const unsigned warp = threadIdx.x / warp_lanes;
    unsigned sum = count;
#pragma unroll
    for (unsigned step = 1; step < warp_lanes; step *= 2) {
        const unsigned earlier = __shfl_up_sync(all_lanes, sum, step);
        sum += lane >= step ? earlier : 0;
    }
    if (lane == warp_lanes - 1)
        of_warps[warp] = sum;
    __syncthreads();
    for (unsigned earlier_warp = 0; earlier_warp < warp; earlier_warp++)
        sum += of_warps[earlier_warp];
    return sum - count;
}

// A block sorts its items by window in shared memory, so a warp writes a few contiguous runs.
// It returns false if the map has to be followed directly.
template <class Value, class Index, class Source>
COALESCE_DEVICE bool group_share(Source source, const Index *map, size_t n, share own,
                                 const grouped<Value> &out) {
    constexpr unsigned per_thread = tuning::grouped_per_thread;
    __shared__ unsigned run_starts[most_windows]; // These are where each window's items start here.
    __shared__ unsigned run_offsets[most_windows]; // These lead from a slot here to one in `out`.
    __shared__ unsigned targets[grouped_per_block];
    __shared__ Value values[grouped_per_block];
    unsigned target[per_thread];
    unsigned rank[per_thread];
    Value value[per_thread];
    const auto for_own = [&](auto body) {
#pragma unroll
        for (unsigned step = 0; step < per_thread; step++)
            if (const unsigned k = step * block_threads + threadIdx.x; k < own.count)
                body(step, k);
    };

    bool is_irregular = false;
    run_starts[threadIdx.x] = 0;
    for_own([&](unsigned step, unsigned k) {
        const size_t given = load_index(map + own.first + k);
        is_irregular |= given >= n;
        target[step] = given < n ? static_cast<unsigned>(given) : 0;
        value[step] = source(own.first + k);
    });
    __syncthreads();
    for_own([&](unsigned step, unsigned) {
        rank[step] = atomicAdd(&run_starts[target[step] >> out.window_shift], 1);
    });
    __syncthreads();

    const unsigned window = threadIdx.x;
    const unsigned count = run_starts[window];
    const unsigned earlier_blocks = count ? atomicAdd(&out.filled[window], count) : 0;
    const unsigned run_start = counts_before(count);
    run_starts[window] = run_start;
    __syncthreads();
    for_own([&](unsigned step, unsigned) {
        const unsigned slot = run_starts[target[step] >> out.window_shift] + rank[step];
        targets[slot] = target[step];
        values[slot] = value[step];
    });
    const unsigned window_start = window << out.window_shift;
    if (count)
        is_irregular |=
            earlier_blocks + count > min(size_t{1} << out.window_shift, n - window_start);
    run_offsets[window] = window_start + earlier_blocks - run_start;
    if (__syncthreads_or(is_irregular))
        return false;
    for_own([&](unsigned, unsigned slot) {
        const unsigned at = run_offsets[targets[slot] >> out.window_shift] + slot;
        out.targets[at] = targets[slot];
        out.values[at] = values[slot];
    });
    return true;
}

// Both passes loop over their items with few blocks, as they often have nothing to do, and starting
// a block for each share would then be all their cost.
template <class Value, class Index, class Source>
__global__ void __launch_bounds__(block_threads,
                                  COALESCE_BLOCKS_PER_SM(tuning::grouping_blocks<Value>))
    group_kernel(Source source, const Index *map, size_t n, grouped<Value> out) {
    join_chain();
    if (*out.goes_direct() == nearly_in_order)
        return;
    const size_t step = gridDim.x * size_t{grouped_per_block};
    for (size_t first = blockIdx.x * size_t{grouped_per_block}; first < n; first += step) {
        const auto count = static_cast<unsigned>(min(n - first, size_t{grouped_per_block}));
        if (!group_share(source, map, n, {first, count}, out)) {
            *out.goes_direct() = no_permutation;
            return;
        }
    }
}

// What the second pass stores if the map has to be followed directly.
enum class direct_targets { none, below_n, all };

// Stores one block's share of the n items. load(i, target, value) gives an item.
template <unsigned Depth, class Value, class Load>
COALESCE_DEVICE void store_share(size_t number, size_t n, Value *out, direct_targets wanted,
                                 Load load) {
    constexpr unsigned threads = tuning::placing_threads;
    const size_t first = number * (threads * Depth) + threadIdx.x;
    size_t targets[Depth];
    Value values[Depth];
#pragma unroll
    for (unsigned k = 0; k < Depth; k++)
        load(min(first + k * threads, n - 1), targets[k], values[k]);
#pragma unroll
    for (unsigned k = 0; k < Depth; k++)
        if (first + k * threads < n && (targets[k] < n || wanted == direct_targets::all))
            out[targets[k]] = values[k];
}

// A warp reads contiguous bytes, and writes 32 values into one window.
template <class Value, class Index, class Source>
__global__ void __launch_bounds__(tuning::placing_threads,
                                  COALESCE_BLOCKS_PER_SM(tuning::placing_blocks))
    store_windows_kernel(grouped<Value> in, Source source, const Index *map, size_t n, Value *out,
                         direct_targets wanted) {
    constexpr size_t threads = tuning::placing_threads;
    join_chain();
    if (*in.goes_direct()) {
        if (wanted == direct_targets::none)
            return;
        constexpr unsigned depth = tuning::direct_placing_depth<Value>;
        for (size_t number = blockIdx.x; number * threads * depth < n; number += gridDim.x)
            store_share<depth>(number, n, out, wanted, [&](size_t i, size_t &target, Value &value) {
                target = load_index(map + i);
                value = source(i);
            });
        return;
    }
    // With shares of their own, blocks would drift apart, over more windows than L2 holds.
    constexpr unsigned depth = tuning::placing_depth<Value>;
    __shared__ unsigned drawn[2];
    for (unsigned number = blockIdx.x, turn = 0; number * threads * depth < n; turn ^= 1) {
        const unsigned next = threadIdx.x == 0 ? gridDim.x + atomicAdd(in.next_share(), 1) : 0;
        store_share<depth>(number, n, out, wanted, [&](size_t i, size_t &target, Value &value) {
            target = __ldcs(in.targets + i);
            value = in.values[i];
        });
        if (threadIdx.x == 0)
            drawn[turn] = next;
        __syncthreads();
        number = drawn[turn];
    }
}

// out[map[i]] = source(i), for n below 2^32.
template <class Value, class Index, class Source>
cudaError_t scatter_by_windows(const grouped<Value> &storage, Source source, const Index *map,
                               Value *out, direct_targets wanted, size_t n, cudaStream_t stream) {
    constexpr unsigned threads = tuning::placing_threads;
    COALESCE_TRY(launch(sample_kernel<Index>, one_thread_each, 1, stream, map, n, storage.filled));
    COALESCE_TRY(launch_looping(
        group_kernel<Value, Index, Source>, chained({block_threads, grouped_per_block}),
        tuning::grouping_blocks<Value>, n, stream, source, map, n, storage));
    return launch_looping(store_windows_kernel<Value, Index, Source>,
                          chained({threads, threads * tuning::placing_depth<Value>}),
                          tuning::placing_blocks, n, stream, storage, source, map, n, out, wanted);
}

COALESCE_END
