#include "tools/advise/proxies.h"

#include <stdlib.h>

#include "lib/base/text.h"
#include "lib/dwarf/scalars.h"
#include "tools/advise/accessors.h"
#include "tools/advise/table.h"

struct writer {
    const struct record *record;
    const struct coalesce_layout *layout;
    char *code;
    unsigned types; /* that have been named so far */
    unsigned bindings;
};

/* A member, as often as the arrays around it repeat it. */
struct member {
    const struct part *part;
    const char *expression; /* of the first */
    unsigned *offsets;      /* in the struct */
    size_t count;
};

static unsigned low_of(struct member member) {
    return member.offsets[0];
}

/* Without its tail padding, which may hold a neighbour. */
static unsigned data_bytes(const struct part *whole) {
    unsigned end = 0;
    if (whole->kind == PART_CLASS || whole->kind == PART_UNION)
        FOR_PARTS (part, whole)
            end = holds_data(part) ? at_least(end, part->offset + data_bytes(part)) : end;
    return end ? at_most(end, whole->size) : whole->size;
}

static unsigned high_of(struct member member) {
    return member.offsets[member.count - 1] + data_bytes(member.part);
}

static struct member inner_member(struct member outer, const struct part *part) {
    const bool is_element = outer.part->kind == PART_ARRAY;
    const size_t repeats = is_element ? outer.part->extent : 1;
    struct member inner = {part,
                           is_element    ? text_of("%s[0]", outer.expression)
                           : *part->name ? text_of("%s.%s", outer.expression, part->name)
                                         : outer.expression,
                           allocate(outer.count * repeats, sizeof *inner.offsets),
                           outer.count * repeats};
    for (size_t k = 0; k < inner.count; k++)
        inner.offsets[k] =
            outer.offsets[k / repeats] + part->offset + (unsigned)(k % repeats) * part->size;
    return inner;
}

/* Whether a part at `offset` of the struct lies in the layout as it does there, aligned and with
 * nothing else among it. A group starts at a multiple of 256. */
static bool lies_whole(const struct writer *writer, unsigned offset, const struct part *part) {
    const struct record *const record = writer->record;
    const unsigned size = part->size;
    const unsigned first = scalar_at(record, offset);
    if (first == record->count)
        return false;
    const struct coalesce_field lead = writer->layout->fields[first];
    const struct coalesce_group group = writer->layout->groups[lead.group];
    const unsigned inside = offset - record->scalars[first].offset;
    const unsigned start = lead.offset + inside;
    if (start + size > group.stride || (group.tile > 1 && inside + size > lead.size))
        return false;
    for (unsigned s = 0; s < record->count; s++) {
        const struct scalar *const scalar = &record->scalars[s];
        const struct coalesce_field field = writer->layout->fields[s];
        const bool belongs =
            scalar->offset < offset + size && offset < scalar->offset + scalar->size;
        const bool is_there = field.group == lead.group && field.offset < start + size &&
                              start < field.offset + field.size;
        if (belongs != is_there || (belongs && field.offset - start != scalar->offset - offset))
            return false;
    }
    if (part->align > VECTOR_BYTES)
        return (start | group.stride) % part->align == 0;
    return widest_access(alignment_in(writer->layout, first) | inside) >= part->align;
}

static bool binds_a_reference(const struct writer *writer, struct member member) {
    bool binds = member.part->kind != PART_BITS;
    for (size_t k = 0; k < member.count && binds; k++)
        binds = lies_whole(writer, member.offsets[k], member.part);
    return binds;
}

static bool is_public(const struct part *part) {
    return !part->is_hidden && !part->is_shadowed && holds_data(part);
}

/* Outside any template, where nvcc leaves such an expression as it is. */
static struct phrase write_type(struct writer *writer, struct member member) {
    const struct phrase name = phrase("@p@_member_%u", ++writer->types);
    extend(&writer->code, "using %s = std::remove_reference_t<decltype(%s)>;\n", name.text,
           member.expression);
    return name;
}

static char *write_class(struct writer *writer, struct member member, const char *name,
                         const char *type);

