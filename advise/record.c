#include "advise/record.h"

#include <stdlib.h>

#include "base/grid.h"

void describe_record(FILE *out, const struct record *record) {
    struct grid grid = {.columns = 3};
    GRID_CELL(&grid, "path");
    GRID_CELL(&grid, "offset");
    GRID_CELL(&grid, "size");
    for (const struct scalar *at = record->scalars; at < record->scalars + record->count; at++) {
        GRID_CELL(&grid, "%s", at->path);
        GRID_CELL(&grid, "%u", at->offset);
        GRID_CELL(&grid, "%u", at->size);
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
    for (unsigned s = 0; s < record->count; s++)
        for (size_t length = 1; name[length]; length++)
            if (strchr(".[", name[length]) && covers(name, length, record->scalars[s].path) &&
                record->scalars[s].path[length] && length > known)
                known = length;
    char *list = NULL;
    const char *previous = "";
    for (unsigned s = 0; s < record->count; s++) {
        const char *const path = record->scalars[s].path;
        if ((known > 0 && !covers(name, known, path)) ||
            covers(path, one_deeper(path, known), previous))
            continue;
        extend(&list, "%s%.*s", list ? ", " : "", (int)one_deeper(path, known), path);
        previous = path;
    }
    return list;
}

void mark_member(const struct record *record, const char *name, unsigned use, struct usage *usage) {
    bool found = false;
    for (unsigned s = 0; s < record->count; s++)
        if (same(name, "all") || covers(name, strlen(name), record->scalars[s].path)) {
            usage->fields[s] |= use;
            found = true;
        }
    if (!found)
        die(EXIT_BAD_INPUT, "%s has no member '%s'; it has %s", record->name, name,
            members_near(record, name));
}

static bool all_chosen(const struct record *record, const bool *chosen, const char *name,
                       size_t length) {
    for (unsigned s = 0; s < record->count; s++)
        if (!chosen[s] && covers(name, length, record->scalars[s].path))
            return false;
    return true;
}

char *name_scalars(const struct record *record, const bool chosen[LAYOUT_MAX_FIELDS]) {
    char *list = text_of("%s", "");
    const char *named = NULL;
    size_t length = 0;
    for (unsigned s = 0; s < record->count; s++) {
        const char *const path = record->scalars[s].path;
        if (!chosen[s] || (named && covers(named, length, path)))
            continue;
        for (length = one_deeper(path, 0);
             path[length] && !all_chosen(record, chosen, path, length);)
            length = one_deeper(path, length);
        extend(&list, "%s%.*s", named ? ", " : "", (int)length, path);
        named = path;
    }
    return list;
}
