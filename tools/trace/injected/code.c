#include "tools/trace/injected/code.h"

#include <elf.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static struct cubin {
    CUmodule module;
    char *bytes;
    size_t size;
    uint64_t number; /* This is 0 until it is written. */
} * cubins;
static size_t cubin_count;

void keep_code(const Sanitizer_ResourceModuleData *loaded) {
    static const char wanted[] = ".debug_line";
    const size_t size = loaded->cubinSize;
    if (!loaded->pCubin || size < sizeof(Elf64_Ehdr) ||
        memcmp(loaded->pCubin, ELFMAG, SELFMAG) != 0 ||
        !memmem(loaded->pCubin, size, wanted, sizeof wanted))
        return;
    char *const bytes = memcpy(allocate(size + 1, 1), loaded->pCubin, size);
    pthread_mutex_lock(&lock);
    APPEND(cubins, cubin_count, (struct cubin){loaded->module, bytes, size, 0});
    pthread_mutex_unlock(&lock);
}

void forget_code(CUmodule module) {
    pthread_mutex_lock(&lock);
    for (size_t c = 0; c < cubin_count; c++)
        if (cubins[c].module == module) {
            free(cubins[c].bytes);
            cubins[c] = cubins[--cubin_count];
        }
    pthread_mutex_unlock(&lock);
}

/* Returns whether every site is now located. */
static bool locate_in(CUmodule module, const char *function, struct site *sites) {
    uint64_t start = 0;
    uint64_t size = 0;
    const bool is_loaded =
        sanitizerGetFunctionPcAndSize(module, function, &start, &size) == SANITIZER_SUCCESS;
    bool are_all_located = true;
    for (struct site *site = sites; site < sites + MOST_SITES; site++) {
        const uint64_t offset = site->key - space_of(site) - start;
        if (is_loaded && site->key && !site->function && offset < size) {
            site->function = hash_of_symbol(function);
            site->offset = (uint32_t)offset;
        }
        are_all_located = are_all_located && (!site->key || site->function);
    }
    return are_all_located;
}

/* Each function that is not inlined under -G or -rdc has a section, which is named after it. The
 * driver has just loaded this ELF file, so it is sound. */
static void locate_in_callees(const struct cubin *cubin, struct site *sites) {
    static const char prefix[] = ".text.";
    const Elf64_Ehdr *const header = (const Elf64_Ehdr *)cubin->bytes;
    const Elf64_Shdr *const sections = (const Elf64_Shdr *)(cubin->bytes + header->e_shoff);
    if (header->e_shoff + header->e_shnum * sizeof *sections > cubin->size ||
        header->e_shstrndx >= header->e_shnum)
        return;
    const char *const names = cubin->bytes + sections[header->e_shstrndx].sh_offset;
    for (size_t s = 0; s < header->e_shnum; s++) {
        const char *const name = names + sections[s].sh_name;
        if (starts_with(name, prefix) && locate_in(cubin->module, name + strlen(prefix), sites))
            return;
    }
}

static uint64_t write_cubin(const struct cubin *cubin) {
    static uint32_t written;
    const uint64_t number = table->process << 32 | ++written;
    FILE *const out = fopen(in_folder(phrase("code-%016" PRIx64, number).text).text, "we");
    const bool is_whole = out && fwrite(cubin->bytes, cubin->size, 1, out) == 1;
    if (out && fclose(out) == 0 && is_whole)
        return number;
    return complain("there was no room for the line numbers; set TMPDIR to a folder that has some");
}

uint64_t locate_sites(CUmodule module, const char *kernel, struct site sites[MOST_SITES]) {
    uint64_t number = 0;
    pthread_mutex_lock(&lock);
    for (size_t c = 0; c < cubin_count; c++) {
        if (cubins[c].module != module)
            continue;
        const struct cubin cubin = cubins[c];
        number = cubin.number ? cubin.number : write_cubin(&cubin);
        cubins[c].number = number;
        if (!locate_in(module, kernel, sites))
            locate_in_callees(&cubin, sites);
        break;
    }
    pthread_mutex_unlock(&lock);
    return number;
}
