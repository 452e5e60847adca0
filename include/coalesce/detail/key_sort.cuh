// The ways to sort records by a key, on CUB's sorts.
#pragma once

#include "coalesce/detail/permute.cuh"

#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

// A program may have wrapped either library in a namespace of its own, so their macros name them.
COALESCE_BEGIN(coalesce::detail)

template <class Key>
constexpr bool is_radix_key = (std::is_arithmetic_v<Key> && sizeof(Key) <= sizeof(size_t)) ||
                              std::is_same_v<Key, __half> || std::is_same_v<Key, __nv_bfloat16>;

template <class KeyOf, class T>
struct key_of {
#ifdef __CUDACC_EXTENDED_LAMBDA__
    static_assert(
        !__nv_is_extended_device_lambda_closure_type(KeyOf) ||
            __nv_is_extended_device_lambda_with_preserved_return_type(KeyOf),
        "The host cannot see what a __device__ lambda returns, so name it, as in -> int.");
#endif
    using result = std::decay_t<decltype(std::declval<KeyOf &>()(std::declval<const T &>()))>;
    static_assert(
        is_radix_key<result>,
        "The key must return an integer, a float, a double, a __half or a __nv_bfloat16.");
    using type = std::conditional_t<std::is_same_v<result, bool>, unsigned char, result>;
};

// A warp reads one key of 32 records, and writes contiguous bytes.
template <class Key, class KeyAt>
struct extract_key {
    KeyAt key_at;
    Key *keys;
    unsigned *indices;

    __device__ void operator()(size_t i) {
        keys[i] = key_at(i);
        indices[i] = static_cast<unsigned>(i);
    }
};

// Finds the stable order of n keys by a radix sort, in storage that it has taken.
template <class Key>
class index_sorter {
  public:
    cudaError_t plan(carver &storage, size_t n) {
        if (n > INT_MAX)
            return cudaErrorInvalidValue;
        count = static_cast<int>(n);
        for (int side = 0; side < 2; side++) {
            keys.d_buffers[side] = storage.take<Key>(n);
            indices.d_buffers[side] = storage.take<unsigned>(n);
        }
        if (n > 0)
            COALESCE_TRY(CUB_NS_QUALIFIER::DeviceRadixSort::SortPairs(nullptr, radix_bytes, keys,
                                                                      indices, count));
        radix_memory = storage.take<unsigned char>(radix_bytes);
        return cudaSuccess;
    }

    template <class KeyAt>
    cudaError_t sort(KeyAt key_at, cudaStream_t stream) {
        COALESCE_TRY(for_each_index(
            count, extract_key<Key, KeyAt>{key_at, keys.Current(), indices.Current()}, stream));
        return CUB_NS_QUALIFIER::DeviceRadixSort::SortPairs(
            radix_memory, radix_bytes, keys, indices, count, 0, sizeof(Key) * CHAR_BIT, stream);
    }

    const unsigned *order() { return indices.Current(); }

  private:
    int count = 0;
    CUB_NS_QUALIFIER::DoubleBuffer<Key> keys;
    CUB_NS_QUALIFIER::DoubleBuffer<unsigned> indices;
    void *radix_memory = nullptr;
    size_t radix_bytes = 0;
};

// Only (key, index) goes through the passes, and each record moves once.
template <class Key, class In, class Out, class KeyOf>
cudaError_t radix_sort(void *temp, size_t &bytes, In in, Out out, size_t n, KeyOf key,
                       cudaStream_t stream) {
    carver storage(temp);
    index_sorter<Key> sorter;
    COALESCE_TRY(sorter.plan(storage, n));
    COALESCE_TRY(storage.settle(bytes, n, read_only(in, n), written(out, n)));
    if (!temp || n == 0)
        return cudaSuccess;
    COALESCE_TRY(sorter.sort(applied_to<In, KeyOf>{in, key}, stream));
    return gather_records(in, index_in<unsigned>{sorter.order()}, out, n, stream);
}

