/* Turns a type of the debug information into parts. */
#ifndef COALESCE_LIB_DWARF_TYPES_H
#define COALESCE_LIB_DWARF_TYPES_H

#include <dwarf.h>
#include <elfutils/libdw.h>

#include "lib/dwarf/part.h"

#define FOR_CHILDREN(child, parent)                                                                \
    for (Dwarf_Die child, *more = dwarf_child(parent, &child) == 0 ? &child : NULL; more;          \
         more = dwarf_siblingof(&child, &child) == 0 ? more : NULL)

/* The type that an entry has, as written or without typedefs and qualifiers. False for void. */
bool declared_type_of(Dwarf_Die *entry, Dwarf_Die *type);
bool type_of(Dwarf_Die *entry, Dwarf_Die *type);

/* Calls `visit` on everything that is declared outside functions and classes. */
typedef void entry_visitor(Dwarf_Die *entry, void *context);
void visit_units(Dwarf *dwarf, entry_visitor *visit, void *context);

/* With any template arguments. */
bool is_named(Dwarf_Die *entry, const char *name);

unsigned size_of(Dwarf_Die *type);
bool is_class(Dwarf_Die *type);

/* Returns NULL, or what keeps it from being described. */
const char *read_part(Dwarf_Die *type, struct part *part);

#endif
