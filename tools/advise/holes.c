#include "tools/advise/holes.h"

#include <stdlib.h>

#include "lib/base/text.h"

static bool has_a_hole(const struct part *whole) {
    size_t bits = 0;
    FOR_PARTS (part, whole)
        bits += part->kind == PART_BITS ? part->bit_count : 8 * (size_t)part->size;
    return bits < 8 * (size_t)whole->size;
}

/* A structured binding takes only the public, named members of one class. */
static bool can_be_counted(const struct part *whole) {
    bool can = whole->kind == PART_CLASS && whole->count > 0;
    FOR_PARTS (part, whole)
        can = can && *part->name && !part->is_hidden && !part->is_vtable &&
              same(part->scope, whole->parts->scope);
    return can;
}

static void add_check(char **code, const struct part *whole, const char *path, size_t number) {
    extend(code, "COALESCE_CHECK_NO_NEW_MEMBER(@p@_members_%zu, @p@_struct, %s, (", number, path);
    for (size_t m = 0; m < whole->count; m++)
        extend(code, "%scoalesce_%zu", m ? ", " : "", m);
    extend(code, "), (");
    FOR_PARTS (part, whole)
        extend(code, "%s%s", part == whole->parts ? "" : ", ",
               part->kind >= PART_ARRAY ? "{0}" : "0");
    extend(code, ")) /* If this fails, the struct has changed: run coalesce-advise again. */\n");
}

static void add_checks(char **code, const struct part *whole, const char *path, size_t *count) {
    if (can_be_counted(whole) && has_a_hole(whole))
        add_check(code, whole, path, ++*count);
    FOR_PARTS (part, whole) {
        const bool is_an_element = whole->kind == PART_ARRAY && !whole->is_vector;
        if (!is_an_element && (!*part->name || part->is_hidden || part->is_shadowed))
            continue;
        char *const inner =
            is_an_element ? text_of("%s[0]", path) : text_of("%s.%s", path, part->name);
        add_checks(code, part, inner, count);
        free(inner);
    }
}

void add_hole_checks(char **code, const struct record *record) {
    size_t count = 0;
    add_checks(code, &record->root, "[0]", &count);
}
