#include "tools/advise/accessors.h"

#include <ctype.h>
#include <stdlib.h>

#include "lib/base/text.h"
#include "tools/advise/holes.h"

/* The leaves whose paths differ only in their indices: one accessor serves them all. */
struct family {
    char *path, *name;
    const struct leaf **leaves; /* in the order of their flattened index */
    size_t count;
};

struct subject {
    const struct record *record;
    const struct coalesce_layout *layout;
};

static char *without_indices(const char *path) {
    char *const plain = text_of("%s", path), *out = plain;
    for (; *path; path++)
        if (*path == '[')
            path += strcspn(path, "]");
        else
            *out++ = *path;
    *out = '\0';
    return plain;
}

/* A union's own bytes have no type to be read as. */
static bool gets_accessors(const struct record *record, const struct leaf *leaf) {
    const bool is_complex = leaf + 1 < record->leaves + record->leaf_count && !leaf[1].designator &&
                            leaf[1].size * 2 == leaf->size;
    const bool has_a_type = leaf->type || leaf->designator || leaf->size <= sizeof(double);
    return has_a_type && !leaf->is_vtable &&
           (leaf->role == LEAF_MEMBER || leaf->role == LEAF_ALIAS ||
            (leaf->role == LEAF_WHOLE && is_complex && leaf->designator));
}

static bool is_taken(const struct family *families, size_t count, const char *name) {
    for (size_t f = 0; f < count; f++)
        if (families[f].name && same(families[f].name, name))
            return true;
    return false;
}

/* origin.x becomes origin_x. A member that is called so itself has the first claim to that name,
 * and an alias the last. The others get more underscores. */
static void name_families(struct family *families, size_t count, char **renamings) {
    for (int claim = 0; claim < 3; claim++)
        for (struct family *family = families; family < families + count; family++) {
            char *name = text_of("%s", family->path);
            for (char *c = name; *c; c++)
                *c = isalnum((unsigned char)*c) || (unsigned char)*c > 127 ? *c : '_';
            const size_t plain_length = strlen(name);
            if (claim != (family->leaves[0]->role == LEAF_ALIAS ? 2 : !same(name, family->path))) {
                free(name);
                continue;
            }
            while (is_taken(families, count, name))
                extend(&name, "_");
            if (strlen(name) > plain_length)
                extend(renamings,
                       "%s is %s in the names of its accessors, as %.*s is another member.\n",
                       family->path, name, (int)plain_length, name);
            family->name = name;
        }
}

static size_t find_families(const struct record *record, struct family *families) {
    size_t count = 0;
    for (const struct leaf *leaf = record->leaves; leaf < record->leaves + record->leaf_count;
         leaf++) {
        if (!gets_accessors(record, leaf))
            continue;
        char *const path = without_indices(leaf->path);
        size_t f = 0;
        while (f < count && !same(families[f].path, path))
            f++;
        if (f == count)
            families[count++].path = path;
        else
            free(path);
        APPEND(families[f].leaves, families[f].count, leaf);
    }
    return count;
}

unsigned alignment_in(const struct coalesce_layout *layout, unsigned field) {
    const struct coalesce_field scalar = layout->fields[field];
    const struct coalesce_group group = layout->groups[scalar.group];
    return group.tile > 1 ? scalar.size : widest_access(scalar.offset | group.align);
}

/* A leaf starts `inside` bytes into a scalar, which is 0 but in a union. */
struct location {
    struct coalesce_group group;
    long earlier_bytes;
    long offset;
    long inside;
    unsigned size;
    bool is_aligned;
};

static struct location location_of(struct subject subject, const struct leaf *leaf) {
    const unsigned s = scalar_at(subject.record, leaf->offset),
                   inside = leaf->offset - subject.record->scalars[s].offset;
    const struct coalesce_field field = subject.layout->fields[s];
    const struct coalesce_group group = subject.layout->groups[field.group];
    return (struct location){
        group,        group.earlier_bytes,
        field.offset, inside,
        field.size,   (alignment_in(subject.layout, s) | inside) % widest_access(leaf->size) == 0};
}