/* The type that gives the member: whole<...> for a reference, or else its proxy. */
static char *access_to(struct writer *writer, struct member member, bool *is_reference) {
    const struct part *const part = member.part;
    const struct phrase own = write_type(writer, member);
    char *const arguments = text_of("Coalesce_Record, %s, %u, %u", own.text, low_of(member),
                                    high_of(member)),
                *type;
    *is_reference = binds_a_reference(writer, member);
    if (*is_reference) {
        type = text_of("drop_in::whole<%s>", arguments);
    } else if (part->kind == PART_BITS) {
        type =
            text_of("drop_in::bit_field<%s, %u, %u>", arguments, part->first_bit, part->bit_count);
    } else if (part->kind == PART_ARRAY && !part->is_vector) {
        const struct member element = inner_member(member, part->parts);
        bool gives_references = false;
        char *const inner = access_to(writer, element, &gives_references);
        type = text_of(gives_references ? "drop_in::array_proxy<%s, %u>"
                                        : "drop_in::array_proxy<drop_in::in_pieces<%s>, %u>",
                       inner, part->parts->size);
        free(inner);
        free(element.offsets);
    } else if (part->kind < PART_ARRAY) {
        type = text_of("drop_in::unaligned<%s>", arguments);
    } else {
        type = write_class(writer, member, phrase("%s_proxy", own.text).text, own.text);
    }
    free(arguments);
    return type;
}

struct members_code {
    char *declarations, *initialisers;
    char *getters; /* for structured bindings */
    unsigned count;
};

/* Those of an anonymous struct or union are the class's own. */
static void add_members(struct writer *writer, struct member whole, unsigned start,
                        struct members_code *code) {
    FOR_PARTS (part, whole.part) {
        if (!is_public(part) || whole.part->kind == PART_ARRAY)
            continue;
        const struct member member = inner_member(whole, part);
        const unsigned own_type = writer->types + 1;
        bool is_reference = false;
        char *const type = *part->name ? access_to(writer, member, &is_reference) : NULL;
        const struct phrase arguments =
            phrase("coalesce_where, coalesce_start + %u", low_of(member) - start);
        if (!type) {
            add_members(writer, member, start, code);
        } else if (is_reference) {
            extend(&code->declarations, "    typename %s::type %s;\n", type, part->name);
            extend(&code->initialisers, ",\n        %s(%s::at(%s))", part->name, type,
                   arguments.text);
        } else {
            extend(&code->declarations, "    const %s %s;\n", type, part->name);
            extend(&code->initialisers, ",\n        %s(%s)", part->name, arguments.text);
        }
        if (type)
            extend(&code->getters, "    COALESCE_BINDING(%u, @p@_member_%u, %s)\n", code->count++,
                   own_type, part->name);
        free(type);
        free(member.offsets);
    }
}

static bool has_member(const struct part *whole, const char *name) {
    FOR_PARTS (part, whole)
        if (*part->name ? same(part->name, name) : has_member(part, name))
            return true;
    return false;
}

static void write_method(struct writer *writer, const struct member_function *method) {
    extend(&writer->code, "    COALESCE_PROXY_METHOD(%s, %s, %s)\n",
           method->is_host_only ? "inline" : "COALESCE_HOST_DEVICE", method->name,
           method->may_write ? "true" : "false");
}

/* What only p[i] itself has. */
static void write_element(struct writer *writer, const struct members_code *members) {
    extend(&writer->code, "    COALESCE_ELEMENT(@p@_element)\n%s};\n", members->getters);
    writer->bindings = members->count;
}

