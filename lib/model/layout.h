/* A layout is data: a record's scalar fields, split into groups.
 *
 * The kernels evaluate this header at compile time and the model, the checks and the advisor at
 * run time, so it is written in what C11, constexpr C++ and NVRTC have in common. */
#ifndef COALESCE_LIB_MODEL_LAYOUT_H
#define COALESCE_LIB_MODEL_LAYOUT_H

#ifndef __CUDACC_RTC__
#include <stdbool.h>
#include <stddef.h>
#endif

#include "coalesce/detail/geometry.h"

#ifdef __cplusplus /* the names that this header's C readers have without asking */
namespace library = coalesce::detail;
using library::at_least, library::at_most, library::geometry, library::widest_access;
using library::BLOCK_THREADS, library::LINE_BYTES, library::SECTOR_BYTES, library::VECTOR_BYTES,
    library::WARP_LANES;
#endif

#define LAYOUT_FN COALESCE_RULE

enum {
    LAYOUT_MAX_FIELDS = 256,
    LAYOUT_MAX_BYTES = 8192, /* of one record over all groups, padding included */
    LAYOUT_MAX_TILE = 256,
};

/* The families of layouts, as the CSV names them. */
enum layout_kind {
    LAYOUT_AOS,
    LAYOUT_AOS_PADDED, /* alignas(16) */
    LAYOUT_SOA,
    LAYOUT_AOSOA,
    LAYOUT_SPLIT, /* several groups, such as the hot fields and the cold */
};

struct layout_field {
    unsigned size; /* 1, 2, 4 or 8 */
    unsigned group;
    unsigned offset; /* in the group's record, before tiling */
};

struct layout_group {
    unsigned stride; /* bytes per record, padding included */
    unsigned tile;   /* a power of two; 1 is an array of structs */
    unsigned align;  /* what the compiler knows about a record's address */
    unsigned before; /* the sum of the strides of all earlier groups */
};

struct layout {
    unsigned field_count;
    unsigned group_count;
    struct layout_field fields[LAYOUT_MAX_FIELDS];
    struct layout_group groups[LAYOUT_MAX_FIELDS];
};

enum { USE_READ = 1, USE_WRITE = 2, USE_ANY = 3 };

/* What a kernel does with each field. */
struct usage {
    unsigned char fields[LAYOUT_MAX_FIELDS];
    bool whole_structs;               /* it assigns structs, so the padding moves too */
    unsigned multiply_adds;           /* on each field that it reads */
    unsigned load_width, store_width; /* to which neighbouring fields may merge; 0 for any */
};

/* The order in which threads visit records. */
enum order { ORDER_SEQUENTIAL, ORDER_LOCAL, ORDER_RANDOM };

/* ORDER_LOCAL shuffles within aligned windows of this many records. */
enum { ORDER_WINDOW = 256 };

LAYOUT_FN size_t round_up(size_t value, size_t multiple) {
    return (value + multiple - 1) / multiple * multiple;
}

LAYOUT_FN unsigned layout_record_bytes(const struct layout *layout) {
    if (layout->group_count == 0)
        return 0;
    const struct layout_group last = layout->groups[layout->group_count - 1];
    return last.before + last.stride;
}

/* Appends a group and returns its number. The caller points fields at it. */
LAYOUT_FN unsigned layout_add_group(struct layout *layout, unsigned stride, unsigned tile,
                                    unsigned align) {
    const struct layout_group group = {stride, tile, align, layout_record_bytes(layout)};
    layout->groups[layout->group_count] = group;
    return layout->group_count++;
}

/* Groups lie back to back in one allocation, each with room for this many records, so that each
 * holds whole tiles and starts on a 256-byte boundary. */
LAYOUT_FN size_t layout_capacity(size_t n) {
    return round_up(n, LAYOUT_MAX_TILE);
}

LAYOUT_FN size_t layout_bytes(const struct layout *layout, size_t n) {
    return layout_capacity(n) * layout_record_bytes(layout);
}

/* Where `size` bytes at `offset` of record `i` lie, from the start of their group. */
LAYOUT_FN size_t group_address(struct layout_group group, unsigned offset, unsigned size,
                               size_t i) {
    return coalesce_v2_place(i, group.stride, group.tile, offset, size);
}

/* Where field `f` of record `i` lies, from the start of an allocation for `n` records. */
LAYOUT_FN size_t layout_address(const struct layout *layout, size_t n, size_t i, unsigned f) {
    const struct layout_field field = layout->fields[f];
    const struct layout_group group = layout->groups[field.group];
    return layout_capacity(n) * group.before + group_address(group, field.offset, field.size, i);
}

/* The bytes of one record's fields that have any of `uses`. */
LAYOUT_FN unsigned usage_bytes(const struct layout *layout, const struct usage *usage,
                               unsigned uses) {
    unsigned bytes = 0;
    for (unsigned f = 0; f < layout->field_count; f++)
        bytes += (usage->fields[f] & uses) ? layout->fields[f].size : 0;
    return bytes;
}

#endif
