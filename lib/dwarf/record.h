/* A user's struct: the names that people have for its bytes,
 * and the scalars that a layout places. */
#ifndef COALESCE_LIB_DWARF_RECORD_H
#define COALESCE_LIB_DWARF_RECORD_H

#include <stdio.h>

#include "lib/dwarf/part.h"
#include "lib/model/layout.h"

enum { MAX_RANK = 8 };

enum leaf_role {
    LEAF_MEMBER,
    LEAF_WHOLE,   /* a union or a complex number, whose parts follow */
    LEAF_ALIAS,   /* a shorter name for a library's member, such as pos[0] */
    LEAF_UNLISTED /* one more, such as pos.x(), which is only accepted */
};

/* A name for some bytes. In a union, several have the same. */
struct leaf {
    const char *path;       /* as people name it: color[0][2], origin.x */
    const char *designator; /* as C names it; NULL where it is private or hidden */
    const char *type;       /* of a number, as C spells it; NULL for an enum, pointer or wrapper */
    const char *wrapped;    /* the number in a wrapper such as std::atomic, or NULL */
    unsigned offset, size;
    unsigned first_bit, bit_count;    /* of a bit-field */
    unsigned rank, extents[MAX_RANK]; /* of the arrays along its path */
    enum leaf_role role;
    bool is_vtable;
    bool is_pointer;
};

/* 1, 2, 4 or 8 bytes. No two overlap. */
struct scalar {
    const char *path;
    unsigned offset, size;
    unsigned unit; /* the first of the scalars that it must stay beside; mostly its own number */
    unsigned unit_align;
    unsigned member; /* where the struct's own member starts that it is part of */
    unsigned member_align;
    bool is_vtable;
};

struct record {
    const char *name;     /* as the user gave it */
    const char *spelling; /* as both C and C++ take it */
    unsigned size, align;
    bool is_in_a_source_file; /* Such a file cannot be included. */
    struct part root;
    struct leaf *leaves; /* by rising offset */
    size_t leaf_count;
    struct scalar scalars[COALESCE_MOST_FIELDS]; /* by rising offset */
    unsigned count;
};

/* A layout of the record that has no groups yet. */
static inline struct coalesce_layout empty_layout_of(const struct record *record) {
    return (struct coalesce_layout){
        .struct_bytes = record->size, .struct_align = record->align, .field_count = record->count};
}

/* The scalar that has this byte, or the record's count in a hole. */
unsigned scalar_at(const struct record *record, unsigned offset);

/* A line for each name, then the holes and the total. */
void describe_record(FILE *out, const struct record *record);

/* Adds `use` to the scalars that `name` covers. An unknown name ends the program. */
void mark_member(const struct record *record, const char *name, unsigned use, struct usage *usage);

/* The chosen scalars by their shortest names: "position, color[0..8]". The caller frees it. */
char *name_scalars(const struct record *record, const bool chosen[COALESCE_MOST_FIELDS]);

#endif
