/* Finds the entries of a compile_commands.json that say how a header is compiled. */
#ifndef COALESCE_LIB_DWARF_COMMANDS_H
#define COALESCE_LIB_DWARF_COMMANDS_H

#include "lib/dwarf/source.h"

struct sources {
    struct source *all;
    size_t count;
};

/* `base` with the flags of each entry whose file includes its header, one for each set of flags,
 * CUDA first. `wanted`, an entry's number or file, is taken alone if it is given. Never empty. */
struct sources sources_in(const char *path, const struct source *base, const char *wanted);

#endif