/* Writes the proxy for a class, after those of its members, and returns its type. */
static char *write_class(struct writer *writer, struct member member, const char *name,
                         const char *type) {
    struct members_code members = {text_of("%s", ""), text_of("%s", ""), text_of("%s", ""), 0};
    add_members(writer, member, low_of(member), &members);
    /* In the name of a base, nvcc would spell an unnamed type in a way that gcc cannot read. */
    extend(&writer->code,
           "template <class Record> struct %s_value { using type = like<Record, %s>; };\n", name,
           type);
    char *const value = text_of("typename %s_value<Coalesce_Record>::type", name);
    char *const base =
        text_of("drop_in::class_proxy<%s<Coalesce_Record>, %s, Coalesce_Record, %u, %u, %u>", name,
                value, low_of(member), low_of(member) + data_bytes(member.part), high_of(member));
    extend(&writer->code,
           "template <class Coalesce_Record> struct %s : %s {\n"
           "    COALESCE_PROXY(%s)\n%s\n"
           "    COALESCE_HOST_DEVICE %s(drop_in::cursor coalesce_where, unsigned coalesce_start)\n"
           "      : %s(coalesce_where, coalesce_start)%s {}\n",
           name, base, name, members.declarations, name, base, members.initialisers);
    for (size_t m = 0; m < member.part->method_count; m++)
        if (!has_member(member.part, member.part->methods[m].name))
            write_method(writer, &member.part->methods[m]);
    if (member.part == &writer->record->root)
        write_element(writer, &members);
    else
        extend(&writer->code, "};\n\n");
    char *const texts[] = {value, base, members.declarations, members.initialisers,
                           members.getters};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        free(texts[i]);
    return text_of("%s<Coalesce_Record>", name);
}

static struct member root_of(const struct record *record) {
    static unsigned start;
    return (struct member){&record->root, "std::declval<::@p@_struct &>()", &start, 1};
}

/* Its first bytes may be a hole. */
bool keeps_struct_whole(const struct record *record, const struct coalesce_layout *layout) {
    const struct coalesce_group group = layout->groups[0];
    bool is_whole = layout->group_count == 1 && group.tile == 1 && group.stride >= record->size &&
                    group.stride % record->align == 0;
    for (unsigned s = 0; s < record->count; s++)
        is_whole = is_whole && layout->fields[s].offset == record->scalars[s].offset;
    return is_whole;
}

char *write_proxies(const struct record *record, const struct coalesce_layout *layout) {
    const bool is_whole = keeps_struct_whole(record, layout);
    struct writer writer = {.record = record, .layout = layout};
    char *const table = layout_initialiser(layout, record);
    extend(&writer.code, "namespace coalesce::drop_in {\n");
    if (!is_whole)
        extend(&writer.code, "template <class Record> struct @p@_element;\n\n");
    extend(&writer.code,
           "template <> struct description<::@p@_struct> {\n"
           "    static constexpr coalesce_layout fields = %s;\n"
           "    template <class Record> using element = %s_element<Record>;\n};\n}\n"
           "COALESCE_DEFINE_POINTER(::@p@_struct)\n\nnamespace coalesce::drop_in {\n",
           table, is_whole ? "whole" : "@p@");
    free(table);
    if (is_whole) {
        extend(&writer.code,
               "using @p@_is_checked = decltype(check_derivable<::@p@_struct>());\n}\n");
        return writer.code;
    }
    extend(&writer.code, "COALESCE_BEGIN_ANY_CALL\n");
    free(write_class(&writer, root_of(record), "@p@_element", "::@p@_struct"));
    extend(&writer.code, "COALESCE_END_ANY_CALL\n}\nCOALESCE_DEFINE_BINDINGS(@p@_element, %u)\n",
           writer.bindings);
    return writer.code;
}

static bool is_whole_or_an_array_of_such(const struct writer *writer, struct member member) {
    bool is_whole = member.part->kind == PART_BITS || binds_a_reference(writer, member);
    if (!is_whole && (member.part->kind == PART_ARRAY || member.part == &writer->record->root)) {
        is_whole = true;
        FOR_PARTS (part, member.part) {
            const struct member inner = inner_member(member, part);
            is_whole =
                is_whole && (!is_public(part) || is_whole_or_an_array_of_such(writer, inner));
            free(inner.offsets);
        }
    }
    return is_whole;
}

bool keeps_members_whole(const struct record *record, const struct coalesce_layout *layout) {
    return keeps_struct_whole(record, layout) ||
           is_whole_or_an_array_of_such(&(struct writer){.record = record, .layout = layout},
                                        root_of(record));
}

double handicap_of(const struct record *record, const struct coalesce_layout *layout) {
    return keeps_members_whole(record, layout) ? 1 : 1.1;
}
