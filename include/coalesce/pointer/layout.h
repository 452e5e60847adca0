/* A layout is data. This is its one type, capacity rule and address formula: the pointer, the
 * converter, and the benchmark's kernels, model and checks all use them. It is written in what C11,
 * constexpr C++ and NVRTC have in common.
 *
 * A layout splits a struct's scalars into groups, which lie back to back in one allocation. A group
 * with a tile of 1 is an array of structs, and with only one scalar a column. In a wider tile, each
 * scalar has a row. */
#ifndef COALESCE_POINTER_LAYOUT_H
#define COALESCE_POINTER_LAYOUT_H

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

enum { COALESCE_MOST_FIELDS = 256, COALESCE_WIDEST_TILE = 256 };

/* One scalar of the struct. */
struct coalesce_field {
    unsigned size; /* This is 1, 2, 4 or 8. */
    unsigned group;
    unsigned offset;    /* It lies here in its group's record, before tiling. */
    unsigned in_struct; /* It lies here in the struct. */
};

struct coalesce_group {
    unsigned stride;        /* A record has so many bytes in this group, padding included. */
    unsigned tile;          /* This is a power of two. */
    unsigned align;         /* A compiler may assume this of a record's address. */
    unsigned earlier_bytes; /* This is the sum of the strides of all earlier groups. */
};

struct coalesce_layout {
    unsigned struct_bytes;
    unsigned struct_align;
    unsigned field_count;
    unsigned group_count;
    struct coalesce_field fields[COALESCE_MOST_FIELDS]; /* They are in the struct's order. */
    struct coalesce_group groups[COALESCE_MOST_FIELDS];
};

/* The bytes of one record, over all groups. */
COALESCE_RULE unsigned coalesce_record_bytes(const struct coalesce_layout *layout) {
    if (layout->group_count == 0)
        return 0;
    const struct coalesce_group last = layout->groups[layout->group_count - 1];
    return last.earlier_bytes + last.stride;
}

/* The records that each group has room for. A multiple of 256 holds whole tiles. An odd one lets a
 * compiler prove that two columns differ, and so keep their values in registers over a loop. */
COALESCE_RULE size_t coalesce_capacity(size_t n) {
    return n ? (n + 255) / 256 * 256 | 256 : 0;
}

/* Where `size` bytes at `offset` of record i lie, from the start of their group. */
COALESCE_RULE size_t coalesce_offset_in_group(size_t i, size_t stride, size_t tile, size_t offset,
                                              size_t size) {
    const size_t first_of_tile = i & ~(tile - 1);
    const size_t lane = i & (tile - 1);
    return first_of_tile * stride + tile * offset + lane * size;
}

#endif
