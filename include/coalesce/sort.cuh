// Sorts records by a key.
#pragma once

#include "coalesce/detail/key_sort.cuh"

COALESCE_BEGIN(coalesce)

// Copies `in` to `out` in the stable, rising order of key(record), which is a number. n is below
// 2^31. A first call with temp = nullptr only sets `bytes`.
//
//   coalesce::sort(temp, bytes, particles, sorted, n,
//                  [] __device__(const particle &p) -> int { return p.cell; });
template <class In, class Out, class KeyOf, detail::if_arrays<In, Out> = 0,
          detail::only_if<std::is_class_v<KeyOf>> = 0>
cudaError_t sort(void *temp, size_t &bytes, In in, Out out, size_t n, KeyOf key,
                 cudaStream_t stream = nullptr) {
    using namespace detail;
    using Key = typename key_of<KeyOf, record_of<In>>::type;
    auto from = simplest_array(in);
    auto to = simplest_array(out);
    if constexpr (hold_the_same_bytes<decltype(from), decltype(to)> && sizeof(Key) <= word_bytes) {
        constexpr size_t most = most_merged<record_of<In>>;
        if (n > 0 && n <= most)
            return merge_sort<Key>(temp, bytes, from, to, n, key, stream);
        // Storage for n has to serve fewer records too, which are merged.
        if (n > 0 && !temp) {
            size_t merge_bytes = 0;
            COALESCE_TRY(merge_sort<Key>(nullptr, merge_bytes, from, to, most, key, stream));
            COALESCE_TRY(radix_sort<Key>(nullptr, bytes, from, to, n, key, stream));
            bytes = std::max(bytes, merge_bytes);
            return cudaSuccess;
        }
    }
    return radix_sort<Key>(temp, bytes, from, to, n, key, stream);
}

// The same for bare numbers, which need no indices.
template <class T>
cudaError_t sort(void *temp, size_t &bytes, const T *in, T *out, size_t n,
                 cudaStream_t stream = nullptr) {
    using namespace detail;
    static_assert(is_radix_key<T>, "Only numbers have an order of their own: give sort a key.");
    if (n > INT_MAX)
        return cudaErrorInvalidValue;
    size_t radix_bytes = 0;
    const auto sort_keys = [&](void *memory) {
        return CUB_NS_QUALIFIER::DeviceRadixSort::SortKeys(
            memory, radix_bytes, in, out, static_cast<int>(n), 0, sizeof(T) * CHAR_BIT, stream);
    };
    COALESCE_TRY(n ? sort_keys(nullptr) : cudaSuccess);
    carver storage(temp);
    void *const memory = storage.take<unsigned char>(radix_bytes);
    COALESCE_TRY(storage.settle(bytes, n, read_only(in, n), written(out, n)));
    return temp && n ? sort_keys(memory) : cudaSuccess;
}

COALESCE_END