/* Where the run of elements ends that starts at `first` and lies at even steps. */
static size_t end_of_run(struct subject subject, const struct family *family, size_t first) {
    const struct location start = location_of(subject, family->leaves[first]);
    size_t end = first + 1;
    for (; end < family->count; end++) {
        const struct location next = location_of(subject, family->leaves[end]),
                              second = location_of(subject, family->leaves[first + 1]);
        const long steps = (long)(end - first);
        if (next.group.stride != start.group.stride || next.group.tile != start.group.tile ||
            next.size != start.size ||
            next.earlier_bytes - start.earlier_bytes !=
                steps * (second.earlier_bytes - start.earlier_bytes) ||
            next.offset - start.offset != steps * (second.offset - start.offset) ||
            next.inside - start.inside != steps * (second.inside - start.inside))
            break;
    }
    return end;
}

static struct phrase linear(long start, long second, size_t first) {
    return second == start
               ? phrase("%ld", start)
               : phrase("%ld + %ld * k", start - (second - start) * (long)first, second - start);
}

static char *address_of_scalar(struct subject subject, const struct leaf *leaf) {
    const struct location at = location_of(subject, leaf);
    return text_of("@P@_AT(%ld, %u, %u, %ld, %u)%s", at.earlier_bytes, at.group.stride,
                   at.group.tile, at.offset, at.size,
                   at.inside ? phrase(" + %ld", at.inside).text : "");
}

/* Writes a function that gives the address of an array's element k. */
static void write_address(char **code, struct subject subject, const struct family *family) {
    extend(code,
           "COALESCE_FUNCTION unsigned char *@p@_at_%s(@p@_view view, size_t i, int k) {\n"
           "    (void)k;\n",
           family->name);
    for (size_t first = 0, end; first < family->count; first = end) {
        end = end_of_run(subject, family, first);
        const struct location start = location_of(subject, family->leaves[first]);
        const struct location second =
            location_of(subject, family->leaves[end > first + 1 ? first + 1 : first]);
        if (end < family->count)
            extend(code, "    if (k < %zu)\n    ", end);
        extend(code, "    return @P@_AT(%s, %u, %u, %s, %u)%s;\n",
               linear(start.earlier_bytes, second.earlier_bytes, first).text, start.group.stride,
               start.group.tile, linear(start.offset, second.offset, first).text, start.size,
               start.inside || second.inside
                   ? phrase(" + (%s)", linear(start.inside, second.inside, first).text).text
                   : "");
    }
    extend(code, "}\n");
}

static char *type_of(const struct leaf *leaf) {
    if (leaf->type)
        return text_of("%s", leaf->type);
    if (!leaf->designator)
        return leaf->wrapped ? text_of("%s", leaf->wrapped)
                             : text_of("uint%u_t", 8 * (leaf->bit_count ? 8 : leaf->size));
    if (leaf->bit_count)
        return text_of("COALESCE_TYPE_OF_BITS(@p@_struct, %s)", leaf->designator);
    return leaf->wrapped ? text_of("COALESCE_TYPE_OF_WRAPPER(@p@_struct, %s, %s)", leaf->designator,
                                   leaf->wrapped)
                         : text_of("COALESCE_TYPE_OF(@p@_struct, %s)", leaf->designator);
}

static bool is_signed(const struct leaf *leaf) {
    return leaf->type && !strstr(leaf->type, "unsigned") && !same(leaf->type, "bool");
}

/* The bodies of a getter and a setter. */
struct bodies {
    char *get, *set;
};

static struct bodies bodies_of(struct subject subject, const struct family *family,
                               const char *at) {
    const struct leaf *const leaf = family->leaves[0];
    const char *const name = family->name;
    bool is_aligned = true;
    for (size_t k = 0; k < family->count; k++)
        is_aligned = is_aligned && location_of(subject, family->leaves[k]).is_aligned;
    if (leaf->bit_count > 0)
        return (struct bodies){text_of("return (@p@_type_%s)coalesce_read_bits(%s, %u, %u, %d);",
                                       name, at, leaf->first_bit, leaf->bit_count, is_signed(leaf)),
                               text_of("coalesce_write_bits(%s, %u, %u, (uint64_t)value);", at,
                                       leaf->first_bit, leaf->bit_count)};
    if (is_aligned)
        return (struct bodies){text_of("COALESCE_GET(@p@_type_%s, %s);", name, at),
                               text_of("COALESCE_SET(@p@_type_%s, %s, value);", name, at)};
    return (struct bodies){text_of("COALESCE_GET_UNALIGNED(@p@_type_%s, %s);", name, at),
                           text_of("COALESCE_SET_UNALIGNED(@p@_type_%s, %s, value);", name, at)};
}

