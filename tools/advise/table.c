#include "tools/advise/table.h"

#include "lib/base/text.h"

enum { GROUPS_PER_LINE = 4 };

char *layout_initialiser(const struct coalesce_layout *layout, const struct record *record) {
    const char *const outer = record ? "\n        " : "";
    const char *const inner = record ? "\n            " : "";
    char *text = text_of("{%s%u, %u, %u, %u,", outer, layout->struct_bytes, layout->struct_align,
                         layout->field_count, layout->group_count);
    extend(&text, " /* bytes, alignment, fields, groups */%s{", outer);
    extend(&text, " /* size, group, offset in the group, offset in the struct */");
    for (unsigned f = 0; f < layout->field_count; f++) {
        const struct coalesce_field field = layout->fields[f];
        extend(&text, "%s{%u, %u, %u, %u},", inner, field.size, field.group, field.offset,
               field.in_struct);
        if (record)
            extend(&text, " /* %s */", record->scalars[f].path);
    }
    extend(&text, "%s},%s{ /* stride, tile, alignment, bytes in earlier groups */", outer, outer);
    for (unsigned g = 0; g < layout->group_count; g++) {
        const struct coalesce_group group = layout->groups[g];
        extend(&text, "%s{%u, %u, %u, %u},", g % GROUPS_PER_LINE == 0 ? inner : " ", group.stride,
               group.tile, group.align, group.earlier_bytes);
    }
    extend(&text, "%s}}", outer);
    return text;
}
