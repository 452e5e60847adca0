#include "lib/dwarf/scalars.h"

#include <stdlib.h>

#include "lib/base/text.h"

enum { MOST_LEAVES = 16 * COALESCE_MOST_FIELDS };

/* Bytes that stay together. */
struct span {
    unsigned start, end, align;
    unsigned widest; /* of its leaves */
};

struct walk {
    struct record *record;
    struct span *spans;
    size_t span_count;
};

/* Where the walk is: a leaf in the making. */
struct place {
    struct leaf leaf;
    const char *alias; /* the path without the members that only wrap an array */
};

bool holds_data(const struct part *part) {
    bool holds = part->kind < PART_ARRAY;
    FOR_PARTS (inner, part)
        holds = holds || holds_data(inner);
    return holds;
}

static const struct part *only_member(const struct part *part) {
    const struct part *found = NULL;
    FOR_PARTS (inner, part) {
        if (found && holds_data(inner))
            return NULL;
        found = holds_data(inner) ? inner : found;
    }
    return part->kind == PART_CLASS ? found : NULL;
}

const struct part *wrapped_in(const struct part *part) {
    const struct part *const only = only_member(part);
    return only && *only->name == '_' && !only->is_vtable ? only : NULL;
}

static bool wraps_an_array(const struct part *part) {
    const struct part *const only = only_member(part);
    return only && (only->kind == PART_ARRAY || wraps_an_array(only));
}

static void add_leaf(struct walk *walk, struct leaf leaf, enum leaf_role role, const char *path) {
    leaf.role = role;
    leaf.path = path;
    APPEND(walk->record->leaves, walk->record->leaf_count, leaf);
}

static void add_span(struct walk *walk, unsigned start, unsigned size, unsigned align,
                     unsigned widest) {
    APPEND(walk->spans, walk->span_count, (struct span){start, start + size, align, widest});
}

static void add_value(struct walk *walk, struct place place, unsigned size, unsigned align) {
    place.leaf.size = size;
    add_leaf(walk, place.leaf, LEAF_MEMBER, place.leaf.path);
    if (!same(place.alias, place.leaf.path))
        add_leaf(walk, place.leaf, LEAF_ALIAS, place.alias);
    add_span(walk, place.leaf.offset, size, align, size);
}

static const char *joined(const char *outer, const char *scope, const char *name) {
    return outer ? text_of("%s%s%s%s%s", outer, *outer ? "." : "", scope, *scope ? "::" : "", name)
                 : NULL;
}

static void add_complex(struct walk *walk, struct place place, const struct part *part) {
    place.leaf.size = part->size;
    add_leaf(walk, place.leaf, LEAF_WHOLE, place.leaf.path);
    add_span(walk, place.leaf.offset, part->size, part->align, 0);
    for (unsigned half = 0; half < 2; half++) {
        struct place real = place;
        real.alias = real.leaf.path =
            text_of("%s%s%s", place.leaf.path, *place.leaf.path ? "." : "", half ? "imag" : "real");
        real.leaf.designator = NULL;
        real.leaf.type = part->size == 8 ? "float" : part->size == 16 ? "double" : NULL;
        real.leaf.offset += half * part->size / 2;
        add_value(walk, real, part->size / 2, part->align);
    }
}

/* Eigen's users write v(1), v.y() and m(1, 2).
 * A matrix's type names its rows, columns and order. */
static void add_eigen_names(struct walk *walk, struct place place, const struct part *part) {
    const char *arguments = part->type ? strchr(part->type, ',') : NULL;
    if (!arguments || !wraps_an_array(part) ||
        (strncmp(part->type, "Matrix<", 7) != 0 && strncmp(part->type, "Array<", 6) != 0))
        return;
    unsigned shape[3] = {0};
    for (size_t i = 0; i < COUNT_OF(shape) && *arguments == ','; i++)
        shape[i] = (unsigned)strtoul(arguments + 1, (char **)&arguments, 10);
    const unsigned rows = shape[0], columns = shape[1], count = rows * columns,
                   is_row_major = shape[2] & 1;
    for (unsigned k = 0; k < count && count <= part->size; k++) {
        struct leaf leaf = {.offset = place.leaf.offset + k * (part->size / count),
                            .size = part->size / count};
        add_leaf(walk, leaf, LEAF_UNLISTED, text_of("%s(%u)", place.alias, k));
        add_leaf(walk, leaf, LEAF_UNLISTED,
                 text_of("%s(%u,%u)", place.alias, is_row_major ? k / columns : k % rows,
                         is_row_major ? k % columns : k / rows));
        if (k < 4 && (rows == 1 || columns == 1))
            add_leaf(walk, leaf, LEAF_UNLISTED, text_of("%s.%c", place.alias, "xyzw"[k]));
    }
}

