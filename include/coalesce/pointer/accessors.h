/* What the C names of an emitted header are made of. This is C11, C++ and CUDA. */
#ifndef COALESCE_POINTER_ACCESSORS_H
#define COALESCE_POINTER_ACCESSORS_H

#include <assert.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "coalesce/pointer/layout.h"
#include "coalesce/version.h"

#define COALESCE_HOST_FUNCTION __attribute__((unused)) static inline
#ifdef __CUDACC__
#define COALESCE_FUNCTION __attribute__((unused)) static __host__ __device__ __forceinline__
#else
#define COALESCE_FUNCTION COALESCE_HOST_FUNCTION
#endif

/* ---- The types of a struct's members. A wrapper such as std::atomic is accessed as its number. */

#ifdef __cplusplus
#include <type_traits>
#define COALESCE_TYPE_OF(record, member) std::decay<decltype(((record *)0)->member)>::type
#define COALESCE_TYPE_OF_BITS(record, member) COALESCE_TYPE_OF(record, member)
#define COALESCE_TYPE_OF_WRAPPER(record, member, number)                                           \
    std::conditional<std::is_copy_assignable<COALESCE_TYPE_OF(record, member)>::value,             \
                     COALESCE_TYPE_OF(record, member), number>::type
#define COALESCE_SAME_TYPE(one, other) (std::is_same<one, other>::value)
#else
#define COALESCE_TYPE_OF(record, member) __typeof__(((void)0, ((record *)0)->member))
#define COALESCE_TYPE_OF_BITS(record, member) __typeof__(((record *)0)->member + 0)
#define COALESCE_TYPE_OF_WRAPPER(record, member, number) COALESCE_TYPE_OF(record, member)
#define COALESCE_SAME_TYPE(one, other) __builtin_types_compatible_p(one, other)
#endif

/* ---- Checks that the struct is still what the header was written for. */

/* The advisor defines this to read a changed struct whose file includes the old header. */
#ifdef COALESCE_READING_STRUCT
#define COALESCE_CHECK(condition, what) static_assert(1, "")
#else
#define COALESCE_CHECK(condition, what)                                                            \
    static_assert(condition, "the struct has changed: " what "; run coalesce-advise again")
#endif

#define COALESCE_CHECK_STRUCT(record, size, align)                                                 \
    COALESCE_CHECK(sizeof(record) == (size) && __alignof__(record) == (align),                     \
                   "its size or its alignment")
#define COALESCE_CHECK_MEMBER(record, member, offset, size)                                        \
    COALESCE_CHECK(__builtin_offsetof(record, member) == (offset) &&                               \
                       sizeof(((record *)0)->member) == (size),                                    \
                   "the offset or the size of " #member)
#define COALESCE_CHECK_NUMBER(record, member, offset, number)                                      \
    COALESCE_CHECK(__builtin_offsetof(record, member) == (offset) &&                               \
                       COALESCE_SAME_TYPE(COALESCE_TYPE_OF(record, member), number),               \
                   "the offset or the type of " #member)

/* A new member in a hole changes no size and no offset. C++ counts the members of the class at
 * `path` by binding `names` to them, and C by initialising them with `zeros`. */
#define COALESCE_BARE(...) __VA_ARGS__
#if defined(COALESCE_READING_STRUCT) || (defined(__cplusplus) && __cplusplus < 201703L)
#define COALESCE_CHECK_NO_NEW_MEMBER(check, record, path, names, zeros)
#elif defined(__cplusplus)
#define COALESCE_CHECK_NO_NEW_MEMBER(check, record, path, names, zeros)                            \
    COALESCE_HOST_FUNCTION void check(const record *coalesce_record) {                             \
        [[maybe_unused]] const auto &[COALESCE_BARE names] = coalesce_record path;                 \
        (void)coalesce_0;                                                                          \
    }
#else
#define COALESCE_CHECK_NO_NEW_MEMBER(check, record, path, names, zeros)                            \
    __attribute__((unused)) static const __typeof__(((record *)0)path) check = {                   \
        COALESCE_BARE zeros};
#endif

#ifdef __NVCC__
#define COALESCE_NVCC_PRAGMA(text) _Pragma(#text)
#else
#define COALESCE_NVCC_PRAGMA(text)
#endif

/* Compilers warn of offsetof in a class that is not of standard layout, though it works there. */
#ifdef __cplusplus
#define COALESCE_BEGIN_CHECKS                                                                      \
    _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Winvalid-offsetof\"")        \
        COALESCE_NVCC_PRAGMA(nv_diagnostic push) COALESCE_NVCC_PRAGMA(nv_diag_suppress 1427)
#define COALESCE_END_CHECKS COALESCE_NVCC_PRAGMA(nv_diagnostic pop) _Pragma("GCC diagnostic pop")
#else
#define COALESCE_BEGIN_CHECKS                                                                      \
    _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wmissing-braces\"")          \
        _Pragma("GCC diagnostic error \"-Wmissing-field-initializers\"")
