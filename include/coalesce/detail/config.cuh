// What the library asks of a compiler, and the macros that hide their differences.
#pragma once

#if __cplusplus < 201703L
#error "Coalesce needs C++17: pass -std=c++17 or later"
// Thrust and CUB would say so three more times.
#define CCCL_IGNORE_DEPRECATED_CPP_DIALECT
#endif

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 600
#error "Coalesce needs a newer GPU than the compiler's default: pass -arch=sm_75 or later"
#endif

#include <cstddef>
#include <type_traits>

#include "coalesce/version.h"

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

// The second launch bound of a kernel, which caps its registers. The caps were chosen for sm_90,
// and elsewhere they can spill. A debug build has none either, as its functions are not inlined,
// and the linker refuses a call to one that needs more than the cap.
#if defined(__CUDACC_DEBUG__) || (defined(__CUDA_ARCH__) && __CUDA_ARCH__ != 900)
#define COALESCE_BLOCKS_PER_SM(count) 0
#else
#define COALESCE_BLOCKS_PER_SM(count) (count)
#endif

// These enclose kernels and the functions that launch them. Each shared object can have a CUDA
// runtime of its own, which knows only that object's kernels, so the linker must not share them.
#define COALESCE_BEGIN(scope) _Pragma("GCC visibility push(hidden)") namespace scope {
#define COALESCE_END                                                                               \
    }                                                                                              \
    _Pragma("GCC visibility pop")

namespace coalesce::detail {

// As a template parameter that defaults to 0, this removes an overload unless the condition holds.
template <bool Condition>
using only_if = std::enable_if_t<Condition, int>;

} // namespace coalesce::detail