static void walk_part(struct walk *walk, struct place place, const struct part *part);

static void walk_array(struct walk *walk, struct place place, const struct part *array) {
    if (place.leaf.rank < MAX_RANK)
        place.leaf.extents[place.leaf.rank] = array->extent;
    place.leaf.rank++;
    for (unsigned k = 0; k < array->extent; k++) {
        struct place item = place;
        item.leaf.path = text_of("%s[%u]", place.leaf.path, k);
        item.alias = text_of("%s[%u]", place.alias, k);
        item.leaf.designator = place.leaf.designator && !array->is_vector
                                   ? text_of("%s[%u]", place.leaf.designator, k)
                                   : NULL;
        item.leaf.offset += k * array->parts->size;
        /* A proxy for it would be returned by value, and `auto v = p[i].corners[k]` would be no
         * copy. */
        if (array->parts->kind == PART_CLASS && holds_data(array->parts))
            add_span(walk, item.leaf.offset, array->parts->size, array->parts->align, 0);
        walk_part(walk, item, array->parts);
    }
}

/* The nearest base tells a shadowed member apart, unless that base is there twice. */
static const char *scope_of(const struct part *whole, const struct part *member) {
    const char *const colon = strrchr(member->scope, ':'), *const nearest =
                                                               colon ? colon + 1 : member->scope;
    size_t earlier_twins = 0;
    bool is_ambiguous = false;
    FOR_PARTS (other, whole)
        if (other != member && same(other->name, member->name)) {
            const char *const its_colon = strrchr(other->scope, ':');
            is_ambiguous = is_ambiguous || same(its_colon ? its_colon + 1 : other->scope, nearest);
            earlier_twins += other < member && same(other->scope, member->scope);
        }
    if (!member->is_shadowed)
        return "";
    return earlier_twins  ? text_of("%s%zu", member->scope, earlier_twins + 1)
           : is_ambiguous ? member->scope
                          : nearest;
}

static void walk_class(struct walk *walk, struct place place, const struct part *whole) {
    const bool is_a_member = *place.leaf.path;
    const struct part *const wrapped = is_a_member ? wrapped_in(whole) : NULL, *core = wrapped;
    while (core && wrapped_in(core))
        core = wrapped_in(core);
    if (core && core->size == whole->size && core->kind == PART_COMPLEX) {
        add_complex(walk, place, core);
        return;
    }
    if (core && core->size == whole->size && core->kind == PART_VALUE && core->type) {
        place.leaf.wrapped = core->type;
        add_value(walk, place, whole->size, whole->align);
        return;
    }
    add_eigen_names(walk, place, whole);
    FOR_PARTS (member, whole) {
        struct place inner = place;
        inner.leaf.offset += member->offset;
        if (*member->name && member != wrapped)
            inner.leaf.path = joined(place.leaf.path, scope_of(whole, member), member->name);
        if (*member->name && member != wrapped &&
            !(is_a_member && strchr(whole->type, '<') && wraps_an_array(whole)))
            inner.alias = joined(place.alias, scope_of(whole, member), member->name);
        if (*member->name)
            inner.leaf.designator = joined(place.leaf.designator, "", member->name);
        if (member->is_hidden || member->is_shadowed)
            inner.leaf.designator = NULL;
        walk_part(walk, inner, member);
    }
}

