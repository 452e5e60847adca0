// How large a tile is, and how many an SM holds at a time.
#pragma once

#include "coalesce/detail/blocks.cuh"
#include "coalesce/detail/tuning.cuh"

namespace coalesce::detail {

// A limit on the blocks that an SM holds at a time. The default is none.
struct residency {
    unsigned block_bytes = 0; // The limit is as many blocks of this size as keep DRAM busy.
    unsigned spans = 1;       // Those bytes lie in so many contiguous pieces.
    unsigned extra_blocks = 0;
    unsigned fewest_blocks = 0;

    // The result is 0 for no limit.
    COALESCE_HOST_DEVICE constexpr unsigned blocks_on(int major_capability) const {
        if (block_bytes == 0)
            return 0;
        const unsigned wanted_bytes =
            tuning::in_flight_bytes(major_capability) + tuning::in_flight_per_span * (spans - 1);
        const unsigned in_flight = at_most(wanted_bytes, tuning::most_in_flight);
        const unsigned blocks = at_least((in_flight + block_bytes / 2) / block_bytes, 2);
        return at_least(blocks + extra_blocks, fewest_blocks);
    }
};

struct geometry {
    unsigned threads;
    unsigned records; // Each block takes so many.
    unsigned shared_bytes = 0;
    residency resident = {};
    bool is_chained = false; // The kernel begins with join_chain, so it may start early.
};

constexpr geometry chained(geometry shape) {
    shape.is_chained = true;
    return shape;
}

constexpr geometry one_thread_each = {block_threads, block_threads};

// Two tiles of this size fit the shared memory that a block has on every GPU.
constexpr unsigned largest_tile_bytes = 23 << 10;

// Structs that start on a sector are moved in whole sectors, which L2 then need not merge.
COALESCE_HOST_DEVICE constexpr unsigned granule_of(unsigned record_bytes) {
    return record_bytes % sector_bytes ? widest_access(record_bytes) : sector_bytes;
}

// The shared memory of a tile, in whole lines. The extra line lets its bytes lie at the same offset
// in a line as they do in global memory.
COALESCE_HOST_DEVICE constexpr unsigned staging_bytes(unsigned bytes) {
    return (bytes + 2 * line_bytes - 1) / line_bytes * line_bytes;
}

// For a tile that is `spans` contiguous pieces of global memory.
COALESCE_HOST_DEVICE constexpr geometry tile_geometry(unsigned record_bytes,
                                                      unsigned fewest_records, unsigned spans) {
    unsigned records = fewest_records;
    while (records * record_bytes < tuning::best_tile_bytes)
        records *= 2;
    const unsigned bytes = records * record_bytes;
    const unsigned most_threads =
        bytes > tuning::best_tile_bytes ? block_threads : block_threads / 2;
    return {at_most(records, most_threads), records, bytes, {bytes, spans}};
}

// For an array of structs. Sixteen records are whole vectors, so every tile starts alike.
COALESCE_HOST_DEVICE constexpr geometry struct_geometry(unsigned record_bytes) {
    const unsigned fewest = at_most(vector_bytes, at_least(largest_tile_bytes / record_bytes, 1));
    geometry shape = tile_geometry(record_bytes, fewest, 1);
    shape.shared_bytes = staging_bytes(shape.shared_bytes);
    return shape;
}

} // namespace coalesce::detail
