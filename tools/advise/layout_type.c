#include "tools/advise/layout_type.h"

#include <stdlib.h>

#include "lib/base/text.h"

static bool is_a_column(const struct layout *layout, unsigned s) {
    return layout->groups[layout->fields[s].group].stride == layout->fields[s].size;
}

/* Whether scalar s + 1 follows s at once, both in the struct and in its group or the next column.
 */
static bool continues(const struct record *record, const struct layout *layout, unsigned s) {
    if (s + 1 == record->count)
        return false;
    const struct layout_field a = layout->fields[s], b = layout->fields[s + 1];
    return a.size == b.size &&
           record->scalars[s + 1].offset == record->scalars[s].offset + a.size &&
           (is_a_column(layout, s) ? is_a_column(layout, s + 1) && b.group == a.group + 1
                                   : b.group == a.group && b.offset == a.offset + a.size);
}

/* Appends the runs that start in group g. Returns the last group that they reach. */
static unsigned write_runs(char **text, const struct record *record, const struct layout *layout,
                           unsigned g, bool chosen[]) {
    unsigned last = g;
    for (unsigned s = 0; s < record->count; s++) {
        const unsigned first = s;
        if (layout->fields[s].group != g)
            continue;
        for (chosen[s] = true; continues(record, layout, s); chosen[s] = true)
            s++;
        extend(text, ", run<%u, %u, %u, %u>", record->scalars[first].offset, s + 1 - first,
               layout->fields[s].size, layout->fields[first].offset);
        last = layout->fields[s].group;
    }
    return last;
}

char *layout_type(const struct record *record, const struct layout *layout) {
    char *text = text_of("    layout<%u, %u", record->size, record->align);
    for (unsigned g = 0; g < layout->group_count; g++) {
        const struct layout_group group = layout->groups[g];
        bool chosen[LAYOUT_MAX_FIELDS] = {false}, is_columns = false;
        for (unsigned s = 0; s < record->count; s++)
            is_columns = is_columns || (layout->fields[s].group == g && is_a_column(layout, s));
        if (is_columns)
            extend(&text, ", \\\n        columns<%u", group.before);
        else
            extend(&text, ", \\\n        group<%u, %u, %u, %u", group.before, group.stride,
                   group.tile, group.align);
        g = write_runs(&text, record, layout, g, chosen);
        char *const names = name_scalars(record, chosen);
        extend(&text, "> /* %s */", names);
        free(names);
    }
    extend(&text, ">\n");
    return text;
}
