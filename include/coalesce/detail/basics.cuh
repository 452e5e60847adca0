// What all the kernels share. NVRTC compiles it too, with no standard header.
#pragma once

#if __cplusplus < 201703L
#error "Coalesce needs C++17: pass -std=c++17 or later"
#endif

#ifndef __CUDACC_RTC__
#include <type_traits>
#endif

#include "coalesce/core/bytes.cuh"
#include "coalesce/detail/geometry.h"

// What launches kernels or depends on the tuning stands between these.
#define COALESCE_BEGIN(scope)                                                                      \
    COALESCE_BEGIN_HIDDEN                                                                          \
    namespace scope {                                                                              \
    inline namespace COALESCE_TUNED {
#define COALESCE_END                                                                               \
    }                                                                                              \
    }                                                                                              \
    COALESCE_END_HIDDEN

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 600
#error "Coalesce needs a newer GPU than the compiler's default: pass -arch=sm_75 or later"
#endif

namespace coalesce::detail {

// A launch's shared memory. The bulk engine loses 5 to 10% unless it is aligned to 128 bytes.
extern __shared__ __align__(128) unsigned char block_memory[];

template <class T>
__host__ __device__ constexpr bool check_record() {
#ifdef __CUDACC_RTC__
    constexpr bool is_plain = __has_trivial_destructor(T);
#else
    constexpr bool is_plain = std::is_trivially_destructible_v<T>;
#endif
    static_assert(is_plain,
                  "Coalesce moves records as bytes, so their type must be trivially destructible.");
    return true;
}

// The records of this block, if each block has `records` of the n.
struct share {
    size_t first;
    unsigned count;
};

COALESCE_DEVICE share block_share(size_t n, unsigned records) {
    const size_t first = blockIdx.x * size_t{records};
    return {first, n - first < records ? static_cast<unsigned>(n - first) : records};
}

// f(record) if that compiles, so that a defaulted parameter keeps its default; else f(record, i).
template <class F, class Record>
COALESCE_DEVICE auto call(F &f, Record &record, size_t, int) -> decltype(void(f(record))) {
    f(record);
}

template <class F, class Record>
COALESCE_DEVICE void call(F &f, Record &record, size_t i, long) {
    f(record, i);
}

} // namespace coalesce::detail
