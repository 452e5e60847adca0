/* Reads structs from debug information. */
#ifndef COALESCE_LIB_DWARF_DWARF_H
#define COALESCE_LIB_DWARF_DWARF_H

#include <elfutils/libdw.h>

#include "lib/dwarf/probe.h"
#include "lib/dwarf/record.h"

/* The struct that a probe asks about.
 * One that cannot be described ends the program with the cause. */
struct record *read_record(const struct probe *probe);

/* Fills all but the record's names. Returns NULL, or what keeps it from being described. */
const char *describe_type(Dwarf_Die *type, struct record *record);

#endif
