// A block-wide load and store of structs, for your own kernel.
#pragma once

#include "coalesce/core/staged.cuh"
#include "coalesce/detail/basics.cuh"

namespace coalesce {

// Shared memory for a tile of up to `Records` records.
template <class T, unsigned Records>
struct alignas(detail::LINE_BYTES) tile_memory {
    unsigned char bytes[Records * sizeof(T) + detail::LINE_BYTES];
};

// Neighbouring records, which a block moves between global and shared memory as one run of bytes.
// DRAM then sees long bursts whatever the struct looks like.
//
//   __shared__ coalesce::tile_memory<particle, 128> memory;
//   const coalesce::tile<particle> tile(memory, particles + first, count);
//   tile.load();
//   if (threadIdx.x < count) {
//       particle p = tile.get(threadIdx.x);
//       p.x += p.vx * dt;
//       tile.set(threadIdx.x, p);
//   }
//   tile.store();
//
// Every thread of the block calls load and store, which are barriers. What is stored is there for
// the next kernel. tile[i] is a record where it lies. T may be const.
template <class T>
class tile : public v2::staged<T> {
    static_assert(detail::check_record<T>());
    static_assert(alignof(T) <= detail::LINE_BYTES, "A tile aligns records to 128 bytes at most.");

  public:
    template <class Record, unsigned Records>
    COALESCE_DEVICE tile(tile_memory<Record, Records> &memory, T *records, unsigned count)
        : tile(memory.bytes, records, count) {
        static_assert(sizeof(Record) >= sizeof(T), "This tile_memory is for smaller records.");
    }

    // `memory` is shared, aligned to 128 bytes, and 128 bytes larger than the records.
    COALESCE_DEVICE tile(unsigned char *memory, T *records, unsigned count)
        : v2::staged<T>(memory, records, count) {}
};

} // namespace coalesce
