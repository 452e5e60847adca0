// Writes records through a map.
#pragma once

#include "coalesce/detail/inverse.cuh"

COALESCE_BEGIN(coalesce::detail)

template <class Blob>
struct item_of {
    const Blob *in;
    __device__ Blob operator()(size_t i) const { return in[i]; }
};

// A scatter that may take more passes, to make sectors whole that one pass would write in parts.
// A record that is no wider than an index and its target goes through the windows itself.
template <class T>
class sector_scatter {
  public:
    // The storage grows with n and is the same on every card, so what serves n serves fewer.
    sector_scatter(carver &storage, size_t n) : start(storage) {
        const size_t count = std::min<size_t>(n, UINT_MAX);
        if (!may_gain(count, tuning::fewest_cached_bytes))
            return;
        if constexpr (is_narrow) {
            grouped<blob_like<T>>(storage, count);
        } else {
            inverter(storage, count);
            storage.take<unsigned>(count);
        }
    }

    template <class Index>
    cudaError_t run(const T *in, const Index *map, T *out, size_t n, cudaStream_t stream) {
        size_t cached_bytes = 0;
        COALESCE_TRY(find_cached_bytes(&cached_bytes));
        if (n > UINT_MAX || !may_gain(n, cached_bytes))
            return move_rows<mapped::target>(in, index_in<Index>{map}, out, n, stream);
        return as_blobs(in, out, [&](auto *from, auto *to) {
            if constexpr (is_narrow)
                return by_windows(from, map, to, n, cached_bytes, stream);
            else
                return by_inverse(from, map, to, n, cached_bytes, stream);
        });
    }

  private:
    static constexpr bool is_narrow = sizeof(T) <= sizeof(size_t);
    carver start;

    static bool may_gain(size_t n, size_t cached_bytes) {
        return sizeof(T) % sector_bytes != 0 && n > cached_bytes / sizeof(T);
    }

    template <class Blob, class Index>
    cudaError_t by_windows(const Blob *in, const Index *map, Blob *out, size_t n,
                           size_t cached_bytes, cudaStream_t stream) {
        grouped<Blob> windows(start, n);
        if (!windows.choose_windows(n, cached_bytes))
            return move_rows<mapped::target>(in, index_in<Index>{map}, out, n, stream);
        return scatter_by_windows(windows, item_of<Blob>{in}, map, out, direct_targets::all, n,
                                  stream);
    }

    template <class Blob, class Index>
    cudaError_t by_inverse(const Blob *in, const Index *map, Blob *out, size_t n,
                           size_t cached_bytes, cudaStream_t stream) {
        inverter inversion(start, n);
        unsigned *const inverse = start.take<unsigned>(n);
        COALESCE_TRY(inversion.invert_if_it_pays(map, inverse, n, cached_bytes, stream));
        const geometry shape = {block_threads, block_threads * rows_depth<mapped::source, Blob>};
        return launch(inverted_kernel<Blob, Index>, chained(shape), n * Blob::count, stream, in,
                      map, inverse, inversion.windows.goes_direct(), out, n);
    }
};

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
    inverter inversion(storage, n);
    COALESCE_TRY(storage.settle(bytes, n, read_only(map, n), written(inverse, n)));
    if (!temp || n == 0)
        return cudaSuccess;
    size_t cached_bytes = 0;
    COALESCE_TRY(find_cached_bytes(&cached_bytes));
    return inversion.invert(map, inverse, n, cached_bytes, stream);
}

// out[map[i]] = in[i], where `out` has `out_count` records. One that no index names keeps its
// value. A first call with temp = nullptr only sets `bytes`.
//
//   size_t bytes;
//   coalesce::scatter(nullptr, bytes, particles, slots, bins, slot_count, n);
//   cudaMalloc(&temp, bytes);
//   coalesce::scatter(temp, bytes, particles, slots, bins, slot_count, n);
template <class In, class Index, class Out, detail::if_arrays<In, Out> = 0>
cudaError_t scatter(void *temp, size_t &bytes, In in, const Index *map, Out out, size_t out_count,
                    size_t n, reach hint, cudaStream_t stream = nullptr) {
    using namespace detail;
    static_assert(std::is_integral_v<Index>, "A map's indices must be integers.");
    auto from = simplest_array(in);
    auto to = simplest_array(out);
    constexpr bool moves_bytes = hold_the_same_bytes<decltype(from), decltype(to)>;
    carver storage(temp);
    // An output with room to spare has gaps, so its sectors cannot be made whole.
    const bool may_take_passes = moves_bytes && hint == reach::anywhere && out_count <= n;
    sector_scatter<record_of<Out>> passes(storage, may_take_passes ? n : 0);
    COALESCE_TRY(
        storage.settle(bytes, n, read_only(from, n), read_only(map, n), written(to, out_count)));
    if (!temp || n == 0)
        return cudaSuccess;
    if constexpr (moves_bytes) {
        if (may_take_passes && out_count == n)
            return passes.run(from, map, to, n, stream);
        return permute<mapped::target>(from, map, to, n, out_count < n ? reach::anywhere : hint,
                                       stream);
    } else {
        return copy_records(from, same_index{}, to, index_in<Index>{map}, n, stream);
    }
}

template <class In, class Index, class Out, detail::if_arrays<In, Out> = 0>
cudaError_t scatter(void *temp, size_t &bytes, In in, const Index *map, Out out, size_t out_count,
                    detail::second_count n, cudaStream_t stream = nullptr) {
    return coalesce::scatter(temp, bytes, in, map, out, out_count, n.value, reach::anywhere,
                             stream);
}

// The same for a permutation of 0..n-1. Larger targets are right too, but take longer.
template <class In, class Index, class Out, detail::if_arrays<In, Out> = 0>
cudaError_t scatter(void *temp, size_t &bytes, In in, const Index *map, Out out, size_t n,
                    reach hint, cudaStream_t stream = nullptr) {
    return coalesce::scatter(temp, bytes, in, map, out, n, n, hint, stream);
}

template <class In, class Index, class Out, detail::if_arrays<In, Out> = 0>
cudaError_t scatter(void *temp, size_t &bytes, In in, const Index *map, Out out, size_t n,
                    cudaStream_t stream = nullptr) {
    return coalesce::scatter(temp, bytes, in, map, out, n, n, reach::anywhere, stream);
}

COALESCE_END
