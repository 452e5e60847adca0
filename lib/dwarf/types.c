#include "lib/dwarf/types.h"

#include <stdint.h>
#include <stdlib.h>

#include "lib/base/text.h"
#include "lib/model/hardware.h"

static Dwarf_Word number_of(Dwarf_Die *entry, unsigned name, Dwarf_Word otherwise) {
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    return dwarf_formudata(dwarf_attr(entry, name, &attribute), &number) == 0 ? number : otherwise;
}

bool declared_type_of(Dwarf_Die *entry, Dwarf_Die *type) {
    Dwarf_Attribute attribute;
    return dwarf_formref_die(dwarf_attr_integrate(entry, DW_AT_type, &attribute), type) != NULL;
}

bool type_of(Dwarf_Die *entry, Dwarf_Die *type) {
    Dwarf_Attribute signature; /* of a type that has a unit of its own */
    return declared_type_of(entry, type) && dwarf_peel_type(type, type) == 0 &&
           (!dwarf_attr(type, DW_AT_signature, &signature) || dwarf_formref_die(&signature, type));
}

unsigned size_of(Dwarf_Die *type) {
    Dwarf_Word size = 0;
    return dwarf_aggregate_size(type, &size) == 0 && size <= UINT32_MAX ? (unsigned)size
                                                                        : UINT32_MAX;
}

bool is_class(Dwarf_Die *type) {
    const int tag = dwarf_tag(type);
    return tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type;
}

static const char *name_of(Dwarf_Die *entry) {
    return interned(dwarf_diename(entry) ? dwarf_diename(entry) : "");
}

static const char *without_arguments(const char *name) {
    return interned(phrase("%.*s", (int)strcspn(name, "<"), name).text);
}

static const char *read_array(Dwarf_Die *range, Dwarf_Die *element, struct part *array) {
    const Dwarf_Word extent =
        number_of(range, DW_AT_count, number_of(range, DW_AT_upper_bound, ~0ULL) + 1);
    if (extent == 0 || extent > UINT32_MAX)
        return "has an array with no fixed length; give it one";
    array->kind = PART_ARRAY;
    array->extent = (unsigned)extent;
    struct part inner = {
        .name = "", .scope = "", .size = array->size / array->extent, .stated_align = 1};
    Dwarf_Die next;
    const char *const problem = dwarf_siblingof(range, &next) == 0
                                    ? read_array(&next, element, &inner)
                                    : read_part(element, &inner);
    array->align = inner.align;
    APPEND(array->parts, array->count, inner);
    return problem;
}

/* It lies in the word of its declared type, unless the struct is packed. */
static void place_bits(Dwarf_Die *member, struct part *part, unsigned class_size) {
    part->kind = PART_BITS;
    part->bit_count = (unsigned)number_of(member, DW_AT_bit_size, 0);
    const Dwarf_Word from_the_top = number_of(member, DW_AT_bit_offset, 0); /* before DWARF 5 */
    const Dwarf_Word older = 8 * (part->offset + number_of(member, DW_AT_byte_size, part->size)) -
                             from_the_top - part->bit_count;
    const unsigned first = (unsigned)number_of(member, DW_AT_data_bit_offset, older),
                   last = first + part->bit_count - 1;
    part->offset = first / 8 / part->size * part->size;
    if (last / 8 >= part->offset + part->size || part->offset + part->size > class_size) {
        part->offset = first / 8;
        part->size = last / 8 + 1 - part->offset;
        part->align = 1;
    }
    part->first_bit = first - 8 * part->offset;
}

/* Its first parameter is `this`. */
static bool is_const_method(Dwarf_Die *method) {
    Dwarf_Die at;
    FOR_CHILDREN (child, method)
        if (dwarf_tag(&child) == DW_TAG_formal_parameter)
            return type_of(&child, &at) && declared_type_of(&at, &at) &&
                   dwarf_tag(&at) == DW_TAG_const_type;
    return false;
}

static void add_method(struct part *whole, const char *name, Dwarf_Die *method) {
    size_t m = 0;
    while (m < whole->method_count && whole->methods[m].name != name)
        m++;
    if (m == whole->method_count)
        APPEND(whole->methods, whole->method_count, (struct member_function){.name = name});
    whole->methods[m].may_write = whole->methods[m].may_write || !is_const_method(method);
}

static bool is_method(Dwarf_Die *entry, Dwarf_Die *type) {
    const char *const name = without_arguments(name_of(entry));
    const bool is_operator = strncmp(name, "operator", strlen("operator")) == 0 &&
                             !strchr("abcdefghijklmnopqrstuvwxyz_", name[strlen("operator")]);
    return dwarf_tag(entry) == DW_TAG_subprogram && *name && *name != '~' && !is_operator &&
           !same(name, "operator") && name != without_arguments(name_of(type));
}

/* A tuple's element lies in a base whose first template argument is its number. */
static const char *tuple_element(const char *base) {
    static const char *const holders[] = {"_Head_base<", "__tuple_leaf<"};
    for (size_t i = 0; i < COUNT_OF(holders); i++)
        if (strncmp(base, holders[i], strlen(holders[i])) == 0)
            return interned(phrase("%lu", strtoul(base + strlen(holders[i]), NULL, 10)).text);
    return NULL;
}

