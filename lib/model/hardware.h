/* The sizes that every NVIDIA GPU has in common, for C11, constexpr C++ and NVRTC. */
#ifndef COALESCE_LIB_MODEL_HARDWARE_H
#define COALESCE_LIB_MODEL_HARDWARE_H

#include "coalesce/pointer/layout.h"

enum {
    WARP_LANES = 32,
    VECTOR_BYTES = 16, /* No thread loads or stores more at once. */
    SECTOR_BYTES = 32,
    LINE_BYTES = 128,
    BLOCK_THREADS = 256, /* A plain kernel has blocks of this size. */
};

COALESCE_RULE unsigned at_least(unsigned value, unsigned floor) {
    return value > floor ? value : floor;
}

COALESCE_RULE unsigned at_most(unsigned value, unsigned limit) {
    return value < limit ? value : limit;
}

/* The widest access that stays aligned at every multiple of `bytes`. */
COALESCE_RULE unsigned widest_access(unsigned bytes) {
    const unsigned capped = bytes | VECTOR_BYTES;
    return capped & (0U - capped);
}

#endif
