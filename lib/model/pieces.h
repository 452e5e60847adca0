/* The loads or stores that one thread of a plain kernel issues for its record.
 *
 * Neighbouring fields merge into a vector access where the struct's alignment lets a compiler do
 * so, and a packed struct falls apart into bytes. The model counts exactly these accesses, and the
 * advisor's model kernels issue exactly these. */
#ifndef COALESCE_LIB_MODEL_PIECES_H
#define COALESCE_LIB_MODEL_PIECES_H

#include "lib/model/layout.h"

enum { MAX_PIECES = LAYOUT_MAX_FIELDS * 8 };

struct pieces {
    unsigned count;
    struct layout_field at[MAX_PIECES];
};

/* One flag for each byte of a record, at its group's `before` plus its offset. */
struct byte_map {
    bool used[LAYOUT_MAX_BYTES];
};

LAYOUT_FN struct byte_map used_bytes(const struct layout *layout, const struct usage *usage,
                                     unsigned uses) {
    struct byte_map map = {{false}};
    for (unsigned f = 0; f < layout->field_count; f++) {
        const struct layout_field field = layout->fields[f];
        const unsigned start = layout->groups[field.group].before + field.offset;
        for (unsigned byte = 0; byte < field.size; byte++)
            map.used[start + byte] = (usage->fields[f] & uses) != 0;
    }
    if (usage->whole_structs)
        for (unsigned byte = 0; byte < layout_record_bytes(layout); byte++)
            map.used[byte] = true;
    return map;
}

LAYOUT_FN unsigned count_used(const struct byte_map *map, unsigned start, unsigned bytes) {
    unsigned count = 0;
    for (unsigned byte = start; byte < start + bytes; byte++)
        count += map->used[byte] ? 1 : 0;
    return count;
}

LAYOUT_FN void add_struct_pieces(struct pieces *pieces, const struct byte_map *map,
                                 struct layout_group group, unsigned g, unsigned width) {
    for (unsigned offset = 0, size = 0; offset < group.stride; offset += size) {
        size = widest_access(group.align | offset | width);
        while (size > 1 && count_used(map, group.before + offset, size) < size)
            size /= 2;
        const struct layout_field piece = {size, g, offset};
        if (map->used[group.before + offset])
            pieces->at[pieces->count++] = piece;
    }
}

LAYOUT_FN struct pieces plain_pieces(const struct layout *layout, const struct usage *usage,
                                     unsigned uses) {
    const struct byte_map map = used_bytes(layout, usage, uses);
    struct pieces pieces = {0, {{0, 0, 0}}};
    for (unsigned g = 0; g < layout->group_count; g++)
        if (layout->groups[g].tile == 1)
            add_struct_pieces(&pieces, &map, layout->groups[g], g,
                              uses == USE_WRITE ? usage->store_width : usage->load_width);
    for (unsigned f = 0; f < layout->field_count; f++)
        if (layout->groups[layout->fields[f].group].tile > 1 && (usage->fields[f] & uses))
            pieces.at[pieces.count++] = layout->fields[f];
    return pieces;
}

#endif