#define COALESCE_END_CHECKS _Pragma("GCC diagnostic pop")
#endif

/* ---- Reaching a scalar. */

/* Where `size` bytes at `offset` of record i lie, in the group that has this stride and tile. What
 * this says of alignment lets the compiler merge accesses into vectors. */
COALESCE_FUNCTION unsigned char *coalesce_address(unsigned char *memory, size_t capacity, size_t i,
                                                  size_t earlier_bytes, size_t stride, size_t tile,
                                                  size_t offset, size_t size) {
    unsigned char *const aligned = (unsigned char *)__builtin_assume_aligned(memory, 16);
    const size_t whole_tiles = capacity & ~(size_t)255;
    return aligned + whole_tiles * earlier_bytes +
           coalesce_offset_in_group(i, stride, tile, offset, size);
}

#define COALESCE_COPY(to, from, size, align)                                                       \
    memcpy(__builtin_assume_aligned(to, align), __builtin_assume_aligned(from, align), size)
#define COALESCE_STORE(in_layout, in_struct, size, align)                                          \
    COALESCE_COPY(in_layout, in_struct, size, align);
#define COALESCE_LOAD(in_layout, in_struct, size, align)                                           \
    COALESCE_COPY(in_struct, in_layout, size, align);

/* These are the bodies of getters and setters. A member of a packed struct is moved by bytes. */
#define COALESCE_GET(type, from) return *(type const *)(const void *)(from)
#define COALESCE_SET(type, to, value) *(type *)(void *)(to) = (value)
#define COALESCE_GET_UNALIGNED(type, from)                                                         \
    unsigned char coalesce_bytes[sizeof(type)] __attribute__((aligned(16)));                       \
    memcpy(coalesce_bytes, from, sizeof coalesce_bytes);                                           \
    const void *const coalesce_value = coalesce_bytes;                                             \
    return *(type const *)coalesce_value
#define COALESCE_SET_UNALIGNED(type, to, value) memcpy(to, (const void *)&(value), sizeof(type))

/* These two are for a bit-field of `count` bits, from bit `first` on. */
COALESCE_FUNCTION int64_t coalesce_read_bits(const unsigned char *at, unsigned first,
                                             unsigned count, bool is_signed) {
    uint64_t bits = at[first / 8] >> first % 8;
    for (unsigned had = 8 - first % 8; had < count; had += 8)
        bits |= (uint64_t)at[(first + had) / 8] << had;
    bits <<= 64 - count;
    return is_signed ? (int64_t)bits >> (64 - count) : (int64_t)(bits >> (64 - count));
}

COALESCE_FUNCTION void coalesce_write_bits(unsigned char *at, unsigned first, unsigned count,
                                           uint64_t bits) {
    for (unsigned done = 0; done < count;) {
        const unsigned shift = (first + done) % 8;
        const unsigned mask = (count - done < 8 ? (1U << (count - done)) - 1 : 255U) << shift;
        unsigned char *const byte = at + (first + done) / 8;
        *byte = (unsigned char)((*byte & ~mask) | ((unsigned)(bits >> done) << shift & mask));
        done += 8 - shift;
    }
}

#endif
