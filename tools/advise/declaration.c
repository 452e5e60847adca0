#include "tools/advise/declaration.h"

#include "lib/base/text.h"

enum { WIDEST_ALIGNMENT = LAYOUT_MAX_BYTES };

static bool can_be_sorted(const struct record *record) {
    bool can = record->root.kind == PART_CLASS && record->root.align <= record->align;
    FOR_PARTS (member, &record->root)
        can = can && *member->name && !*member->scope && member->kind != PART_BITS &&
              !member->is_vtable;
    return can;
}

static unsigned align_of(const struct part *member) {
    return at_least(member->align, member->stated_align);
}

/* Returns where the members end. */
static unsigned sort_members(const struct record *record, struct coalesce_layout *layout) {
    unsigned end = 0;
    for (unsigned align = WIDEST_ALIGNMENT; align > 0; align /= 2)
        FOR_PARTS (member, &record->root) {
            if (align_of(member) != align)
                continue;
            const unsigned start = (unsigned)round_up(end, align);
            for (unsigned s = 0; s < record->count; s++)
                if (record->scalars[s].offset - member->offset < member->size)
                    layout->fields[s].offset = start + record->scalars[s].offset - member->offset;
            end = start + member->size;
        }
    return end;
}

struct coalesce_layout redeclared(const struct record *record, enum declaration change) {
    struct coalesce_layout layout = empty_layout_of(record);
    for (unsigned s = 0; s < record->count; s++) {
        const struct scalar *const scalar = &record->scalars[s];
        layout.fields[s] = (struct coalesce_field){scalar->size, 0, scalar->offset, scalar->offset};
    }
    unsigned size = record->size, align = record->align;
    if (change == DECLARED_SORTED && can_be_sorted(record))
        size = (unsigned)round_up(sort_members(record, &layout), align);
    if (change == DECLARED_SORTED)
        align = at_least(align, widest_access(size));
    while (change == DECLARED_ALIGNED && align < size && align < VECTOR_BYTES)
        align *= 2;
    layout_add_group(&layout, (unsigned)round_up(size, align), 1, widest_access(align));
    return layout;
}

void print_declaration(FILE *out, const char *indent, const struct record *record,
                       enum declaration change) {
    const struct coalesce_layout layout = redeclared(record, change);
    const char *const colon = strchr(record->name, '<') ? NULL : strrchr(record->name, ':');
    const unsigned size = layout.groups->stride, align = layout.groups->align;
    fprintf(out, "%sstruct %s%s { ... };   // %u bytes%s\n", indent,
            align > record->align ? phrase("alignas(%u) ", align).text : "",
            colon ? colon + 1 : record->name, size,
            size == record->size ? ", as now" : phrase(" in place of %u", record->size).text);
    bool is_moved = false;
    for (unsigned s = 0; s < record->count; s++)
        is_moved = is_moved || layout.fields[s].offset != record->scalars[s].offset;
    if (!is_moved)
        return;
    fprintf(out, "%s// with its members in this order:", indent);
    for (unsigned own = WIDEST_ALIGNMENT; own > 0; own /= 2)
        FOR_PARTS (member, &record->root)
            if (align_of(member) == own)
                fprintf(out, " %s", member->name);
    fputc('\n', out);
}
