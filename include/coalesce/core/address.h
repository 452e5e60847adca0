/* The one address formula, in what C11, C++11 and NVRTC have in common.
 *
 * A layout splits a record's scalars into groups, which lie back to back. A group with a tile of 1
 * is an array of structs, and with only one scalar a column. In a wider tile, a power of two, each
 * scalar has a row. */
#ifndef COALESCE_V2_ADDRESS_H
#define COALESCE_V2_ADDRESS_H

#ifndef __CUDACC_RTC__
#include <stddef.h>
#endif

#if defined(__CUDACC__)
#define COALESCE_RULE __host__ __device__ __forceinline__ constexpr
#elif defined(__cplusplus)
#define COALESCE_RULE constexpr
#else
#define COALESCE_RULE __attribute__((unused)) static inline
#endif

/* Where `size` bytes at `offset` of record i lie, from the start of a group of `stride` bytes per
 * record. */
COALESCE_RULE size_t coalesce_v2_place(size_t i, size_t stride, size_t tile, size_t offset,
                                       size_t size) {
    return (i & ~(tile - 1)) * stride + tile * offset + (i & (tile - 1)) * size;
}

/* The records that each group of an emitted layout has room for. As an odd multiple of 256, it lets
 * a compiler prove that two columns differ, and so keep their values in registers over a loop. */
COALESCE_RULE size_t coalesce_v2_capacity(size_t n) {
    return n ? (n + 255) / 256 * 256 | 256 : 0;
}

#endif
