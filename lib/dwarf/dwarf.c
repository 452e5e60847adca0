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

const char *describe_type(Dwarf_Die *type, struct record *record) {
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
    record->is_in_a_source_file =
        probe.has_main || matches(compiled->source->header, "\\.(c|cc|cpp|cxx|cu)$");
    const char *const problem = describe_type(&type, record);
    if (problem)
        die(EXIT_BAD_INPUT, "%s %s", name, problem);
    char *const text = preprocessed_text(compiled);
    mark_methods(text, &record->root);
    free(text);
    dwarf_end(dwarf);
    close(file);
    return record;
}
