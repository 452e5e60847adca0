/* What the benchmark and the advisor do with the library's struct coalesce_layout.
 *
 * The kernels evaluate this header at compile time, and the model, the checks and the advisor at
 * run time. So it is written in what C11, constexpr C++ and NVRTC have in common. */
#ifndef COALESCE_LIB_MODEL_LAYOUT_H
#define COALESCE_LIB_MODEL_LAYOUT_H

#ifndef __CUDACC_RTC__
#include <stdbool.h>
#include <stddef.h>
#endif

#include "lib/model/hardware.h"

/* A record has at most so many bytes over all groups, padding included. */
enum { LAYOUT_MAX_BYTES = 8192 };

/* The families of layouts, as the CSV names them. */
enum layout_kind {
    LAYOUT_AOS,
    LAYOUT_AOS_PADDED, /* alignas(16) */
    LAYOUT_SOA,
    LAYOUT_AOSOA,
    LAYOUT_SPLIT,   /* several groups, such as the hot fields and the cold */
    LAYOUT_UNKNOWN, /* A user's function does not say. */
};

enum { USE_READ = 1, USE_WRITE = 2, USE_ANY = 3 };

/* What a kernel does with each field. */
struct usage {
    unsigned char fields[COALESCE_MOST_FIELDS];
    bool whole_structs;               /* it assigns structs, so the padding moves too */
    unsigned multiply_adds;           /* on each field that it reads */
    unsigned load_width, store_width; /* to which neighbouring fields may merge; 0 for any */
};

/* The order in which threads visit records. */
enum order { ORDER_SEQUENTIAL, ORDER_LOCAL, ORDER_RANDOM };

/* ORDER_LOCAL shuffles within aligned windows of this many records. */
enum { ORDER_WINDOW = 256 };

COALESCE_RULE size_t round_up(size_t value, size_t multiple) {
    return (value + multiple - 1) / multiple * multiple;
}

/* Appends a group and returns its number. The caller points fields at it. */
COALESCE_RULE unsigned layout_add_group(struct coalesce_layout *layout, unsigned stride,
                                        unsigned tile, unsigned align) {
    const struct coalesce_group group = {stride, tile, align, coalesce_record_bytes(layout)};
    layout->groups[layout->group_count] = group;
    return layout->group_count++;
}

COALESCE_RULE size_t layout_bytes(const struct coalesce_layout *layout, size_t n) {
    return coalesce_capacity(n) * coalesce_record_bytes(layout);
}

/* Where `size` bytes at `offset` of record `i` lie, from the start of their group. */
COALESCE_RULE size_t group_address(struct coalesce_group group, unsigned offset, unsigned size,
                                   size_t i) {
    return coalesce_offset_in_group(i, group.stride, group.tile, offset, size);
}

/* Where field `f` of record `i` lies, from the start of an allocation for `n` records. */
COALESCE_RULE size_t layout_address(const struct coalesce_layout *layout, size_t n, size_t i,
                                    unsigned f) {
    const struct coalesce_field field = layout->fields[f];
    const struct coalesce_group group = layout->groups[field.group];
    return coalesce_capacity(n) * group.earlier_bytes +
           group_address(group, field.offset, field.size, i);
}

/* The bytes of one record's fields that have any of `uses`. */
COALESCE_RULE unsigned usage_bytes(const struct coalesce_layout *layout, const struct usage *usage,
                                   unsigned uses) {
    unsigned bytes = 0;
    for (unsigned f = 0; f < layout->field_count; f++)
        bytes += (usage->fields[f] & uses) ? layout->fields[f].size : 0;
    return bytes;
}

#endif
