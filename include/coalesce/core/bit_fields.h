/* Reads and writes a bit-field of `count` bits, from bit `first` on. This is C11 too. */
#ifndef COALESCE_V2_BIT_FIELDS_H
#define COALESCE_V2_BIT_FIELDS_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __CUDACC__
#define COALESCE_FN __attribute__((unused)) static __host__ __device__ __forceinline__
#else
#define COALESCE_FN __attribute__((unused)) static inline
#endif

COALESCE_FN int64_t coalesce_v2_read_bits(const unsigned char *at, unsigned first, unsigned count,
                                          bool is_signed) {
    uint64_t bits = at[first / 8] >> first % 8;
    for (unsigned had = 8 - first % 8; had < count; had += 8)
        bits |= (uint64_t)at[(first + had) / 8] << had;
    bits <<= 64 - count;
    return is_signed ? (int64_t)bits >> (64 - count) : (int64_t)(bits >> (64 - count));
}

COALESCE_FN void coalesce_v2_write_bits(unsigned char *at, unsigned first, unsigned count,
                                        uint64_t bits) {
    for (unsigned done = 0, shift = first % 8; done < count; done += 8 - shift, shift = 0) {
        const unsigned mask = (count - done < 8 ? (1U << (count - done)) - 1 : 255U) << shift;
        unsigned char *const byte = at + (first + done) / 8;
        *byte = (unsigned char)((*byte & ~mask) | ((unsigned)(bits >> done) << shift & mask));
    }
}

#endif
