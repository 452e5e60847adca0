#include "lib/dwarf/record.h"

#include <stdlib.h>

#include "lib/base/grid.h"

#define FOR_LEAVES(at, record)                                                                     \
    for (const struct leaf *at = (record)->leaves; at < (record)->leaves + (record)->leaf_count;   \
         at++)

unsigned scalar_at(const struct record *record, unsigned offset) {
    unsigned s = 0;
    while (s < record->count && offset - record->scalars[s].offset >= record->scalars[s].size)
        s++;
    return s;
}

static struct phrase remark_on(const struct record *record, const struct leaf *leaf) {
    if (leaf->bit_count > 0)
        return phrase("bits %u to %u of this word", leaf->first_bit,
                      leaf->first_bit + leaf->bit_count - 1);
    if (leaf->is_vtable)
        return phrase("the hidden pointer of a class with virtual functions");
    FOR_LEAVES (other, record)
        if (other < leaf && other->role == LEAF_MEMBER && other->offset == leaf->offset &&
            other->size == leaf->size && !other->bit_count)
            return phrase("the same bytes as %s", other->path);
    return phrase("%s",
                  leaf->role == LEAF_WHOLE || leaf->size > sizeof(double) ? "stays together" : "");
}

void describe_record(FILE *out, const struct record *record) {
    struct grid grid = {.columns = 4};
    const char *const headings[] = {"path", "offset", "size", ""};
    for (size_t i = 0; i < COUNT_OF(headings); i++)
        GRID_CELL(&grid, "%s", headings[i]);
    FOR_LEAVES (leaf, record) {
        if (leaf->role == LEAF_UNLISTED)
            continue;
        GRID_CELL(&grid, "%s", leaf->path);
        GRID_CELL(&grid, "%u", leaf->offset);
        GRID_CELL(&grid, "%u", leaf->size);
        GRID_CELL(&grid, "%s", remark_on(record, leaf).text);
    }
    print_grid(out, &grid);
    free_grid(&grid);

    unsigned end = 0, padding = 0;
    for (unsigned s = 0; s <= record->count; s++) {
        const unsigned next = s < record->count ? record->scalars[s].offset : record->size;
        if (next > end)
            fprintf(out, "hole: %u bytes at offset %u\n", next - end, end);
        padding += next - end;
        end = s < record->count ? next + record->scalars[s].size : next;
    }
    fprintf(out, "total: %u bytes, aligned to %u; %u scalars, and %u bytes in holes\n",
            record->size, record->align, record->count, padding);
}

/* Whether the first `length` characters of `name` are a whole member at the start of `path`. */
static bool covers(const char *name, size_t length, const char *path) {
    return strncmp(path, name, length) == 0 && strchr(".[", path[length]) != NULL;
}

/* The length of `path` up to the end of the member that follows its first `length` characters. */
static size_t one_deeper(const char *path, size_t length) {
    return length + 1 + strcspn(path + length + 1, ".[");
}

/* The members inside the longest part of `name` that is real. */
static char *members_near(const struct record *record, const char *name) {
    size_t known = 0;
    FOR_LEAVES (leaf, record)
        for (size_t length = 1; length < strlen(name); length++)
            if (strchr(".[", name[length]) && covers(name, length, leaf->path) &&
                leaf->path[length] && length > known)
                known = length;
    char *list = text_of(", ");
    FOR_LEAVES (leaf, record) {
        if (leaf->role == LEAF_UNLISTED ||
            (known > 0 && (!covers(name, known, leaf->path) || !leaf->path[known])))
            continue;
        const int length = (int)one_deeper(leaf->path, known);
        if (!strstr(list, phrase(", %.*s, ", length, leaf->path).text))
            extend(&list, "%.*s, ", length, leaf->path);
    }
    char *const trimmed = text_of("%.*s", (int)strlen(list) - 4, list + 2);
    free(list);
    return trimmed;
}

/* Marks the scalars of the leaves that `name` covers, and says whether there are any. */
static bool mark_leaves(const struct record *record, const char *name, bool *chosen) {
    bool found = false;
    FOR_LEAVES (leaf, record) {
        if (!covers(name, strlen(name), leaf->path))
            continue;
        for (unsigned s = scalar_at(record, leaf->offset);
             s < record->count && record->scalars[s].offset < leaf->offset + leaf->size; s++)
            chosen[s] = found = true;
    }
    return found;
}

