#include "lib/dwarf/pointees.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/dwarf/dwarf.h"
#include "lib/dwarf/types.h"

struct debug_info {
    Dwarf_Die *functions, *classes;
    size_t function_count, class_count;
    struct described {
        const void *entry;
        const struct record *record;
    } * described;
    size_t described_count;
};

static void add_entry(Dwarf_Die *entry, void *context) {
    struct debug_info *const info = context;
    if (dwarf_tag(entry) == DW_TAG_subprogram && dwarf_haschildren(entry) > 0)
        APPEND(info->functions, info->function_count, *entry);
    else if (is_class(entry) && dwarf_hasattr(entry, DW_AT_byte_size) && dwarf_diename(entry))
        APPEND(info->classes, info->class_count, *entry);
}

/* Only a file with device code describes kernels, and others can take a minute to read. */
static bool has_device_code(Elf *file) {
    size_t names;
    GElf_Shdr header;
    if (elf_getshdrstrndx(file, &names) != 0)
        return false;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file, section));) {
        const char *const name =
            gelf_getshdr(section, &header) ? elf_strptr(file, names, header.sh_name) : NULL;
        if (name && same(name, ".nvFatBinSegment"))
            return true;
    }
    return false;
}

struct debug_info *read_debug_info(struct texts paths) {
    struct debug_info *const info = allocate(1, sizeof *info);
    for (size_t i = 0; i < paths.count; i++) {
        const int file = open(paths.all[i], O_RDONLY | O_CLOEXEC);
        Dwarf *const dwarf = file < 0 ? NULL : dwarf_begin(file, DWARF_C_READ);
        if (has_device_code(dwarf_getelf(dwarf)))
            visit_units(dwarf, add_entry, info);
        else
            dwarf_end(dwarf);
        if (file >= 0)
            close(file);
    }
    return info;
}

/* A compiler may define a class in one unit only. False unless its name is one size's alone. */
static bool find_definition(const struct debug_info *info, Dwarf_Die *type) {
    const char *const name = dwarf_diename(type);
    if (dwarf_hasattr(type, DW_AT_byte_size))
        return true;
    bool is_found = false;
    for (Dwarf_Die *at = info->classes; name && at < info->classes + info->class_count; at++) {
        if (!same(dwarf_diename(at), name))
            continue;
        if (is_found && size_of(at) != size_of(type))
            return false;
        *type = *at, is_found = true;
    }
    return is_found;
}

static const struct record *record_of(struct debug_info *info, Dwarf_Die *type, const char *name) {
    for (size_t i = 0; i < info->described_count; i++)
        if (info->described[i].entry == type->addr)
            return info->described[i].record;
    struct record *record = allocate(1, sizeof *record);
    record->name = record->spelling = name;
    if (describe_type(type, record)) {
        free(record);
        record = NULL;
    }
    APPEND(info->described, info->described_count, (struct described){type->addr, record});
    return record;
}

/* Of the type that an entry has: its own, or else that of the nearest typedef. */
static const char *name_of_type(Dwarf_Die *entry) {
    const char *name = "struct";
    for (Dwarf_Die type = *entry; declared_type_of(&type, &type);)
        name = dwarf_diename(&type) ? dwarf_diename(&type) : name;
    return interned(name);
}

struct search {
    struct debug_info *info;
    struct pointees found;
    size_t parameter;
};

static void add_pointee(struct search *search, Dwarf_Die *entry, bool is_guessed) {
    Dwarf_Die type;
    if (!type_of(entry, &type) || !is_class(&type) || !find_definition(search->info, &type))
        return;
    const char *const name =
        dwarf_diename(&type) ? interned(dwarf_diename(&type)) : name_of_type(entry);
    struct pointees *const found = &search->found;
    for (struct pointee *at = found->all; at < found->all + found->count; at++)
        if (at->parameter == search->parameter && at->name == name && at->size == size_of(&type)) {
            at->is_guessed = at->is_guessed && is_guessed;
            return;
        }
    APPEND(found->all, found->count,
           (struct pointee){search->parameter, name, size_of(&type), is_guessed,
                            record_of(search->info, &type, name)});
}

static void follow(struct search *search, Dwarf_Die *entry, unsigned depth) {
    Dwarf_Die type;
    if (depth == 0 || !type_of(entry, &type))
        return;
    const int tag = dwarf_tag(&type);
    if (tag == DW_TAG_pointer_type)
        add_pointee(search, &type, false);
    if (tag == DW_TAG_pointer_type || tag == DW_TAG_reference_type || tag == DW_TAG_array_type)
        follow(search, &type, depth - 1);
    if (!is_class(&type) || !find_definition(search->info, &type))
        return;
    FOR_CHILDREN (child, &type) {
        if (dwarf_tag(&child) == DW_TAG_member || dwarf_tag(&child) == DW_TAG_inheritance)
            follow(search, &child, depth - 1);
        else if (dwarf_tag(&child) == DW_TAG_template_type_parameter)
            add_pointee(search, &child, true);
    }
}

static void follow_parameters(struct search *search, Dwarf_Die *list) {
    enum { DEEPEST = 6 };
    FOR_CHILDREN (child, list)
        if (dwarf_tag(&child) == DW_TAG_formal_parameter)
            follow(search, &child, DEEPEST), search->parameter++;
        else if (dwarf_tag(&child) == DW_TAG_GNU_formal_parameter_pack)
            follow_parameters(search, &child);
}

static bool has_symbol(Dwarf_Die *function, const char *symbol) {
    Dwarf_Attribute attribute;
    const char *const own =
        dwarf_formstring(dwarf_attr_integrate(function, DW_AT_linkage_name, &attribute));
    return own && same(own, symbol);
}

struct pointees find_pointees(struct debug_info *info, const char *symbol, const char *name) {
    struct search search = {.info = info};
    Dwarf_Die *const end = info->functions + info->function_count;
    for (Dwarf_Die *at = info->functions; at < end; at++)
        if (has_symbol(at, symbol)) {
            follow_parameters(&search, at);
            return search.found;
        }
    const struct phrase of_clang = phrase("__device_stub__%s", name);
    for (Dwarf_Die *at = info->functions; at < end; at++)
        if (is_named(at, name) || is_named(at, of_clang.text)) {
            search.parameter = 0;
            follow_parameters(&search, at);
        }
    return search.found;
}
