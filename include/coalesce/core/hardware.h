/* What every NVIDIA GPU has in common, in what C11 and C++11 have in common. */
#ifndef COALESCE_V2_HARDWARE_H
#define COALESCE_V2_HARDWARE_H

#include "coalesce/core/address.h"

#ifdef __cplusplus
namespace coalesce {
namespace v2 {
#endif

enum {
    WARP_LANES = 32,
    SECTOR_BYTES = 32,
    VECTOR_BYTES = 16, /* the widest load or store of one thread */
    LINE_BYTES = 128,
    STATIC_SHARED_BYTES = 48 << 10, /* what a block can have without asking */
};

COALESCE_RULE unsigned at_least(unsigned value, unsigned floor) {
    return value > floor ? value : floor;
}

COALESCE_RULE unsigned at_most(unsigned value, unsigned limit) {
    return value < limit ? value : limit;
}

/* The widest access that stays aligned at every multiple of `bytes`. */
COALESCE_RULE unsigned widest_access(unsigned bytes) {
    return (bytes | VECTOR_BYTES) & (0U - (bytes | VECTOR_BYTES));
}

/* Shared memory for staged records. The extra line lets them lie at the same place in a line as
 * they do in global memory. */
COALESCE_RULE unsigned staging_bytes(unsigned bytes) {
    return (bytes + 2 * LINE_BYTES - 1) / LINE_BYTES * LINE_BYTES;
}

#ifdef __cplusplus
} // namespace v2
} // namespace coalesce
#endif

#endif
