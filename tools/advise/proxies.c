#include "tools/advise/proxies.h"

#include <stdlib.h>

#include "lib/base/text.h"
#include "lib/dwarf/scalars.h"
#include "tools/advise/accessors.h"
#include "tools/advise/locator.h"

struct writer {
    const struct record *record;
    const struct layout *layout;
    char *code;
    unsigned types; /* that have been named so far */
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

static unsigned high_of(struct member member) {
    return member.offsets[member.count - 1] + member.part->size;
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

/* The alignment of `size` bytes of the struct in the layout; 0 unless they lie there as in the
 * struct, with nothing else among them. */
static unsigned alignment_if_whole(const struct writer *writer, unsigned offset, unsigned size) {
    const struct record *const record = writer->record;
    const unsigned first = scalar_at(record, offset);
    if (first == record->count)
        return 0;
    const struct layout_field lead = writer->layout->fields[first];
    const struct layout_group group = writer->layout->groups[lead.group];
    const unsigned inside = offset - record->scalars[first].offset, start = lead.offset + inside;
    if (start + size > group.stride || (group.tile > 1 && inside + size > lead.size))
        return 0;
    for (unsigned s = 0; s < record->count; s++) {
        const struct scalar *const scalar = &record->scalars[s];
        const struct layout_field field = writer->layout->fields[s];
        const bool belongs =
            scalar->offset < offset + size && offset < scalar->offset + scalar->size;
        const bool is_there = field.group == lead.group && field.offset < start + size &&
                              start < field.offset + field.size;
        if (belongs != is_there || (belongs && field.offset - start != scalar->offset - offset))
            return 0;
    }
    return widest_access(alignment_in(writer->layout, first) | inside);
}

static unsigned alignment_of_all(const struct writer *writer, struct member member) {
    unsigned align = VECTOR_BYTES;
    for (size_t k = 0; k < member.count; k++)
        align = at_most(align, alignment_if_whole(writer, member.offsets[k], member.part->size));
    return align;
}

static bool binds_a_reference(const struct writer *writer, struct member member) {
    return member.part->kind != PART_BITS &&
           alignment_of_all(writer, member) >= at_most(member.part->align, VECTOR_BYTES);
}

static bool is_public(const struct part *part) {
    return !part->is_hidden && !part->is_shadowed && holds_data(part);
}

/* Outside any template, where nvcc leaves such an expression as it is. */
static struct phrase write_type(struct writer *writer, struct member member) {
    const struct phrase name = phrase("@p@_member_%u", ++writer->types);
    extend(&writer->code, "typedef std::remove_reference<decltype(%s)>::type %s;\n",
           member.expression, name.text);
    return name;
}

static char *write_class(struct writer *writer, struct member member, const char *name,
                         const char *type);

/* The type that gives the member: whole<...> for a reference, or else its proxy. */
static char *access_to(struct writer *writer, struct member member, bool *is_reference) {
    const struct part *const part = member.part;
    const struct phrase own = write_type(writer, member);
    char *const arguments =
                    text_of("Coalesce_Q, %s, %u, %u", own.text, low_of(member), high_of(member)),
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
};

/* Those of an anonymous struct or union are the class's own. */
static void add_members(struct writer *writer, struct member whole, unsigned start,
                        struct members_code *code) {
    FOR_PARTS (part, whole.part) {
        if (!is_public(part) || whole.part->kind == PART_ARRAY)
            continue;
        const struct member member = inner_member(whole, part);
        bool is_reference = false;
        char *const type = *part->name ? access_to(writer, member, &is_reference) : NULL;
        const struct phrase place =
            phrase("coalesce_where, coalesce_start + %u", low_of(member) - start);
        if (!type) {
            add_members(writer, member, start, code);
        } else if (is_reference) {
            extend(&code->declarations, "    typename %s::type %s;\n", type, part->name);
            extend(&code->initialisers, ",\n        %s(%s::at(%s))", part->name, type, place.text);
        } else {
            extend(&code->declarations, "    const %s %s;\n", type, part->name);
            extend(&code->initialisers, ",\n        %s(%s)", part->name, place.text);
        }
        free(type);
        free(member.offsets);
    }
}

static void write_moves(struct writer *writer, struct member member) {
    const struct record *const record = writer->record;
    const unsigned low = low_of(member), high = high_of(member), end = low + member.part->size;
    extend(&writer->code, "    template <class Coalesce_F> COALESCE_BOTH void coalesce_each(const "
                          "Coalesce_F &coalesce_mover) const {\n");
    for (const struct scalar *at = record->scalars; at < record->scalars + record->count; at++) {
        /* A member of a union may have a part of a scalar. */
        const unsigned size = at->offset >= low && at->offset + at->size <= end ? at->size : 1;
        for (unsigned byte = at_least(at->offset, low); byte < at_most(at->offset + at->size, end);
             byte += size)
            extend(&writer->code,
                   "        coalesce_mover.template move<%u>(coalesce_spot<%u, %u>(%u), %u);\n",
                   size, byte, high - (end - byte) + size, byte - low, byte - low);
    }
    extend(&writer->code,
           "    }\n    template <unsigned Coalesce_L, unsigned Coalesce_H> COALESCE_BOTH "
           "drop_in::spot coalesce_spot(unsigned coalesce_byte) const {\n"
           "        return drop_in::layout_of<::@p@_struct>::locate<Coalesce_L, "
           "Coalesce_H>(this->coalesce_offset + coalesce_byte);\n    }\n"
           "    COALESCE_BOTH void *coalesce_address(unsigned coalesce_byte) const {\n"
           "        return drop_in::address(this->coalesce_record, coalesce_spot<%u, "
           "%u>(coalesce_byte));\n    }\n",
           low, high);
}

static bool has_member(const struct part *whole, const char *name) {
    FOR_PARTS (part, whole)
        if (*part->name ? same(part->name, name) : has_member(part, name))
            return true;
    return false;
}

/* Writes the stand-in for a class, after those of its members, and returns its type. */
static char *write_class(struct writer *writer, struct member member, const char *name,
                         const char *type) {
    struct members_code members = {text_of("%s", ""), text_of("%s", "")};
    add_members(writer, member, low_of(member), &members);
    /* In the name of a base, nvcc would spell an unnamed type in a way that gcc cannot read. */
    extend(&writer->code, "template <class Q> struct %s_value { typedef like<Q, %s> type; };\n",
           name, type);
    char *const value = text_of("typename %s_value<Coalesce_Q>::type", name);
    extend(&writer->code,
           "\ntemplate <class Coalesce_Q> struct %s : stand_in<%s<Coalesce_Q>, %s> {\n    using "
           "coalesce_self = %s;\n    using coalesce_value = %s;\n%s\n"
           "    COALESCE_BOTH %s(drop_in::place coalesce_where, unsigned coalesce_start)\n"
           "      : drop_in::stand_in<%s, coalesce_value>(coalesce_where, coalesce_start)%s {}\n   "
           " COALESCE_ASSIGNMENTS(%s)\n",
           name, name, value, name, value, members.declarations, name, name, members.initialisers,
           name);
    for (size_t m = 0; m < member.part->method_count; m++)
        if (!has_member(member.part, member.part->methods[m].name))
            extend(&writer->code, "    COALESCE_METHOD(%s, %s)\n",
                   member.part->methods[m].is_host_only ? "inline" : "COALESCE_BOTH",
                   member.part->methods[m].name);
    write_moves(writer, member);
    if (member.part == &writer->record->root)
        extend(&writer->code,
               "    static constexpr bool coalesce_is_whole = %s;\n"
               "    COALESCE_BOTH coalesce::ptr<Coalesce_Q> operator&() const && { return "
               "coalesce::ptr<Coalesce_Q>(this->coalesce_record); }\n"
               "    COALESCE_BOTH drop_in::named_address<Coalesce_Q, coalesce_self> operator&() "
               "const & {\n"
               "        return drop_in::named_address<Coalesce_Q, coalesce_self>(this);\n    }\n"
               "    template <class Coalesce_O, class = typename std::enable_if<std::is_same<const "
               "Coalesce_O, Coalesce_Q>::value && !std::is_const<Coalesce_O>::value>::type>\n"
               "    COALESCE_BOTH %s(const %s<Coalesce_O> &coalesce_other) : "
               "%s(coalesce_other.coalesce_record, 0) {}\n",
               binds_a_reference(writer, member) ? "true" : "false", name, name, name);
    extend(&writer->code, "};\n");
    free(value);
    free(members.declarations);
    free(members.initialisers);
    return text_of("%s<Coalesce_Q>", name);
}

static struct member root_of(const struct record *record) {
    static unsigned start;
    return (struct member){&record->root, "std::declval<::@p@_struct &>()", &start, 1};
}

char *write_proxies(const struct record *record, const struct layout *layout) {
    struct writer writer = {.record = record, .layout = layout};
    write_locator(&writer.code, record, layout);
    free(write_class(&writer, root_of(record), "@p@_element", "::@p@_struct"));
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

bool keeps_members_whole(const struct record *record, const struct layout *layout) {
    return is_whole_or_an_array_of_such(&(struct writer){.record = record, .layout = layout},
                                        root_of(record));
}
