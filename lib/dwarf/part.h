/* A user's struct as the compiler describes it: a tree of members. */
#ifndef COALESCE_LIB_DWARF_PART_H
#define COALESCE_LIB_DWARF_PART_H

#include <stdbool.h>
#include <stddef.h>

enum part_kind {
    PART_VALUE, /* a number, an enum, a pointer, or something else that has no members */
    PART_BITS,
    PART_COMPLEX,
    PART_ARRAY,
    PART_CLASS,
    PART_UNION,
};

struct part {
    enum part_kind kind;
    const char *name;      /* "" for an anonymous struct or union, and for an array's element */
    const char *scope;     /* the bases that it is inherited through, as Left::Base, or "" */
    const char *type;      /* of a number, as C spells it; of a class, its name; or else NULL */
    unsigned offset, size; /* within the part that holds it */
    unsigned align;        /* no less than its type's */
    unsigned stated_align; /* what an alignas asks for, or 1 */
    bool is_hidden;        /* no code outside the class can name it */
    bool is_shadowed;      /* by another member of its name */
    bool is_vtable;        /* the pointer that a class with virtual functions has */
    bool is_pointer;
    bool is_vector; /* a compiler's, whose elements have no address */

    unsigned first_bit, bit_count; /* from `offset` */
    unsigned extent;

    struct part *parts; /* a class's members, those of its bases among them; an array's element */
    size_t count;
    struct member_function {
        const char *name;
        bool is_host_only;
        bool may_write; /* One of this name is not const. */
    } * methods;        /* the public ones, each name once */
    size_t method_count;
};

#define FOR_PARTS(at, whole)                                                                       \
    for (const struct part *at = (whole)->parts; at < (whole)->parts + (whole)->count; at++)

#endif
