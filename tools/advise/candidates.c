#include "tools/advise/candidates.h"

#include <stdlib.h>

#include "lib/base/program.h"
#include "lib/base/text.h"
#include "tools/advise/declaration.h"

/* For each scalar a label; those with the same label share a group. */
struct partition {
    unsigned long long labels[COALESCE_MOST_FIELDS];
};

enum style {
    STYLE_STRUCTS, /* as tight as can be, and as aligned as that allows */
    STYLE_PADDED,  /* padded to whole vectors */
    STYLE_TILED,
    STYLE_MIXED,   /* padded where a kernel goes at random, tiled elsewhere */
    STYLE_MEMBERS, /* a member as it was declared */
};

struct builder {
    const struct record *record;
    const struct workload *workload;
    struct candidates list;
};

static bool is_used_at_random(const struct workload *workload, const bool *in_group,
                              unsigned count) {
    for (size_t k = 0; k < workload->count; k++)
        for (unsigned s = 0; s < count; s++)
            if (in_group[s] && workload->kernels[k].order != ORDER_SEQUENTIAL &&
                workload->kernels[k].usage.fields[s])
                return true;
    return false;
}

static unsigned unit_size(const struct record *record, unsigned s) {
    unsigned count = 0;
    for (unsigned other = record->scalars[s].unit;
         other < record->count && record->scalars[other].unit == record->scalars[s].unit; other++)
        count++;
    return count;
}

/* Places a group's units, the most aligned first so that no holes arise, and returns its stride. */
static unsigned pack(const struct record *record, const bool *in_group, bool in_declared_order,
                     struct coalesce_layout *layout, unsigned *align) {
    unsigned end = 0;
    for (unsigned width = VECTOR_BYTES; width > 0; width = in_declared_order ? 0 : width / 2)
        for (unsigned s = 0; s < record->count; s++) {
            const struct scalar *const scalar = &record->scalars[s];
            if (!in_group[s] || (!in_declared_order && scalar->unit_align != width))
                continue;
            layout->fields[s] = (struct coalesce_field){
                scalar->size, layout->group_count,
                scalar->unit == s ? (unsigned)round_up(end, scalar->unit_align) : end,
                scalar->offset};
            end = layout->fields[s].offset + scalar->size;
            *align = at_least(*align, scalar->unit_align);
        }
    return end;
}

static void add_group(const struct builder *builder, const bool *in_group, unsigned first,
                      enum style style, unsigned tile, struct coalesce_layout *layout) {
    const struct record *const record = builder->record;
    if (style == STYLE_MIXED)
        style = is_used_at_random(builder->workload, in_group, record->count) ? STYLE_PADDED
                                                                              : STYLE_TILED;
    unsigned align =
        style == STYLE_MEMBERS ? widest_access(record->scalars[first].member_align) : 1;
    const unsigned bytes = pack(record, in_group, style == STYLE_MEMBERS, layout, &align);
    while (style == STYLE_PADDED && align < bytes && align < VECTOR_BYTES)
        align *= 2;
    const bool is_tiled = style == STYLE_TILED && bytes > record->scalars[first].size &&
                          unit_size(record, first) == 1;
    const unsigned stride = (unsigned)round_up(bytes, align);
    layout_add_group(layout, stride, is_tiled ? tile : 1,
                     is_tiled || style == STYLE_MEMBERS ? align : widest_access(stride));
}

static void add_candidate(struct builder *builder, const char *name, enum layout_kind family,
                          const struct coalesce_layout *layout) {
    struct candidates *const list = &builder->list;
    size_t original = 0;
    while (original < list->count &&
           memcmp(&list->all[original].layout, layout, sizeof *layout) != 0)
        original++;
    APPEND(list->all, list->count,
           (struct candidate){text_of("%s", name), family, *layout, original});
}

static void add_partitioned(struct builder *builder, const char *name, enum layout_kind family,
                            const struct partition *partition, enum style style, unsigned tile) {
    const unsigned count = builder->record->count;
    struct coalesce_layout layout = empty_layout_of(builder->record);
    for (unsigned first = 0; first < count; first++) {
        if (layout.fields[first].size > 0)
            continue;
        bool in_group[COALESCE_MOST_FIELDS] = {false};
        /* A tile would take a unit of several scalars apart, so that gets an array of its own. */
        const bool may_tile = style == STYLE_TILED || style == STYLE_MIXED;
        const struct scalar *const scalars = builder->record->scalars;
        for (unsigned s = first; s < count; s++)
            in_group[s] = scalars[s].unit == first ||
                          (partition->labels[scalars[s].unit] == partition->labels[first] &&
                           (!may_tile || (unit_size(builder->record, s) == 1 &&
                                          unit_size(builder->record, first) == 1)));
        add_group(builder, in_group, first, style, tile, &layout);
    }
    add_candidate(builder, name, family, &layout);
}