/* `base` says where `type` lies in `whole`, which it is or is a base of. */
static const char *add_members(Dwarf_Die *type, struct part base, struct part *whole) {
    if (dwarf_hasattr(type, DW_AT_declaration))
        return "has a type that is only declared; include its definition";
    const unsigned usual =
        dwarf_tag(type) == DW_TAG_class_type ? DW_ACCESS_private : DW_ACCESS_public;
    FOR_CHILDREN (child, type) {
        const bool is_base = dwarf_tag(&child) == DW_TAG_inheritance;
        struct part part = {
            .name = name_of(&child),
            .scope = base.scope,
            .offset = base.offset + (unsigned)number_of(&child, DW_AT_data_member_location, 0),
            .is_hidden = base.is_hidden ||
                         number_of(&child, DW_AT_accessibility, usual) != DW_ACCESS_public};
        if (!part.is_hidden && is_method(&child, type))
            add_method(whole, without_arguments(part.name), &child);
        Dwarf_Die inner;
        if ((!is_base &&
             (dwarf_tag(&child) != DW_TAG_member || dwarf_hasattr(&child, DW_AT_declaration))) ||
            !type_of(&child, &inner))
            continue;
        if (is_base && dwarf_hasattr(&child, DW_AT_virtuality))
            return "has a virtual base, whose place is not fixed; inherit it plainly";
        if (is_base)
            part.scope = interned(phrase("%s%s%s", base.scope, *base.scope ? "::" : "",
                                         without_arguments(name_of(&inner)))
                                      .text);
        const char *const problem =
            is_base ? add_members(&inner, part, whole) : read_part(&inner, &part);
        if (problem)
            return problem;
        if (is_base)
            continue;
        part.stated_align =
            (unsigned)number_of(&child, DW_AT_alignment, number_of(&inner, DW_AT_alignment, 1));
        part.is_vtable = dwarf_hasattr(&child, DW_AT_artificial);
        const char *const element = tuple_element(name_of(type));
        part.name = part.is_vtable ? "_vptr" : element ? element : part.name;
        part.is_hidden = part.is_hidden || part.is_vtable || element ||
                         dwarf_tag(&inner) == DW_TAG_reference_type;
        if (dwarf_hasattr(&child, DW_AT_bit_size)) {
            part.offset -= base.offset;
            place_bits(&child, &part, size_of(type));
            part.offset += base.offset;
        }
        whole->align = at_least(whole->align, at_least(part.align, part.stated_align));
        APPEND(whole->parts, whole->count, part);
    }
    return NULL;
}

/* A name belongs to the class itself, or else to the only base that has it. */
static void mark_shadowed(struct part *whole) {
    for (struct part *part = whole->parts; part < whole->parts + whole->count; part++)
        FOR_PARTS (other, whole)
            part->is_shadowed =
                part->is_shadowed ||
                (other != part && *part->name && *part->scope && same(other->name, part->name));
}

static const char *read_class(Dwarf_Die *type, struct part *part) {
    part->kind = dwarf_tag(type) == DW_TAG_union_type ? PART_UNION : PART_CLASS;
    part->type = name_of(type);
    part->align = (unsigned)number_of(type, DW_AT_alignment, 1);
    const char *const problem = add_members(type, (struct part){.scope = ""}, part);
    while (part->size % part->align != 0) /* it is packed */
        part->align /= 2;
    mark_shadowed(part);
    return problem;
}

const char *read_part(Dwarf_Die *type, struct part *part) {
    const int tag = dwarf_tag(type);
    part->size = size_of(type);
    if (tag == DW_TAG_ptr_to_member_type || tag == DW_TAG_unspecified_type) {
        Dwarf_Die target;
        part->size =
            type_of(type, &target) && dwarf_tag(&target) == DW_TAG_subroutine_type ? 16 : 8;
    }
    part->align = widest_access(part->size);
    part->is_pointer = tag == DW_TAG_pointer_type || tag == DW_TAG_reference_type;
    if (is_class(type))
        return read_class(type, part);
    if (tag == DW_TAG_array_type) {
        Dwarf_Die range, element;
        if (dwarf_child(type, &range) != 0 || !type_of(type, &element))
            return "has an array that the compiler does not describe; give it a plain type";
        const char *const problem = read_array(&range, &element, part);
        part->is_vector = dwarf_hasattr(type, DW_AT_GNU_vector);
        part->align = part->is_vector ? widest_access(part->size) : part->align;
        return problem;
    }
    if (tag == DW_TAG_base_type && number_of(type, DW_AT_encoding, 0) == DW_ATE_complex_float) {
        part->kind = PART_COMPLEX;
        part->align = widest_access(part->size / 2);
    } else if (tag == DW_TAG_base_type && part->size <= 8) {
        part->type = same(name_of(type), "_Bool") ? "bool" : name_of(type);
    }
    return NULL;
}

static void visit_scope(Dwarf_Die *scope, entry_visitor *visit, void *context) {
    FOR_CHILDREN (child, scope)
        if (dwarf_tag(&child) == DW_TAG_namespace)
            visit_scope(&child, visit, context);
        else
            visit(&child, context);
}

void visit_units(Dwarf *dwarf, entry_visitor *visit, void *context) {
    Dwarf_Die root, split;
    uint8_t kind = 0;
    for (Dwarf_CU *unit = NULL;
         dwarf && dwarf_get_units(dwarf, unit, &unit, NULL, &kind, &root, &split) == 0;)
        visit_scope(kind == DW_UT_skeleton && split.addr ? &split : &root, visit, context);
}

bool is_named(Dwarf_Die *entry, const char *name) {
    const char *const own = dwarf_diename(entry);
    return own && starts_with(own, name) && strchr("<", own[strlen(name)]);
}