// A key of up to 32 bits as an unsigned number, whose order is the radix sort's.
template <class Key>
COALESCE_DEVICE unsigned rank_of(Key key) {
    constexpr unsigned sign = 1U << (sizeof(Key) * CHAR_BIT - 1);
    constexpr unsigned all_bits = sign | (sign - 1);
    const unsigned key_bits = same_bytes<bits<sizeof(Key)>>(key);
    if constexpr (!std::is_integral_v<Key>)
        return key_bits > sign ? key_bits ^ all_bits : key_bits | sign; // So -0 equals 0.
    else
        return std::is_signed_v<Key> ? key_bits ^ sign : key_bits;
}

// A rank above its index makes ties keep their order.
using ranked_index = unsigned long long;

template <class Key, class T, class KeyOf>
struct rank_at {
    const T *records;
    mutable KeyOf key;

    __device__ ranked_index operator()(unsigned i) const {
        return ranked_index{rank_of<Key>(key(records[i]))} << 32 | i;
    }
};

struct rising {
    __device__ bool operator()(ranked_index a, ranked_index b) const { return a < b; }
};

struct index_of_rank {
    const ranked_index *ranked;
    __device__ size_t operator()(size_t i) const { return static_cast<unsigned>(ranked[i]); }
};

template <class Key, class T, class KeyOf>
cudaError_t merge_indices(void *temp, size_t &bytes, const T *in, T *out, size_t n, KeyOf key,
                          cudaStream_t stream) {
    using counter = THRUST_NS_QUALIFIER::counting_iterator<unsigned>;
    const THRUST_NS_QUALIFIER::transform_iterator<rank_at<Key, T, KeyOf>, counter, ranked_index,
                                                  ranked_index>
        unsorted(counter(0), {in, key});
    carver storage(temp);
    ranked_index *const ranked = storage.take<ranked_index>(n);
    size_t merge_bytes = 0;
    const auto merge = [&](void *memory) {
        return CUB_NS_QUALIFIER::DeviceMergeSort::SortKeysCopy(
            memory, merge_bytes, unsorted, ranked, static_cast<int>(n), rising{}, stream);
    };
    COALESCE_TRY(merge(nullptr));
    void *const memory = storage.take<unsigned char>(merge_bytes);
    COALESCE_TRY(storage.settle(bytes, n, read_only(in, n), written(out, n)));
    if (!temp)
        return cudaSuccess;
    COALESCE_TRY(merge(memory));
    return move_rows<mapped::source>(in, index_of_rank{ranked}, out, n, stream);
}

template <class Key, class T, class KeyOf>
struct by_rank {
    mutable KeyOf key;

    __device__ bool operator()(const blob_like<T> &a, const blob_like<T> &b) const {
        return rank_of<Key>(key(reinterpret_cast<const T &>(a))) <
               rank_of<Key>(key(reinterpret_cast<const T &>(b)));
    }
};

// CUB's merge is stable.
template <class Key, class T, class KeyOf>
cudaError_t merge_records(void *temp, size_t &bytes, const T *in, T *out, size_t n, KeyOf key,
                          cudaStream_t stream) {
    size_t merge_bytes = 0;
    const auto merge = [&](void *memory) {
        return CUB_NS_QUALIFIER::DeviceMergeSort::SortKeysCopy(
            memory, merge_bytes, reinterpret_cast<const blob_like<T> *>(in),
            reinterpret_cast<blob_like<T> *>(out), static_cast<int>(n), by_rank<Key, T, KeyOf>{key},
            stream);
    };
    COALESCE_TRY(merge(nullptr));
    carver storage(temp);
    void *const memory = storage.take<unsigned char>(merge_bytes);
    COALESCE_TRY(storage.settle(bytes, n, read_only(in, n), written(out, n)));
    return temp ? merge(memory) : cudaSuccess;
}

// For few records a merge takes fewer launches than the passes of a radix sort. A record that is
// hardly wider than a key and an index goes through the merge itself.
template <class T>
constexpr size_t most_merged = sizeof(T) < vector_bytes ? tuning::most_merged_narrow
                                                        : tuning::most_merged_records;

template <class Key, class T, class KeyOf>
cudaError_t merge_sort(void *temp, size_t &bytes, const T *in, T *out, size_t n, KeyOf key,
                       cudaStream_t stream) {
    if constexpr (sizeof(T) < vector_bytes)
        return merge_records<Key>(temp, bytes, in, out, n, key, stream);
    else
        return merge_indices<Key>(temp, bytes, in, out, n, key, stream);
}

COALESCE_END
