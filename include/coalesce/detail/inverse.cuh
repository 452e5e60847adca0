// Inverts a map, so that a scatter can become a gather, which stores whole sectors.
#pragma once

#include "coalesce/detail/windows.cuh"

COALESCE_BEGIN(coalesce::detail)

// An inverse has this for a record that no index names.
constexpr unsigned unnamed = UINT_MAX;

struct own_index {
    __device__ unsigned operator()(size_t i) const { return static_cast<unsigned>(i); }
};

// The first pass asks for each value once, so it can clear the inverse on its way.
struct own_index_clearing {
    unsigned *inverse;

    __device__ unsigned operator()(size_t i) const {
        inverse[i] = unnamed;
        return static_cast<unsigned>(i);
    }
};

template <class Index>
struct store_index {
    const Index *map;
    unsigned *inverse;
    unsigned *goes_direct;
    size_t n;

    __device__ void operator()(size_t i) const {
        if (const size_t target = load_index(map + i); target < n)
            inverse[target] = static_cast<unsigned>(i);
        else
            *goes_direct = no_permutation;
    }
};

template <class Body>
COALESCE_DEVICE void for_grid_stride(size_t n, Body body) {
    const size_t step = gridDim.x * size_t{blockDim.x};
    for (size_t i = blockIdx.x * size_t{blockDim.x} + threadIdx.x; i < n; i += step)
        body(i);
}

// These two invert a map in one pass, unless it is nearly in order.
template <class Index>
__global__ void sample_and_clear_kernel(store_index<Index> job) {
    join_chain();
    const bool is_ordered = is_nearly_in_order(job.map, job.n);
    if (blockIdx.x == 0 && threadIdx.x == 0)
        *job.goes_direct = is_ordered ? unsigned{nearly_in_order} : 0;
    if (!is_ordered)
        for_grid_stride(job.n, [&](size_t i) { job.inverse[i] = unnamed; });
}

template <class Index>
__global__ void __launch_bounds__(tuning::placing_threads) invert_kernel(store_index<Index> job) {
    join_chain();
    if (*job.goes_direct != nearly_in_order)
        for_grid_stride(job.n, job);
}

// The storage of an inversion, which is the same on every card.
struct inverter {
    grouped<unsigned> windows;

    inverter(carver &storage, size_t n)
        : windows(storage, n * sizeof(unsigned) > tuning::fewest_cached_bytes ? n : 1) {}

    template <class Index>
    cudaError_t invert(const Index *map, unsigned *inverse, size_t n, size_t cached_bytes,
                       cudaStream_t stream) {
        if (takes_two_passes(n, cached_bytes))
            return scatter_by_windows(windows, own_index{}, map, inverse, direct_targets::below_n,
                                      n, stream);
        return for_each_index(n, store_index<Index>{map, inverse, windows.goes_direct(), n},
                              stream);
    }

    // The inverse is whole, with `unnamed` in its gaps, unless windows.goes_direct() has a reason.
    template <class Index>
    cudaError_t invert_if_it_pays(const Index *map, unsigned *inverse, size_t n,
                                  size_t cached_bytes, cudaStream_t stream) {
        if (takes_two_passes(n, cached_bytes))
            return scatter_by_windows(windows, own_index_clearing{inverse}, map, inverse,
                                      direct_targets::none, n, stream);
        const store_index<Index> job = {map, inverse, windows.goes_direct(), n};
        constexpr geometry placing = chained({tuning::placing_threads, tuning::placing_threads});
        COALESCE_TRY(
            launch_looping(sample_and_clear_kernel<Index>, one_thread_each, 1, n, stream, job));
        return launch_looping(invert_kernel<Index>, placing, tuning::placing_blocks, n, stream,
                              job);
    }

  private:
    bool takes_two_passes(size_t n, size_t cached_bytes) {
        return n * sizeof(unsigned) > cached_bytes && windows.choose_windows(n, cached_bytes);
    }
};

// Gathers through the inverse, or else scatters through the map.
template <class Blob, class Index>
__global__ void __launch_bounds__(block_threads, COALESCE_BLOCKS_PER_SM(tuning::permuting_blocks))
    inverted_kernel(const Blob *in, const Index *map, const unsigned *inverse,
                    const unsigned *goes_direct, Blob *out, size_t n) {
    constexpr unsigned depth = rows_depth<mapped::source, Blob>;
    join_chain();
    if (*goes_direct)
        return move_block_of_rows<mapped::target, depth>(in, index_in<Index>{map}, out, n);
    const auto source_of = [&](size_t i) {
        const unsigned source = inverse[i];
        return optional_index{source == unnamed ? 0 : source, source != unnamed};
    };
    move_block_of_rows<mapped::source, depth>(in, source_of, out, n);
}

COALESCE_END
