/* Reads structs from debug information. */
#ifndef COALESCE_LIB_DWARF_DWARF_H
#define COALESCE_LIB_DWARF_DWARF_H

#include "lib/dwarf/probe.h"
#include "lib/dwarf/record.h"

/* The struct that a probe asks about.
 * One that cannot be described ends the program with the cause. */
struct record *read_record(const struct probe *probe);

/* The only struct of this size that a program's kernel is given pointers to; NULL if its debug
 * information has none, or several. `kernel` is a name without scopes. */
struct record *find_record(const char *program, const char *kernel, unsigned size);

#endif
