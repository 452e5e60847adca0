#include "lib/dwarf/dwarf.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/base/text.h"
#include "lib/dwarf/methods.h"
#include "lib/dwarf/scalars.h"
#include "lib/dwarf/types.h"

static _Noreturn void die_unreadable(void) {
    die(EXIT_FAILED, "cannot read what the compiler says about the struct: %s", dwarf_errmsg(-1));
}

static bool is_named(Dwarf_Die *entry, const char *name) {
    const char *const own = dwarf_diename(entry);
    return own && strncmp(own, name, strlen(name)) == 0 && strchr("<", own[strlen(name)]);
}

/* Calls `visit` on everything that is declared outside functions and classes. */
typedef void entry_visitor(Dwarf_Die *entry, void *context);

static void visit_scope(Dwarf_Die *scope, entry_visitor *visit, void *context) {
    FOR_CHILDREN (child, scope)
        if (dwarf_tag(&child) == DW_TAG_namespace)
            visit_scope(&child, visit, context);
        else
            visit(&child, context);
}

static void visit_units(Dwarf *dwarf, entry_visitor *visit, void *context) {
    Dwarf_Die root;
    for (Dwarf_CU *unit = NULL;
         dwarf && dwarf_get_units(dwarf, unit, &unit, NULL, NULL, &root, NULL) == 0;)
        visit_scope(&root, visit, context);
}

/* Returns NULL, or what keeps it from being described. */
static const char *describe(Dwarf_Die *type, struct record *record) {
    record->size = size_of(type);
    if (!is_class(type))
        return "is not a struct; name one with --struct";
    if (record->size > LAYOUT_MAX_BYTES)
        return interned(
            phrase("is larger than the limit of %d bytes; move its large arrays out of it",
                   LAYOUT_MAX_BYTES)
                .text);
    record->root = (struct part){.name = "", .scope = ""};
    const char *const problem = read_part(type, &record->root);
    return problem ? problem : find_scalars(record);
}

struct sighting {
    Dwarf_Die pair;
    bool is_found, has_main;
};

static void look_for_probe(Dwarf_Die *entry, void *context) {
    struct sighting *const probe = context;
    if (dwarf_tag(entry) == DW_TAG_variable && is_named(entry, PROBE_VARIABLE))
        probe->is_found = type_of(entry, &probe->pair) && type_of(&probe->pair, &probe->pair);
    if (dwarf_tag(entry) == DW_TAG_subprogram && is_named(entry, "main") &&
        !dwarf_hasattr(entry, DW_AT_declaration))
        probe->has_main = true;
}

struct record *read_record(const struct probe *compiled) {
    const char *const name = compiled->source->name;
    const int file = open(compiled->library, O_RDONLY | O_CLOEXEC);
    Dwarf *const dwarf = dwarf_begin(file, DWARF_C_READ);
    struct sighting probe = {0};
    visit_units(dwarf, look_for_probe, &probe);
    Dwarf_Die member, align_member, named, type, align_array;
    if (!probe.is_found || dwarf_child(&probe.pair, &member) != 0 ||
        dwarf_siblingof(&member, &align_member) != 0 || !declared_type_of(&member, &named) ||
        !declared_type_of(&named, &named) || !type_of(&member, &type) ||
        !type_of(&align_member, &align_array))
        die_unreadable();

    const bool is_tag = !strpbrk(name, ":< ") && is_named(&named, name);
    const int tag = is_tag ? dwarf_tag(&named) : 0;
    struct record *const record = allocate(1, sizeof *record);
    record->name = name;
    record->spelling = text_of("%s%s",
                               tag == DW_TAG_structure_type ? "struct "
                               : tag == DW_TAG_union_type   ? "union "
                                                            : "",
                               name);
    record->align = size_of(&align_array);
    record->is_beside_main = probe.has_main;
    const char *const problem = describe(&type, record);
    if (problem)
        die(EXIT_BAD_INPUT, "%s %s", name, problem);
    char *const text = preprocessed_text(compiled);
    mark_methods(text, &record->root);
    free(text);
    dwarf_end(dwarf);
    close(file);
    return record;
}

struct search {
    const char *kernel;
    unsigned size;
    Dwarf_Die found;
    size_t count; /* of different names */
};

static void consider(struct search *search, Dwarf_Die *type) {
    const char *const name = dwarf_diename(type), *const first = search->count
                                                                     ? dwarf_diename(&search->found)
                                                                     : NULL;
    if (!is_class(type) || size_of(type) != search->size)
        return;
    if (search->count == 0 || !name || !first || !same(name, first))
        search->count++;
    search->found = *type;
}

/* Through pointers, and into the structs that a kernel takes its pointers in. */
static void follow(struct search *search, Dwarf_Die *entry, unsigned depth) {
    Dwarf_Die type, target;
    if (depth == 0 || !type_of(entry, &type))
        return;
    const bool points =
        dwarf_tag(&type) == DW_TAG_pointer_type || dwarf_tag(&type) == DW_TAG_reference_type;
    if (dwarf_tag(&type) == DW_TAG_pointer_type && type_of(&type, &target))
        consider(search, &target);
    if (points)
        follow(search, &type, depth - 1);
    if (!is_class(&type))
        return;
    FOR_CHILDREN (child, &type) {
        if (dwarf_tag(&child) == DW_TAG_member || dwarf_tag(&child) == DW_TAG_inheritance)
            follow(search, &child, depth - 1);
        else if (dwarf_tag(&child) == DW_TAG_template_type_parameter && type_of(&child, &target))
            consider(search, &target); /* as in coalesce::ptr<T> or a span */
    }
}

static void look_in_kernel(Dwarf_Die *entry, void *context) {
    enum { DEEPEST = 5 };
    struct search *const search = context;
    if (dwarf_tag(entry) == DW_TAG_subprogram && is_named(entry, search->kernel))
        FOR_CHILDREN (child, entry)
            if (dwarf_tag(&child) == DW_TAG_formal_parameter)
                follow(search, &child, DEEPEST);
}

struct record *find_record(const char *program, const char *kernel, unsigned size) {
    const int file = open(program, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return NULL;
    Dwarf *const dwarf = dwarf_begin(file, DWARF_C_READ);
    struct search search = {.kernel = kernel, .size = size};
    visit_units(dwarf, look_in_kernel, &search);
    struct record *record = search.count == 1 ? allocate(1, sizeof *record) : NULL;
    if (record && describe(&search.found, record)) {
        free(record);
        record = NULL;
    }
    if (record)
        record->name = record->spelling = *record->root.type ? record->root.type : "struct";
    dwarf_end(dwarf);
    close(file);
    return record;
}
