// The sizes that every NVIDIA GPU has in common.
#pragma once

#include "coalesce/detail/config.cuh"

namespace coalesce::detail {

constexpr unsigned warp_lanes = 32;
constexpr unsigned all_lanes = ~0U;
constexpr unsigned word_bytes = 4;
constexpr unsigned vector_bytes = 16; // No thread loads or stores more at once.
constexpr unsigned sector_bytes = 32;
constexpr unsigned line_bytes = 128;
constexpr unsigned static_shared_bytes = 48 << 10; // A block can have this much without asking.

COALESCE_HOST_DEVICE constexpr unsigned at_least(unsigned value, unsigned floor) {
    return value > floor ? value : floor;
}

COALESCE_HOST_DEVICE constexpr unsigned at_most(unsigned value, unsigned limit) {
    return value < limit ? value : limit;
}

// The widest access that stays aligned at every multiple of `bytes`.
COALESCE_HOST_DEVICE constexpr unsigned widest_access(unsigned bytes) {
    const unsigned capped = bytes | vector_bytes;
    return capped & (0U - capped);
}

COALESCE_HOST_DEVICE size_t address_of(const volatile void *pointer) {
    return reinterpret_cast<size_t>(pointer);
}

} // namespace coalesce::detail
