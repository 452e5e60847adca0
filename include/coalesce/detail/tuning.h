/* How large a tile is, and how many an SM holds at a time. This is in what C11 and constexpr C++
 * have in common, so that a program which compiles kernels at run time can size their launches. */
#ifndef COALESCE_DETAIL_TUNING_H
#define COALESCE_DETAIL_TUNING_H

#ifdef __CUDACC__
#define COALESCE_RULE __host__ __device__ constexpr
#else
#define COALESCE_RULE static inline
#endif

#ifdef __cplusplus
namespace coalesce::detail {
#endif

enum {
    WARP_LANES = 32,
    SECTOR_BYTES = 32,
    VECTOR_BYTES = 16, /* the widest load or store of one thread */
    LINE_BYTES = 128,
    BLOCK_THREADS = 256,
};

struct geometry {
    unsigned threads;
    unsigned records; /* per block */
    unsigned shared_bytes;
    unsigned resident; /* the most blocks on an SM at a time; 0 for no limit */
};

COALESCE_RULE unsigned at_least(unsigned value, unsigned floor) {
    return value > floor ? value : floor;
}

COALESCE_RULE unsigned at_most(unsigned value, unsigned limit) {
    return value < limit ? value : limit;
}

/* The widest access that stays aligned at every multiple of `bytes`. */
COALESCE_RULE unsigned widest_access(unsigned bytes) {
    const unsigned bits = bytes | VECTOR_BYTES;
    return bits & (0U - bits);
}

/* An SM keeps DRAM busy with about this many bytes in flight. More resident blocks only scatter the
 * accesses over more DRAM pages. Each further span makes a block live longer, and so needs more. */
enum { IN_FLIGHT_BYTES = 52 << 10, IN_FLIGHT_PER_SPAN = 3 << 10, MOST_IN_FLIGHT = 128 << 10 };

COALESCE_RULE unsigned resident_blocks(unsigned block_bytes, unsigned spans) {
    const unsigned in_flight =
        at_most(IN_FLIGHT_BYTES + IN_FLIGHT_PER_SPAN * (spans - 1), MOST_IN_FLIGHT);
    return at_least((in_flight + block_bytes / 2) / block_bytes, 2);
}

/* Tiles of 4 KiB are best. Smaller blocks retire faster than an SM can start new ones, and from
 * 8 KiB on an H200 loses 4%. A tile is `spans` contiguous pieces of global memory. */
COALESCE_RULE struct geometry tile_geometry(unsigned record_bytes, unsigned fewest_records,
                                            unsigned spans) {
    const unsigned best_tile_bytes = 4096;
    unsigned records = fewest_records;
    while (records * record_bytes < best_tile_bytes)
        records *= 2;
    const unsigned bytes = records * record_bytes;
    const struct geometry geometry = {at_most(records, bytes > best_tile_bytes ? 256 : 128),
                                      records, bytes, resident_blocks(bytes, spans)};
    return geometry;
}

/* Two tiles of this size fit the shared memory that a block has on every GPU. */
enum { LARGEST_TILE_BYTES = 23 << 10 };

/* For an array of structs. Sixteen records are whole vectors, so every tile starts alike. The extra
 * line lets a tile lie at the same place in a line as it does in global memory. */
COALESCE_RULE struct geometry struct_geometry(unsigned record_bytes) {
    const unsigned fewest = at_most(VECTOR_BYTES, at_least(LARGEST_TILE_BYTES / record_bytes, 1));
    struct geometry geometry = tile_geometry(record_bytes, fewest, 1);
    geometry.shared_bytes += LINE_BYTES;
    return geometry;
}

/* Structs that start on a sector are moved in whole sectors, which L2 then need not merge. */
COALESCE_RULE unsigned granule_of(unsigned record_bytes) {
    return record_bytes % SECTOR_BYTES ? widest_access(record_bytes) : (unsigned)SECTOR_BYTES;
}

#ifdef __cplusplus
} // namespace coalesce::detail
#endif

#endif
