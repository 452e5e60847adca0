#include "advise/accessors.h"

#include <ctype.h>
#include <stdlib.h>

#include "base/text.h"

/* The scalars whose paths differ only in their indices: one accessor serves them all. */
struct family {
    char *name;
    unsigned scalars[LAYOUT_MAX_FIELDS], count; /* in the order of their flattened index */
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

static size_t find_families(const struct record *record, struct family *families) {
    size_t count = 0;
    for (unsigned s = 0; s < record->count; s++) {
        char *const name = without_indices(record->scalars[s].path);
        size_t f = 0;
        while (f < count && !same(families[f].name, name))
            f++;
        if (f == count)
            families[count++].name = name;
        else
            free(name);
        families[f].scalars[families[f].count++] = s;
    }
    /* origin.x becomes origin_x, and gets more underscores if that is taken. */
    for (size_t f = 0; f < count; f++) {
        for (char *c = families[f].name; *c; c++)
            *c = isalnum((unsigned char)*c) ? *c : '_';
        for (size_t earlier = 0; earlier < f; earlier++)
            if (same(families[earlier].name, families[f].name)) {
                extend(&families[f].name, "_");
                earlier = (size_t)-1;
            }
    }
    return count;
}

struct spot {
    struct layout_group group;
    long before, offset;
};

static struct spot spot_of(const struct layout *layout, const struct family *family, unsigned k) {
    const struct layout_field field = layout->fields[family->scalars[k]];
    return (struct spot){layout->groups[field.group], layout->groups[field.group].before,
                         field.offset};
}

/* Where the run of elements ends that starts at `first` and lies at even steps. */
static unsigned end_of_run(const struct layout *layout, const struct family *family,
                           unsigned first) {
    const struct spot start = spot_of(layout, family, first);
    unsigned end = first + 1;
    for (; end < family->count; end++) {
        const struct spot next = spot_of(layout, family, end),
                          second = spot_of(layout, family, first + 1);
        const long steps = end - first;
        if (next.group.stride != start.group.stride || next.group.tile != start.group.tile ||

            next.before - start.before != steps * (second.before - start.before) ||
            next.offset - start.offset != steps * (second.offset - start.offset))
            break;
    }
    return end;
}

static struct phrase linear(long start, long second, unsigned first) {
    return second == start
               ? phrase("%ld", start)
               : phrase("%ld + %ld * k", start - (second - start) * first, second - start);
}

static void write_address(char **code, const struct layout *layout, const struct family *family,
                          const struct scalar *scalar) {
    extend(code, "@P@_FN unsigned char *@p@_at_%s(@p@_view view, size_t i%s) {\n", family->name,
           scalar->rank ? ", int k" : "");
    if (scalar->rank && family->count == 1)
        extend(code, "    (void)k;\n");
    for (unsigned first = 0, end; first < family->count; first = end) {
        end = end_of_run(layout, family, first);
        const struct spot start = spot_of(layout, family, first);
        const struct spot second = spot_of(layout, family, end > first + 1 ? first + 1 : first);
        if (end < family->count)
            extend(code, "    if (k < %u)\n    ", end);
        extend(code, "    return @p@_address(view, i, %s, %u, %u, %s, %u);\n",
               linear(start.before, second.before, first).text, start.group.stride,
               start.group.tile, linear(start.offset, second.offset, first).text, scalar->size);
    }
    extend(code, "}\n");
}

static bool aligned_in_layout(const struct layout *layout, const struct family *family) {
    for (unsigned k = 0; k < family->count; k++) {
        const struct layout_field field = layout->fields[family->scalars[k]];
        if ((field.offset | layout->groups[field.group].align) % field.size != 0)
            return false;
    }
    return true;
}

static char *type_of(const struct scalar *scalar) {
    if (scalar->type)
        return text_of("%s", scalar->type);
    return scalar->designator ? text_of("@P@_TYPE_OF(%s)", scalar->designator)
                              : text_of("uint%u_t", 8 * scalar->size);
}

static void write_accessors(char **code, const struct record *record, const struct layout *layout,
                            const struct family *family) {
    const struct scalar *const scalar = &record->scalars[family->scalars[0]];
    char *parameters = text_of("%s", ""), *index = text_of("k0"), *const type = type_of(scalar);
    for (unsigned d = 0; d < scalar->rank; d++) {
        extend(&parameters, ", int k%u", d);
        char *const flat =
            d ? text_of(d > 1 ? "(%s) * %u + k%u" : "%s * %u + k%u", index, scalar->extents[d], d)
              : text_of("k0");
        free(index);
        index = flat;
    }
    const char *const name = family->name;
    char *const at = text_of("@p@_at_%s(view, i%s%s)", name, scalar->rank ? ", " : "",
                             scalar->rank ? index : "");
    const char *const move = aligned_in_layout(layout, family) ? "@P@_MOVE" : "@P@_MOVE_UNALIGNED";
    extend(code, "\ntypedef %s @p@_type_%s;\n", type, name);
    write_address(code, layout, family, scalar);
    extend(code,
           "@P@_FN @p@_type_%s @p@_get_%s(@p@_view view, size_t i%s) {\n    @p@_type_%s value;\n"
           "    %s(@p@_type_%s, &value, %s);\n    return value;\n}\n",
           name, name, parameters, name, move, name, at);
    extend(code,
           "@P@_FN void @p@_set_%s(@p@_view view, size_t i%s, @p@_type_%s value) {\n"
           "    %s(@p@_type_%s, %s, &value);\n}\n",
           name, parameters, name, move, name, at);
    free(parameters);
    free(index);
    free(type);
    free(at);
}

static void write_conversions(struct member_code *code, const struct record *record,
                              const struct layout *layout, const struct family *family) {
    for (unsigned k = 0; k < family->count; k++) {
        const struct scalar *const scalar = &record->scalars[family->scalars[k]];
        const bool aligned = aligned_in_layout(layout, family) &&
                             (scalar->offset | record->align) % scalar->size == 0;
        const char *const move = aligned ? "@P@_MOVE" : "@P@_MOVE_UNALIGNED";
        char *const at = text_of("@p@_at_%s(view, i%s)", family->name,
                                 scalar->rank ? phrase(", %u", k).text : "");
        extend(&code->stores, "    %s(@p@_type_%s, %s, bytes + %u);\n", move, family->name, at,
               scalar->offset);
        extend(&code->loads, "    %s(@p@_type_%s, bytes + %u, %s);\n", move, family->name,
               scalar->offset, at);
        free(at);
        /* The first and the last element pin an array down. */
        if (scalar->designator && (k == 0 || k + 1 == family->count))
            extend(&code->checks, "@P@_CHECK_AT(%s, %u, %u);\n", scalar->designator, scalar->offset,
                   scalar->size);
        if (scalar->designator && scalar->type && k == 0)
            extend(&code->checks, "@P@_CHECK((@P@_HAS_TYPE(%s, %s)));\n", scalar->designator,
                   scalar->type);
    }
}

struct member_code write_member_code(const struct record *record, const struct layout *layout) {
    struct member_code code = {
        .checks = text_of(
            "@P@_CHECK(sizeof(@p@_struct) == %u);\n@P@_CHECK(__alignof__(@p@_struct) == %u);\n",
            record->size, record->align)};
    struct family *const families = allocate(record->count, sizeof *families);
    for (size_t f = 0, count = find_families(record, families); f < count; f++) {
        write_accessors(&code.accessors, record, layout, &families[f]);
        write_conversions(&code, record, layout, &families[f]);
        free(families[f].name);
    }
    free(families);
    return code;
}
