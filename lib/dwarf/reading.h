/* Reads the struct that the user's program has, or says why it cannot be sure of it. */
#ifndef COALESCE_LIB_DWARF_READING_H
#define COALESCE_LIB_DWARF_READING_H

#include "lib/dwarf/probe.h"
#include "lib/dwarf/record.h"

struct inquiry {
    struct source source;
    const char *commands, *entry; /* --compile-commands and --entry, or NULL */
    struct texts flags;           /* typed for nvcc */
};

struct reading {
    struct probe probe;
    struct record *record;
};

struct reading read_struct(const struct inquiry *inquiry);

/* Ends the program if `path`, which may be NULL, is one of the files that were read. */
void protect_sources(const struct reading *reading, const char *path);

#endif
