/* The loads or stores that one thread of a plain kernel issues for its record.
 *
 * Neighbouring fields merge into a vector access where the struct's alignment lets a compiler do
 * so, and a packed struct falls apart into bytes. The model counts exactly these accesses, and the
 * advisor's model kernels issue exactly these. */
#ifndef COALESCE_LIB_MODEL_PIECES_H
#define COALESCE_LIB_MODEL_PIECES_H

#include "lib/model/layout.h"

enum { MAX_PIECES = COALESCE_MOST_FIELDS * 8 };

/* One load or store, of `size` bytes at `offset` in a group's record. */
struct piece {
    unsigned size;
    unsigned group;
    unsigned offset;
};

struct pieces {
    unsigned count;
    struct piece at[MAX_PIECES];
};

/* One flag for each byte of a record, at its group's `earlier_bytes` plus its offset. */
struct byte_map {
    bool used[LAYOUT_MAX_BYTES];
};

COALESCE_RULE struct byte_map used_bytes(const struct coalesce_layout *layout,
                                         const struct usage *usage, unsigned uses) {
    struct byte_map map = {{false}};
    for (unsigned f = 0; f < layout->field_count; f++) {
        const struct coalesce_field field = layout->fields[f];
        const unsigned start = layout->groups[field.group].earlier_bytes + field.offset;
        for (unsigned byte = 0; byte < field.size; byte++)
            map.used[start + byte] = (usage->fields[f] & uses) != 0;
    }
    if (usage->whole_structs)
        for (unsigned byte = 0; byte < coalesce_record_bytes(layout); byte++)
            map.used[byte] = true;
    return map;
}

COALESCE_RULE unsigned count_used(const struct byte_map *map, unsigned start, unsigned bytes) {
    unsigned count = 0;
    for (unsigned byte = start; byte < start + bytes; byte++)
        count += map->used[byte] ? 1 : 0;
    return count;
}

COALESCE_RULE void add_struct_pieces(struct pieces *pieces, const struct byte_map *map,
                                     struct coalesce_group group, unsigned g, unsigned width) {
    for (unsigned offset = 0, size = 0; offset < group.stride; offset += size) {
        size = widest_access(group.align | offset | width);
        while (size > 1 && count_used(map, group.earlier_bytes + offset, size) < size)
            size /= 2;
        const struct piece piece = {size, g, offset};
        if (map->used[group.earlier_bytes + offset])
            pieces->at[pieces->count++] = piece;
    }
}

COALESCE_RULE struct pieces plain_pieces(const struct coalesce_layout *layout,
                                         const struct usage *usage, unsigned uses) {
    const struct byte_map map = used_bytes(layout, usage, uses);
    struct pieces pieces = {0, {{0, 0, 0}}};
    for (unsigned g = 0; g < layout->group_count; g++)
        if (layout->groups[g].tile == 1)
            add_struct_pieces(&pieces, &map, layout->groups[g], g,
                              uses == USE_WRITE ? usage->store_width : usage->load_width);
    for (unsigned f = 0; f < layout->field_count; f++) {
        const struct coalesce_field field = layout->fields[f];
        const struct piece piece = {field.size, field.group, field.offset};
        if (layout->groups[field.group].tile > 1 && (usage->fields[f] & uses))
            pieces.at[pieces.count++] = piece;
    }
    return pieces;
}

#endif
