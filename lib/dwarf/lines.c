#include "lib/dwarf/lines.h"

#include <elfutils/libdw.h>
#include <gelf.h>
#include <stdlib.h>

#include "lib/base/files.h"

/* Every function's rows start at address 0, and a relocation names the function. Each is given a
 * base of its own before libdw reads them, which rises through the table so that its sorting moves
 * no row. */
enum { BASE_SHIFT = 32 };

struct sequence {
    const char *function;
    Dwarf_Lines *rows;
    size_t first;
    size_t end;
};

struct line_table {
    char *bytes;
    Elf *elf;
    Dwarf *dwarf;
    struct sequence *sequences;
    size_t count;
};

static const char *name_of(Elf *elf, Elf_Scn *section) {
    size_t names = 0;
    GElf_Shdr header;
    const bool is_known =
        section && elf_getshdrstrndx(elf, &names) == 0 && gelf_getshdr(section, &header);
    const char *const name = is_known ? elf_strptr(elf, names, header.sh_name) : NULL;
    return name ? name : "";
}

static Elf_Scn *section_named(Elf *elf, const char *name) {
    Elf_Scn *section = NULL;
    while ((section = elf_nextscn(elf, section)) && !same(name_of(elf, section), name))
        continue;
    return section;
}

struct relocations {
    GElf_Rela *all;
    size_t count;
};

/* Targets before sm_90 have them without addends. */
static void add_relocations(struct relocations *found, Elf_Scn *section, bool have_addends) {
    Elf_Data *const data = section ? elf_getdata(section, NULL) : NULL;
    GElf_Rela with;
    GElf_Rel without;
    for (int i = 0; data && have_addends && gelf_getrela(data, i, &with); i++)
        APPEND(found->all, found->count, with);
    for (int i = 0; data && !have_addends && gelf_getrel(data, i, &without); i++)
        APPEND(found->all, found->count, (GElf_Rela){without.r_offset, without.r_info, 0});
}

static int by_offset(const void *left, const void *right) {
    const GElf_Rela *const a = left;
    const GElf_Rela *const b = right;
    return (a->r_offset > b->r_offset) - (a->r_offset < b->r_offset);
}

static void give_bases(struct line_table *table) {
    Elf_Data *const lines = elf_getdata(section_named(table->elf, ".debug_line"), NULL);
    Elf_Data *const symbols = elf_getdata(section_named(table->elf, ".symtab"), NULL);
    struct relocations found = {0};
    add_relocations(&found, section_named(table->elf, ".rela.debug_line"), true);
    add_relocations(&found, section_named(table->elf, ".rel.debug_line"), false);
    if (found.count > 0)
        qsort(found.all, found.count, sizeof *found.all, by_offset);
    for (size_t r = 0; r < found.count && lines && symbols; r++) {
        const GElf_Rela relocation = found.all[r];
        GElf_Sym symbol;
        if (relocation.r_offset + sizeof(uint64_t) > lines->d_size ||
            !gelf_getsym(symbols, (int)GELF_R_SYM(relocation.r_info), &symbol))
            continue;
        const char *const section = name_of(table->elf, elf_getscn(table->elf, symbol.st_shndx));
        if (!starts_with(section, ".text."))
            continue;
        APPEND(table->sequences, table->count,
               (struct sequence){.function = section + strlen(".text.")});
        const uint64_t address = ((uint64_t)table->count << BASE_SHIFT) + symbol.st_value +
                                 (uint64_t)relocation.r_addend;
        memcpy((char *)lines->d_buf + relocation.r_offset, &address, sizeof address);
    }
    free(found.all);
}

static Dwarf_Addr address_of(Dwarf_Lines *rows, size_t index) {
    Dwarf_Addr address = 0;
    dwarf_lineaddr(dwarf_onesrcline(rows, index), &address);
    return address;
}

static void find_rows(struct line_table *table) {
    Dwarf_CU *unit = NULL;
    Dwarf_Lines *rows = NULL;
    size_t count = 0;
    for (Dwarf_Off at = 0, next;
         dwarf_next_lines(table->dwarf, at, &next, &unit, NULL, NULL, &rows, &count) == 0;
         at = next)
        for (size_t i = 0; i < count; i++) {
            const size_t number = address_of(rows, i) >> BASE_SHIFT;
            if (number == 0 || number > table->count)
                continue;
            struct sequence *const sequence = &table->sequences[number - 1];
            sequence->first = sequence->rows ? sequence->first : i;
            sequence->rows = rows;
            sequence->end = i + 1;
        }
}

struct line_table *read_line_table(const char *path) {
    if (!is_regular_file(path))
        return NULL;
    struct line_table *const table = allocate(1, sizeof *table);
    size_t size = 0;
    table->bytes = read_file(path, SIZE_MAX, &size);
    elf_version(EV_CURRENT);
    table->elf = elf_memory(table->bytes, size);
    if (table->elf) {
        give_bases(table);
        table->dwarf = dwarf_begin_elf(table->elf, DWARF_C_READ, NULL);
    }
    if (!table->dwarf) {
        free_line_table(table);
        return NULL;
    }
    find_rows(table);
    return table;
}

void free_line_table(struct line_table *table) {
    if (!table)
        return;
    dwarf_end(table->dwarf);
    elf_end(table->elf);
    free(table->sequences);
    free(table->bytes);
    free(table);
}

/* NVIDIA counts the row of the call from the start of the function's sequence, and libdw from the
 * start of the table. Returns the sequence's end if the row is not inlined. */
static size_t calling_row(const struct sequence *sequence, size_t index) {
    const Dwarf_Line *const context =
        dwarf_linecontext(sequence->rows, dwarf_onesrcline(sequence->rows, index));
    for (size_t counted = 0; context && sequence->first + counted < index; counted++)
        if (dwarf_onesrcline(sequence->rows, counted) == context)
            return sequence->first + counted;
    return sequence->end;
}

static struct call_chain chain_from(const struct sequence *sequence, size_t index) {
    struct call_chain chain = {.count = 0};
    for (; index < sequence->end && chain.count < DEEPEST_INLINING;
         index = calling_row(sequence, index)) {
        Dwarf_Line *const row = dwarf_onesrcline(sequence->rows, index);
        const char *const file = dwarf_linesrc(row, NULL, NULL);
        int line = 0;
        if (file && dwarf_lineno(row, &line) == 0 && line > 0)
            chain.lines[chain.count++] = (struct source_line){interned(file), (unsigned)line};
    }
    return chain;
}

struct call_chain lines_at(const struct line_table *table,
                           bool (*is_wanted)(const char *symbol, const void *context),
                           const void *context, size_t offset) {
    for (size_t s = 0; table && s < table->count; s++) {
        const struct sequence *const sequence = &table->sequences[s];
        if (!sequence->rows || !is_wanted(sequence->function, context))
            continue;
        const Dwarf_Addr address = ((uint64_t)(s + 1) << BASE_SHIFT) + offset;
        size_t after = sequence->first;
        while (after < sequence->end && address_of(sequence->rows, after) <= address)
            after++;
        /* The last row only marks the end. */
        if (after > sequence->first && after < sequence->end)
            return chain_from(sequence, after - 1);
    }
    return (struct call_chain){.count = 0};
}