static void write_accessors(char **code, struct subject subject, const struct family *family) {
    const struct leaf *const leaf = family->leaves[0];
    char *parameters = text_of("%s", ""), *index = text_of("k0"), *const type = type_of(leaf);
    for (unsigned d = 0; d < leaf->rank; d++) {
        extend(&parameters, ", int k%u", d);
        char *const flat =
            d ? text_of(d > 1 ? "(%s) * %u + k%u" : "%s * %u + k%u", index, leaf->extents[d], d)
              : text_of("k0");
        free(index);
        index = flat;
    }
    const char *const name = family->name;
    char *const at = leaf->rank ? text_of("@p@_at_%s(view, i, %s)", name, index)
                                : address_of_scalar(subject, leaf);
    const struct bodies bodies = bodies_of(subject, family, at);
    extend(code, "\ntypedef %s @p@_type_%s;\n", type, name);
    if (leaf->rank > 0)
        write_address(code, subject, family);
    extend(code, "COALESCE_FUNCTION @p@_type_%s @p@_get_%s(@p@_view view, size_t i%s) { %s }\n",
           name, name, parameters, bodies.get);
    extend(
        code,
        "COALESCE_FUNCTION void @p@_set_%s(@p@_view view, size_t i%s, @p@_type_%s value) { %s }\n",
        name, parameters, name, bodies.set);
    char *const texts[] = {parameters, index, type, at, bodies.get, bodies.set};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        free(texts[i]);
}

/* The first and the last element pin an array down. */
static void write_checks(char **code, const struct family *family) {
    const struct leaf *const ends[] = {family->leaves[0], family->leaves[family->count - 1]};
    if (!ends[0]->designator || ends[0]->bit_count > 0 || ends[0]->role == LEAF_ALIAS)
        return;
    for (size_t e = 0; e < (family->count > 1 ? 2U : 1U); e++) {
        const struct leaf *const leaf = ends[e];
        if (leaf->type)
            extend(code, "COALESCE_CHECK_NUMBER(@p@_struct, %s, %u, %s);\n", leaf->designator,
                   leaf->offset, leaf->type);
        else
            extend(code, "COALESCE_CHECK_MEMBER(@p@_struct, %s, %u, %u);\n", leaf->designator,
                   leaf->offset, leaf->size);
    }
}

static void list_scalars(struct member_code *code, struct subject subject) {
    for (unsigned s = 0; s < subject.record->count; s++) {
        const struct scalar *const scalar = &subject.record->scalars[s];
        const struct coalesce_field field = subject.layout->fields[s];
        const struct coalesce_group group = subject.layout->groups[field.group];
        const struct phrase at = phrase("@P@_AT(%u, %u, %u, %u, %u)", group.earlier_bytes,
                                        group.stride, group.tile, field.offset, field.size);
        const unsigned align = at_most(at_most(alignment_in(subject.layout, s), field.size),
                                       widest_access(scalar->offset | subject.record->align));
        extend(&code->scalars, " \\\n    MOVE(%s, bytes + %u, %u, %u)", at.text, scalar->offset,
               field.size, align);
    }
}

struct member_code write_member_code(const struct record *record,
                                     const struct coalesce_layout *layout) {
    const struct subject subject = {record, layout};
    struct member_code code = {.checks = text_of("COALESCE_CHECK_STRUCT(@p@_struct, %u, %u);\n",
                                                 record->size, record->align),
                               .accessors = text_of("%s", ""),
                               .renamings = text_of("%s", "")};
    struct family *const families = allocate(record->leaf_count, sizeof *families);
    const size_t count = find_families(record, families);
    name_families(families, count, &code.renamings);
    for (struct family *family = families; family < families + count; family++) {
        write_accessors(&code.accessors, subject, family);
        write_checks(&code.checks, family);
        free(family->path);
        free(family->name);
        free(family->leaves);
    }
    add_hole_checks(&code.checks, record);
    list_scalars(&code, subject);
    free(families);
    return code;
}
