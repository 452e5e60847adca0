// Sorts records by a key. Only (key, index) goes through the passes, and each record moves once.
#pragma once

#if __cplusplus >= 201703L // or CUB would bury our one line of error
#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#endif

#include "coalesce/detail/permute.cuh"
#include "coalesce/for_each.cuh"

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

template <class KeyOf, class T>
using key_type = typename key_of<KeyOf, T>::type;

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

// A key of up to 32 bits and its index as one number, whose order is the radix sort's.
template <class Key, class KeyAt>
struct ranked_key {
    KeyAt key_at;

    __device__ unsigned long long operator()(unsigned i) const {
        constexpr unsigned sign = 1U << (sizeof(Key) * CHAR_BIT - 1), all = sign | (sign - 1);
        unsigned key = same_bytes<bits<sizeof(Key)>>(Key(const_cast<KeyAt &>(key_at)(i)));
        if constexpr (!std::is_integral_v<Key>) // -0 is 0
            key = key > sign ? key ^ all : key | sign;
        else if constexpr (std::is_signed_v<Key>)
            key ^= sign;
        return static_cast<unsigned long long>(key) << 32 | i;
    }
};

struct rising {
    __device__ bool operator()(unsigned long long a, unsigned long long b) const { return a < b; }
};

struct index_in {
    const unsigned long long *ranked;
    __device__ unsigned operator()(size_t i) const { return static_cast<unsigned>(ranked[i]); }
};

// For few records a merge takes fewer launches than the passes of a radix sort.
template <class Key, class T, class KeyOf>
cudaError_t merge_sort(void *temp, size_t &bytes, const T *in, T *out, size_t n, KeyOf key,
                       cudaStream_t stream) {
    using number = unsigned long long;
    using key_at = apply_to<T, KeyOf>;
    const thrust::transform_iterator<ranked_key<Key, key_at>, thrust::counting_iterator<unsigned>,
                                     number, number>
        keys(thrust::counting_iterator<unsigned>(0), {{in, key}});
    carver storage(temp);
    number *const ranked = storage.take<number>(n);
    size_t merge_bytes = 0;
    const auto merge = [&](void *memory) {
        return cub::DeviceMergeSort::SortKeysCopy(memory, merge_bytes, keys, ranked,
                                                  static_cast<int>(n), rising{}, stream);
    };
    COALESCE_TRY(merge(nullptr));
    void *const memory = storage.take<unsigned char>(merge_bytes);
    COALESCE_TRY(storage.settle(bytes, n, range_of(in, n), range_of(out, n)));
    if (!temp)
        return cudaSuccess;
    COALESCE_TRY(merge(memory));
    return gather_computed(in, index_in{ranked}, out, n, stream);
}

template <class Key, class T, class KeyOf>
struct by_rank {
    KeyOf key;

    template <class Blob>
    __device__ bool operator()(const Blob &a, const Blob &b) const {
        const auto rank = [&](const Blob &record) {
            return ranked_key<Key, apply_to<T, KeyOf>>{{reinterpret_cast<const T *>(&record), key}}(
                0);
        };
        return rank(a) < rank(b);
    }
};

// A record that is hardly wider than a key and an index goes through the merge itself, which is
// stable.
template <class Key, class T, class KeyOf>
cudaError_t merge_records(void *temp, size_t &bytes, const T *in, T *out, size_t n, KeyOf key,
                          cudaStream_t stream) {
    using plain = blob<sizeof(T), widest_access(alignof(T))>;
    size_t merge_bytes = 0;
    const auto merge = [&](void *memory) {
        return cub::DeviceMergeSort::SortKeysCopy(
            memory, merge_bytes, reinterpret_cast<const plain *>(in),
            reinterpret_cast<plain *>(out), static_cast<int>(n), by_rank<Key, T, KeyOf>{key},
            stream);
    };
    COALESCE_TRY(merge(nullptr));
    carver storage(temp);
    void *const memory = storage.take<unsigned char>(merge_bytes);
    COALESCE_TRY(storage.settle(bytes, n, range_of(in, n), range_of(out, n)));
    return temp ? merge(memory) : cudaSuccess;
}

// Finds the stable order of n keys, in storage that it has taken.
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
            COALESCE_TRY(
                cub::DeviceRadixSort::SortPairs(nullptr, radix_bytes, keys, indices, count));
        radix_memory = storage.take<unsigned char>(radix_bytes);
        return cudaSuccess;
    }

    template <class KeyAt>
    cudaError_t sort(KeyAt key_at, cudaStream_t stream) {
        COALESCE_TRY(for_each_index(
            count, extract_key<Key, KeyAt>{key_at, keys.Current(), indices.Current()}, stream));
        return cub::DeviceRadixSort::SortPairs(radix_memory, radix_bytes, keys, indices, count, 0,
                                               sizeof(Key) * CHAR_BIT, stream);
    }

    const unsigned *order() { return indices.Current(); }

  private:
    int count = 0;
    cub::DoubleBuffer<Key> keys;
    cub::DoubleBuffer<unsigned> indices;
    void *radix_memory = nullptr;
    size_t radix_bytes = 0;
};

COALESCE_END

COALESCE_BEGIN(coalesce)

// Copies `in` to `out` in the stable, rising order of key(record), which is a number. n is below
// 2^31. A first call with temp = nullptr only sets `bytes`.
//
//   coalesce::sort(temp, bytes, particles, sorted, n,
//                  [] __device__(const particle &p) -> int { return p.cell; });
template <class T, class KeyOf, std::enable_if_t<std::is_class_v<KeyOf>, int> = 0>
cudaError_t sort(void *temp, size_t &bytes, const T *in, T *out, size_t n, KeyOf key,
                 cudaStream_t stream = nullptr) {
    using namespace detail;
    using Key = key_type<KeyOf, T>;
    if constexpr (sizeof(Key) <= sizeof(unsigned) && sizeof(T) < VECTOR_BYTES) {
        if (n > 0 && n <= MOST_MERGED_NARROW)
            return merge_records<Key>(temp, bytes, in, out, n, key, stream);
    } else if constexpr (sizeof(Key) <= sizeof(unsigned)) {
        if (n > 0 && n <= MOST_MERGED_RECORDS)
            return merge_sort<Key>(temp, bytes, in, out, n, key, stream);
    }
    carver storage(temp);
    index_sorter<Key> sorter;
    COALESCE_TRY(sorter.plan(storage, n));
    COALESCE_TRY(storage.settle(bytes, n, range_of(in, n), range_of(out, n)));
    if (!temp || n == 0)
        return cudaSuccess;
    COALESCE_TRY(sorter.sort(apply_to<T, KeyOf>{in, key}, stream));
    return permute<mapped::source>(in, sorter.order(), out, n, reach::anywhere, stream);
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
    const auto radix_sort = [&](void *memory) {
        return cub::DeviceRadixSort::SortKeys(memory, radix_bytes, in, out, static_cast<int>(n), 0,
                                              sizeof(T) * CHAR_BIT, stream);
    };
    COALESCE_TRY(n ? radix_sort(nullptr) : cudaSuccess);
    carver storage(temp);
    void *const memory = storage.take<unsigned char>(radix_bytes);
    COALESCE_TRY(storage.settle(bytes, n, range_of(in, n), range_of(out, n)));
    return temp && n ? radix_sort(memory) : cudaSuccess;
}

COALESCE_END