static void walk_part(struct walk *walk, struct place place, const struct part *part) {
    if (!holds_data(part) || walk->record->leaf_count > MOST_LEAVES)
        return;
    if (part->kind == PART_UNION) {
        place.leaf.size = part->size;
        if (*part->name)
            add_leaf(walk, place.leaf, LEAF_WHOLE, place.leaf.path);
        add_span(walk, place.leaf.offset, part->size, part->align, 0);
    }
    if (part->kind == PART_ARRAY) {
        walk_array(walk, place, part);
    } else if (part->kind > PART_ARRAY) {
        walk_class(walk, place, part);
    } else if (part->kind == PART_COMPLEX) {
        add_complex(walk, place, part);
    } else {
        place.leaf.type = part->type;
        place.leaf.first_bit = part->first_bit;
        place.leaf.bit_count = part->bit_count;
        place.leaf.is_vtable = part->is_vtable;
        place.leaf.is_pointer = part->is_pointer;
        add_value(walk, place, part->size, part->align);
    }
}

static int by_start(const void *a, const void *b) {
    return (int)((const struct span *)a)->start - (int)((const struct span *)b)->start;
}

/* An insertion sort, which keeps a union's alternatives in their order. */
static void sort_leaves(struct record *record) {
    for (size_t i = 1; i < record->leaf_count; i++) {
        const struct leaf leaf = record->leaves[i];
        size_t at = i;
        for (; at > 0 && record->leaves[at - 1].offset > leaf.offset; at--)
            record->leaves[at] = record->leaves[at - 1];
        record->leaves[at] = leaf;
    }
}

/* The first member that is just this scalar, or else the first name that has a part in it. */
static const struct leaf *leaf_for(const struct record *record, unsigned offset, unsigned size) {
    const struct leaf *found = NULL;
    for (const struct leaf *at = record->leaves; at < record->leaves + record->leaf_count; at++) {
        if (at->role == LEAF_MEMBER && at->offset == offset && at->size == size)
            return at;
        if (at->role <= LEAF_WHOLE && at->offset < offset + size &&
            (!found || found->offset + found->size <= offset))
            found = at;
    }
    return found;
}

static bool add_scalars(struct record *record, struct span unit) {
    const unsigned size = at_most(widest_access(unit.end - unit.start),
                                  at_most(widest_access(unit.widest), 8)),
                   first = record->count;
    struct scalar scalar = {.size = size,
                            .unit = first,
                            .unit_align = at_least(size, widest_access(unit.align)),
                            .member_align = 1};
    FOR_PARTS (member, &record->root)
        if (holds_data(member) && member->offset <= unit.start && member->offset >= scalar.member) {
            scalar.member = member->offset;
            scalar.member_align = member->stated_align;
        }
    for (scalar.offset = unit.start; scalar.offset < unit.end; scalar.offset += size) {
        const struct leaf *const leaf = leaf_for(record, scalar.offset, size);
        if (record->count == COALESCE_MOST_FIELDS || !leaf)
            return false;
        scalar.path = leaf->path;
        scalar.is_vtable = leaf->is_vtable;
        record->scalars[record->count++] = scalar;
    }
    return true;
}

const char *find_scalars(struct record *record) {
    struct walk walk = {.record = record};
    walk_part(&walk, (struct place){{.path = "", .designator = ""}, ""}, &record->root);
    if (!walk.spans)
        return "has no data members; name another with --struct";
    sort_leaves(record);
    qsort(walk.spans, walk.span_count, sizeof *walk.spans, by_start);
    bool fits = record->leaf_count <= MOST_LEAVES;
    for (size_t first = 0, end; fits && first < walk.span_count; first = end) {
        struct span unit = walk.spans[first];
        for (end = first + 1; end < walk.span_count && walk.spans[end].start < unit.end; end++)
            unit = (struct span){unit.start, at_least(unit.end, walk.spans[end].end),
                                 at_least(unit.align, walk.spans[end].align),
                                 at_least(unit.widest, walk.spans[end].widest)};
        fits = add_scalars(record, unit);
    }
    free(walk.spans);
    for (size_t i = 0; i < record->leaf_count; i++)
        if (record->leaves[i].rank > MAX_RANK)
            return "has arrays that are nested too deeply; flatten one";
    return fits ? NULL
                : interned(
                      phrase("has more than the limit of %d scalars; move a large array out of it",
                             COALESCE_MOST_FIELDS)
                          .text);
}
