// Records as bytes, for kernels that only move them.
#ifndef COALESCE_V2_BYTES_CUH
#define COALESCE_V2_BYTES_CUH

#include "coalesce/core/hardware.h"

#ifdef __CUDACC__
#define COALESCE_DEVICE __device__ __forceinline__
#define COALESCE_HOST_DEVICE __host__ __device__ __forceinline__
#else
#define COALESCE_HOST_DEVICE inline
#endif

#ifdef __CUDA_ARCH__
#define COALESCE_UNROLL _Pragma("unroll")
#else
#define COALESCE_UNROLL
#endif

// Each shared object can have a CUDA runtime of its own, which knows only that object's kernels.
// So no kernel, and no function that launches one, may be shared between them by the linker.
#ifdef __CUDACC_RTC__
#define COALESCE_BEGIN_HIDDEN
#define COALESCE_END_HIDDEN
#else
#define COALESCE_BEGIN_HIDDEN _Pragma("GCC visibility push(hidden)")
#define COALESCE_END_HIDDEN _Pragma("GCC visibility pop")
#endif

#ifdef __CUDACC__
namespace coalesce {
namespace v2 {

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
    static_assert(sizeof(To) == sizeof(From), "The sizes differ.");
    alignas(To) alignas(From) unsigned char bytes[sizeof(To)];
    memcpy(bytes, static_cast<const void *>(__builtin_addressof(from)), sizeof(To));
    return *reinterpret_cast<const To *>(bytes);
}

COALESCE_HOST_DEVICE size_t address_of(const void *pointer) {
    return reinterpret_cast<size_t>(pointer);
}

COALESCE_DEVICE unsigned thread_rank() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

COALESCE_DEVICE unsigned thread_count() {
    return blockDim.x * blockDim.y * blockDim.z;
}

} // namespace v2
} // namespace coalesce
#endif

#endif
