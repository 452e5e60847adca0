// Writes records through a map.
#pragma once

#include "coalesce/detail/permute.cuh"
#include "coalesce/detail/windows.cuh"
#include "coalesce/for_each.cuh"

COALESCE_BEGIN(coalesce::detail)

struct own_index {
    __device__ unsigned operator()(size_t i) const { return static_cast<unsigned>(i); }
};

template <class Blob>
struct item_of {
    const Blob *in;
    __device__ Blob operator()(size_t i) const { return in[i]; }
};

template <class Index>
struct store_index {
    const Index *map;
    unsigned *inverse, *goes_direct;
    size_t n;

    __device__ void operator()(size_t i) const {
        if (const auto target = static_cast<size_t>(map[i]); target < n)
            inverse[target] = static_cast<unsigned>(i);
        else
            *goes_direct = NO_PERMUTATION;
    }
};

// The storage of an inversion.
struct inverter {
    bool in_two_passes;
    grouped<unsigned> windows;

    inverter(carver &storage, size_t n)
        : in_two_passes(n * sizeof(unsigned) > CACHED_OUTPUT_BYTES),
          windows(storage, in_two_passes ? n : 1) {}

    // Unless it `is_wanted` in any case, there may be no inverse if the windows say goes_direct.
    template <class Index>
    cudaError_t operator()(const Index *map, unsigned *inverse, size_t n, bool is_wanted,
                           cudaStream_t stream) const {
        if (in_two_passes)
            return scatter_by_windows(windows, own_index{}, map, inverse, is_wanted ? n : 0, n,
                                      stream);
        COALESCE_TRY(is_wanted ? cudaSuccess : sample_map(windows, map, n, stream));
        return for_each_index(n, store_index<Index>{map, inverse, windows.goes_direct(), n},
                              stream);
    }
};

// Gathers through the inverse, or else scatters through the map. Repeats leave
// entries of the inverse unset, so it is kept within the input.
template <unsigned Depth, class Blob, class Index>
__global__ void __launch_bounds__(BLOCK_THREADS, permuting_blocks)
    inverted_kernel(const Blob *in, const Index *map, const unsigned *inverse,
                    const unsigned *goes_direct, Blob *out, size_t n) {
    const auto last = static_cast<unsigned>(n - 1);
    if (!__ldg(goes_direct))
        return move_block_of_rows<mapped::source, Depth>(
            in, [&](size_t i) { return min(__ldg(inverse + i), last); }, out, n);
    move_block_of_rows<mapped::target, Depth>(
        in, [&](size_t i) { return __ldg(map + i); }, out, n);
}

COALESCE_END

COALESCE_BEGIN(coalesce)

// inverse[map[i]] = i, for a permutation of up to 2^32 - 1. To scatter several arrays through one
// map, invert it once and gather each. A first call with temp = nullptr only sets `bytes`.
template <class Index>
cudaError_t invert(void *temp, size_t &bytes, const Index *map, unsigned *inverse, size_t n,
                   cudaStream_t stream = nullptr) {
    using namespace detail;
    if (n > UINT_MAX)
        return cudaErrorInvalidValue;
    carver storage(temp);
    const inverter run(storage, n);
    COALESCE_TRY(storage.settle(bytes, n, range_of(map, n), range_of(inverse, n)));
    return temp && n > 0 ? run(map, inverse, n, true, stream) : cudaSuccess;
}

// out[map[i]] = in[i], where `out` has `out_count` records and the map has no repeats. A first call
// with temp = nullptr only sets `bytes`.
//
//   size_t bytes;
//   coalesce::scatter(nullptr, bytes, particles, slots, bins, slot_count, n);
//   cudaMalloc(&temp, bytes);
//   coalesce::scatter(temp, bytes, particles, slots, bins, slot_count, n);
template <class T, class Index>
cudaError_t scatter(void *temp, size_t &bytes, const T *in, const Index *map, T *out,
                    size_t out_count, size_t n, reach hint, cudaStream_t stream = nullptr) {
    using namespace detail;
    carver storage(temp);
    const auto settle_then = [&](auto work) {
        COALESCE_TRY(
            storage.settle(bytes, n, range_of(in, n), range_of(map, n), range_of(out, out_count)));
        return temp && n > 0 ? work() : cudaSuccess;
    };
    // More passes pay where they make sectors whole that one pass would write in parts.
    const bool stores_whole_sectors = sizeof(T) % SECTOR_BYTES == 0;
    if (stores_whole_sectors || out_count != n || hint == reach::nearby ||
        n <= CACHED_OUTPUT_BYTES / sizeof(T) || n > UINT_MAX)
        return settle_then([&] {
            return permute<mapped::target>(in, map, out, n, out_count < n ? reach::anywhere : hint,
                                           stream);
        });

    if constexpr (sizeof(T) <= sizeof(size_t)) { // no wider than an index and its target
        const grouped<blob<sizeof(T), widest_access(sizeof(T))>> widest(storage, n);
        return settle_then([&] {
            return as_blobs(in, out, [&](auto *from, auto *to) {
                using Blob = std::remove_pointer_t<decltype(to)>;
                carver again(temp); // either kind of blob takes the same room
                return scatter_by_windows(grouped<Blob>(again, n), item_of<Blob>{from}, map, to,
                                          SIZE_MAX, n, stream);
            });
        });
    } else {
        const inverter run(storage, n);
        unsigned *const inverse = storage.take<unsigned>(n);
        return settle_then([&] {
            COALESCE_TRY(run(map, inverse, n, false, stream));
            return as_blobs(in, out, [&](auto *from, auto *to) {
                using Blob = std::remove_pointer_t<decltype(to)>;
                constexpr unsigned depth = rows_depth<mapped::source, Blob>;
                return launch(inverted_kernel<depth, Blob, Index>,
                              {BLOCK_THREADS, BLOCK_THREADS * depth, 0, 0}, n * Blob::count, stream,
                              from, map, inverse, run.windows.goes_direct(), to, n);
            });
        });
    }
}

template <class T, class Index>
cudaError_t scatter(void *temp, size_t &bytes, const T *in, const Index *map, T *out,
                    size_t out_count, detail::second_count n, cudaStream_t stream = nullptr) {
    return coalesce::scatter(temp, bytes, in, map, out, out_count, n.value, reach::anywhere,
                             stream);
}

// The same for a permutation of 0..n-1. Larger targets are right too, but take longer.
template <class T, class Index>
cudaError_t scatter(void *temp, size_t &bytes, const T *in, const Index *map, T *out, size_t n,
                    reach hint, cudaStream_t stream = nullptr) {
    return coalesce::scatter(temp, bytes, in, map, out, n, n, hint, stream);
}

template <class T, class Index>
cudaError_t scatter(void *temp, size_t &bytes, const T *in, const Index *map, T *out, size_t n,
                    cudaStream_t stream = nullptr) {
    return coalesce::scatter(temp, bytes, in, map, out, n, n, reach::anywhere, stream);
}

COALESCE_END
