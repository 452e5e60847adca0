#include "tools/advise/locator.h"

#include "lib/base/text.h"
#include "tools/advise/accessors.h"

static unsigned widest_in(const struct layout *layout, unsigned g) {
    unsigned widest = 0;
    for (unsigned f = 0; f < layout->field_count; f++)
        widest = layout->fields[f].group == g ? at_least(widest, layout->fields[f].size) : widest;
    return widest;
}

/* A conversion takes an array of structs through shared memory, but not a column or tiles. */
static bool is_staged(const struct layout *layout, unsigned g) {
    return layout->groups[g].tile == 1 && layout->groups[g].stride > widest_in(layout, g);
}

static unsigned staged_before(const struct layout *layout, unsigned group) {
    unsigned bytes = 0;
    for (unsigned g = 0; g < group; g++)
        bytes += is_staged(layout, g) ? layout->groups[g].stride : 0;
    return bytes;
}

/* How scalar `next` follows `first`: in step within its group,
 * in step from column to column, or not. */
enum course { ALONG_A_GROUP, ACROSS_COLUMNS, APART };

static enum course course_of(const struct record *record, const struct layout *layout,
                             unsigned first, unsigned next) {
    const struct layout_field a = layout->fields[first], b = layout->fields[next];
    const struct layout_group from = layout->groups[a.group], to = layout->groups[b.group];
    const unsigned distance = record->scalars[next].offset - record->scalars[first].offset;
    if (a.size != b.size || distance % a.size != 0 ||
        (alignment_in(layout, first) >= a.size) != (alignment_in(layout, next) >= a.size))
        return APART;
    if (a.group == b.group)
        return b.offset - a.offset == distance ? ALONG_A_GROUP : APART;
    return from.stride == a.size && to.stride == a.size && from.tile == to.tile &&
                   to.before - from.before == distance
               ? ACROSS_COLUMNS
               : APART;
}

/* Returns the end of the run of scalars that one formula serves. */
static unsigned write_run(char **code, const struct record *record, const struct layout *layout,
                          unsigned first) {
    const enum course course =
        first + 1 < record->count ? course_of(record, layout, first, first + 1) : APART;
    unsigned end = first + 1;
    while (end < record->count && course != APART &&
           course_of(record, layout, first, end) == course)
        end++;
    const struct layout_field field = layout->fields[first];
    const struct layout_group group = layout->groups[field.group];
    const unsigned start = record->scalars[first].offset;
    const struct phrase into = start ? phrase("(offset - %uU)", start) : phrase("offset");
    const struct phrase steps = phrase(" + %s / %u * %u", into.text, field.size, field.size);
    if (end < record->count)
        extend(code, "        if (Low < %u && (High <= %u || offset < %u))\n    ",
               record->scalars[end].offset, record->scalars[end].offset,
               record->scalars[end].offset);
    extend(code, "        return {%u%s, %u, %u, %u%s, %u, %s %% %u, %u, %d, %s};\n", group.before,
           course == ACROSS_COLUMNS ? steps.text : "", group.stride, group.tile, field.offset,
           course == ALONG_A_GROUP ? steps.text : "", field.size, into.text, field.size,
           alignment_in(layout, first) >= field.size ? field.size : 1,
           is_staged(layout, field.group) ? (int)staged_before(layout, field.group) : -1,
           is_staged(layout, field.group) && group.align > widest_in(layout, field.group)
               ? "true"
               : "false");
    return end;
}

void write_locator(char **code, const struct record *record, const struct layout *layout) {
    unsigned data_bytes = 0;
    for (unsigned s = 0; s < record->count; s++)
        data_bytes += record->scalars[s].size;
    extend(code,
           "template <class Q> struct @p@_element;\n\n"
           "template <> struct layout_of<::@p@_struct> {\n"
           "    template <class Q> using element = @p@_element<Q>;\n"
           "    static constexpr unsigned record_bytes = %u, staged_bytes = %u;\n"
           "    static constexpr bool has_holes = %s;\n\n"
           "    template <unsigned Low, unsigned High> static COALESCE_BOTH spot locate(unsigned "
           "offset) {\n",
           layout_record_bytes(layout), staged_before(layout, layout->group_count),
           data_bytes < at_least(record->size, layout_record_bytes(layout)) ? "true" : "false");
    for (unsigned first = 0; first < record->count;)
        first = write_run(code, record, layout, first);
    extend(code, "    }\n    template <class F> static COALESCE_BOTH void each_staged_group(const "
                 "F &f) {\n        (void)f;\n");
    for (unsigned g = 0; g < layout->group_count; g++)
        if (is_staged(layout, g))
            extend(code, "        f.template move<%u, %u, %u>();\n", layout->groups[g].before,
                   layout->groups[g].stride, staged_before(layout, g));
    extend(code, "    }\n"
                 "    template <class... A> static COALESCE_BOTH long long read_bits(A... a) { "
                 "return ::@p@_read_bits(a...); }\n"
                 "    template <class... A> static COALESCE_BOTH void write_bits(A... a) { "
                 "::@p@_write_bits(a...); }\n};\n");
}