/* A vector's users, such as GLM's, also write v[1] for its second scalar. */
static bool mark_component(const struct record *record, const char *name, bool *chosen) {
    const char *const bracket = strrchr(name, '[');
    char *end = NULL;
    unsigned long left = bracket ? strtoul(bracket + 1, &end, 10) : 0;
    bool whole[COALESCE_MOST_FIELDS] = {false}, is_array[COALESCE_MOST_FIELDS] = {false};
    const struct phrase outer = phrase("%.*s", bracket ? (int)(bracket - name) : 0, name);
    if (!bracket || end == bracket + 1 || !same(end, "]") ||
        mark_leaves(record, phrase("%s[0]", outer.text).text, is_array))
        return false;
    mark_leaves(record, outer.text, whole);
    for (unsigned s = 0; s < record->count; s++)
        if (whole[s] && left-- == 0)
            return chosen[s] = true;
    return false;
}

static bool mark_path(const struct record *record, const char *name, bool *chosen) {
    const char *const dots = strstr(name, ".."), *const bracket =
                                                     dots
                                                         ? memrchr(name, '[', (size_t)(dots - name))
                                                         : NULL;
    if (!bracket)
        return mark_leaves(record, name, chosen) || mark_component(record, name, chosen);
    char *end = NULL, *rest = NULL;
    const unsigned long first = strtoul(bracket + 1, &end, 10), last = strtoul(dots + 2, &rest, 10);
    bool found = end == dots && rest > dots + 2 && *rest == ']' && first <= last;
    for (unsigned long k = first; found && k <= last; k++) {
        char *const element = text_of("%.*s[%lu%s", (int)(bracket - name), name, k, rest);
        found = mark_path(record, element, chosen);
        free(element);
    }
    return found;
}

void mark_member(const struct record *record, const char *name, unsigned use, struct usage *usage) {
    char *const path = text_of("%s", name), *out = path;
    for (const char *c = name; *c; c++) /* pos.x() is pos.x, and m(1, 2) is m(1,2) */
        if (c[0] == '(' && c[1] == ')')
            c++;
        else if (*c != ' ')
            *out++ = *c;
    *out = '\0';
    bool chosen[COALESCE_MOST_FIELDS] = {false};
    const bool is_all = same(path, "all");
    if (!is_all && !mark_path(record, path, chosen))
        die(EXIT_BAD_INPUT, "%s has no member '%s'; it has %s", record->name, name,
            members_near(record, path));
    for (unsigned s = 0; s < record->count; s++)
        usage->fields[s] |= chosen[s] || (is_all && !record->scalars[s].is_vtable) ? use : 0;
    free(path);
}

static bool all_chosen(const struct record *record, const bool *chosen, const char *name,
                       size_t length) {
    for (unsigned s = 0; s < record->count; s++)
        if (!chosen[s] && covers(name, length, record->scalars[s].path))
            return false;
    return true;
}

/* Whether two names are neighbours in one array, as a[3] and a[4] are. */
static bool is_next(const char *previous, size_t previous_length, const char *path, size_t length) {
    const char *const bracket = path[length - 1] == ']' ? memrchr(path, '[', length) : NULL;
    const size_t stem = bracket ? (size_t)(bracket - path) + 1 : 0;
    return bracket && previous[previous_length - 1] == ']' && strncmp(previous, path, stem) == 0 &&
           !memchr(previous + stem, '[', previous_length - stem) &&
           strtoul(previous + stem, NULL, 10) + 1 == strtoul(path + stem, NULL, 10);
}

char *name_scalars(const struct record *record, const bool chosen[COALESCE_MOST_FIELDS]) {
    char *list = text_of("%s", "");
    const char *named = NULL;
    size_t named_length = 0, slice_at = 0; /* where ".." goes in the list's last name */
    for (unsigned s = 0; s < record->count; s++) {
        const char *const path = record->scalars[s].path;
        if (!chosen[s] || (named && covers(named, named_length, path)))
            continue;
        size_t length = one_deeper(path, 0);
        while (path[length] && !all_chosen(record, chosen, path, length))
            length = one_deeper(path, length);
        if (named && is_next(named, named_length, path, length)) {
            list[slice_at] = '\0';
            extend(&list, "..%lu]",
                   strtoul((const char *)memrchr(path, '[', length) + 1, NULL, 10));
        } else {
            extend(&list, "%s%.*s", named ? ", " : "", (int)length, path);
            slice_at = strlen(list) - 1;
        }
        named = path, named_length = length;
    }
    return list;
}