static void add_splits(struct builder *builder, const char *name,
                       const struct partition *partition) {
    static const char *const suffixes[] = {"", "-padded", "-tiled", "-mixed"};
    for (enum style style = STYLE_STRUCTS; style <= STYLE_MIXED; style++)
        add_partitioned(builder, phrase("%s%s", name, suffixes[style]).text, LAYOUT_SPLIT,
                        partition, style, WARP_LANES);
}

static void add_whole_layouts(struct builder *builder) {
    const struct record *const record = builder->record;
    const struct coalesce_layout declared = redeclared(record, AS_DECLARED);
    struct partition together = {{0}}, by_member = {{0}}, by_scalar = {{0}};
    for (unsigned s = 0; s < record->count; s++) {
        by_member.labels[s] = record->scalars[s].member;
        by_scalar.labels[s] = s;
    }
    add_candidate(builder, "aos", LAYOUT_AOS, &declared);
    for (enum declaration change = DECLARED_ALIGNED; change <= DECLARED_SORTED; change++) {
        const struct coalesce_layout layout = redeclared(record, change);
        add_candidate(builder, change == DECLARED_ALIGNED ? "aligned" : "sorted",
                      layout.groups->align > declared.groups->align ? LAYOUT_AOS_PADDED
                                                                    : LAYOUT_AOS,
                      &layout);
    }
    add_partitioned(builder, "reordered", LAYOUT_AOS, &together, STYLE_STRUCTS, 1);
    add_partitioned(builder, "aos16", LAYOUT_AOS_PADDED, &together, STYLE_PADDED, 1);
    add_partitioned(builder, "soa", LAYOUT_SOA, &by_scalar, STYLE_STRUCTS, 1);
    add_partitioned(builder, "members", LAYOUT_SPLIT, &by_member, STYLE_MEMBERS, 1);
    const unsigned tiles[] = {32, 8, 16, 64, 128};
    for (size_t t = 0; t < COUNT_OF(tiles); t++)
        add_partitioned(builder, phrase("aosoa%u", tiles[t]).text, LAYOUT_AOSOA, &together,
                        STYLE_TILED, tiles[t]);
}

static unsigned use_of_unit(const struct record *record, const struct kernel *kernel, unsigned s) {
    unsigned use = 0;
    for (unsigned k = 0, count = unit_size(record, s); k < count; k++)
        use |= kernel->usage.fields[record->scalars[s].unit + k];
    return use;
}

struct candidates list_candidates(const struct record *record, const struct workload *workload) {
    struct builder builder = {record, workload, {0}};
    add_whole_layouts(&builder);

    /* A scalar's label in `by_use` has two bits for each kernel: read, and written. */
    struct partition by_use = {{0}}, by_heat = {{0}};
    for (unsigned s = 0; s < record->count; s++)
        for (size_t k = 0; k < workload->count; k++) {
            by_use.labels[s] =
                by_use.labels[s] << 2 | use_of_unit(record, &workload->kernels[k], s);
            by_heat.labels[s] = by_use.labels[s] != 0;
        }
    add_splits(&builder, "hot-cold", &by_heat);
    add_splits(&builder, "split", &by_use);

    /* All that one kernel uses stays together. No other scalar has the label of one of those. */
    for (size_t k = 0; k < workload->count; k++) {
        struct partition around = by_use;
        for (unsigned s = 0; s < record->count; s++)
            around.labels[s] =
                use_of_unit(record, &workload->kernels[k], s) ? ~0ULL : around.labels[s];
        add_splits(&builder, phrase("for-%s", workload->kernels[k].name).text, &around);
    }
    return builder.list;
}

size_t find_candidate(const struct candidates *candidates, const char *option, const char *name) {
    const char **const names = allocate(candidates->count + 1, sizeof *names);
    for (size_t c = 0; c < candidates->count; c++)
        names[c] = candidates->all[c].name;
    const size_t original = candidates->all[choice_of(option, name, names)].original;
    free(names);
    return original;
}

void describe_layout(FILE *out, const char *indent, const struct record *record,
                     const struct coalesce_layout *layout) {
    if (layout->group_count == record->count) {
        fprintf(out, "%san array for each of the %u scalars\n", indent, record->count);
        return;
    }
    for (unsigned g = 0; g < layout->group_count; g++) {
        bool in_group[COALESCE_MOST_FIELDS] = {false};
        for (unsigned s = 0; s < record->count; s++)
            in_group[s] = layout->fields[s].group == g;
        const struct coalesce_group group = layout->groups[g];
        char *const members = name_scalars(record, in_group);
        fprintf(out, "%s%u B per record, %s %u: %s\n", indent, group.stride,
                group.tile > 1 ? "in tiles of" : "aligned to",
                group.tile > 1 ? group.tile : group.align, members);
        free(members);
    }
}
