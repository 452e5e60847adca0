/* How large a tile is, and how many an SM holds at a time. Like tuning.h, this is C11 too. */
#ifndef COALESCE_DETAIL_GEOMETRY_H
#define COALESCE_DETAIL_GEOMETRY_H

#include "coalesce/detail/tuning.h"

#ifdef __cplusplus
namespace coalesce::detail {
#endif

struct geometry {
    unsigned threads;
    unsigned records; /* per block */
    unsigned shared_bytes;
    unsigned resident; /* the most blocks on an SM at a time; 0 for no limit */
};

/* Two tiles of this size fit the shared memory that a block has on every GPU. */
enum { LARGEST_TILE_BYTES = 23 << 10 };

/* Structs that start on a sector are moved in whole sectors, which L2 then need not merge. */
COALESCE_RULE unsigned granule_of(unsigned record_bytes) {
    return record_bytes % SECTOR_BYTES ? widest_access(record_bytes) : (unsigned)SECTOR_BYTES;
}

#ifdef __cplusplus
inline namespace COALESCE_TUNED {
#endif

COALESCE_RULE unsigned resident_blocks(unsigned block_bytes, unsigned spans) {
    const unsigned in_flight =
        at_most(IN_FLIGHT_BYTES + IN_FLIGHT_PER_SPAN * (spans - 1), MOST_IN_FLIGHT);
    return at_least((in_flight + block_bytes / 2) / block_bytes, 2);
}

/* A tile is `spans` contiguous pieces of global memory. */
COALESCE_RULE struct geometry tile_geometry(unsigned record_bytes, unsigned fewest_records,
                                            unsigned spans) {
    unsigned records = fewest_records;
    while (records * record_bytes < BEST_TILE_BYTES)
        records *= 2;
    const unsigned bytes = records * record_bytes;
    const struct geometry geometry = {
        at_most(records, BLOCK_THREADS / (bytes > BEST_TILE_BYTES ? 1 : 2)), records, bytes,
        resident_blocks(bytes, spans)};
    return geometry;
}

/* For an array of structs. Sixteen records are whole vectors, so every tile starts alike. The extra
 * line lets a tile lie at the same place in a line as it does in global memory. */
COALESCE_RULE struct geometry struct_geometry(unsigned record_bytes) {
    const unsigned fewest = at_most(VECTOR_BYTES, at_least(LARGEST_TILE_BYTES / record_bytes, 1));
    struct geometry geometry = tile_geometry(record_bytes, fewest, 1);
    geometry.shared_bytes += LINE_BYTES;
    return geometry;
}

#ifdef __cplusplus
} // namespace COALESCE_TUNED
} // namespace coalesce::detail
#endif

#endif
