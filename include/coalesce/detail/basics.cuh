// What all the kernels share. It needs no standard header, so NVRTC can compile it.
#pragma once

#if __cplusplus < 201703L
#error "Coalesce needs C++17: pass -std=c++17 or later"
#endif

#include "coalesce/detail/tuning.h"

#define COALESCE_DEVICE __device__ __forceinline__

// Each shared object can have a CUDA runtime of its own, which knows only that object's kernels.
// So no kernel, and no function that launches one, may be shared between them by the linker.
#ifdef __CUDACC_RTC__
#define COALESCE_BEGIN_HIDDEN
#define COALESCE_END_HIDDEN
#else
#define COALESCE_BEGIN_HIDDEN _Pragma("GCC visibility push(hidden)")
#define COALESCE_END_HIDDEN _Pragma("GCC visibility pop")
#endif

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 600
#error "Coalesce needs a newer GPU than the compiler's default: pass -arch=sm_75 or later"
#endif

namespace coalesce::detail {

// A launch's shared memory. The bulk engine loses 5 to 10% unless it is aligned to 128 bytes.
extern __shared__ __align__(128) unsigned char block_memory[];

template <unsigned Bytes>
struct unit;
template <>
struct unit<1> {
    using type = unsigned char;
};
template <>
struct unit<2> {
    using type = unsigned short;
};
template <>
struct unit<4> {
    using type = unsigned;
};
template <>
struct unit<8> {
    using type = unsigned long long;
};
template <>
struct unit<16> {
    using type = uint4;
};

// The type that one instruction of that width loads or stores.
template <unsigned Bytes>
using bits = typename unit<Bytes>::type;

// A record to a kernel that only moves it: so many chunks of one instruction each.
template <unsigned Bytes, unsigned ChunkBytes>
struct blob {
    using chunk = bits<ChunkBytes>;
    static constexpr unsigned count = Bytes / ChunkBytes;
    chunk chunks[count];
};

// The same bytes as another type, which needs no constructor.
template <class To, class From>
COALESCE_DEVICE To same_bytes(const From &from) {
    static_assert(sizeof(To) == sizeof(From));
    alignas(To) alignas(From) unsigned char bytes[sizeof(To)];
    memcpy(bytes, &from, sizeof(To));
    return *reinterpret_cast<const To *>(bytes);
}

template <class T>
__host__ __device__ constexpr bool check_record() {
    static_assert(__is_trivially_copyable(T),
                  "Coalesce moves records as bytes, so their type must be trivially copyable.");
    return true;
}

__host__ __device__ inline size_t address_of(const void *pointer) {
    return reinterpret_cast<size_t>(pointer);
}

COALESCE_DEVICE unsigned thread_rank() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

COALESCE_DEVICE unsigned thread_count() {
    return blockDim.x * blockDim.y * blockDim.z;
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
