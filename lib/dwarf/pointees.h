/* What the parameters of a program's kernels point to, from its debug information. */
#ifndef COALESCE_LIB_DWARF_POINTEES_H
#define COALESCE_LIB_DWARF_POINTEES_H

#include "lib/base/text.h"
#include "lib/dwarf/record.h"

/* A struct that a parameter leads to: directly, or through the structs that hold its pointers. */
struct pointee {
    size_t parameter;
    const char *name;
    size_t size;
    bool is_guessed;             /* from a template's argument, as in coalesce::ptr<T> or a span */
    const struct record *record; /* NULL if it cannot be described */
};

struct pointees {
    struct pointee *all;
    size_t count;
};

/* Of a program and its shared objects. Those that have none are passed over. */
struct debug_info *read_debug_info(struct texts paths);

/* `name` has no scopes or template arguments. It serves where no function has the symbol, and may
 * then stand for several. */
struct pointees find_pointees(struct debug_info *info, const char *symbol, const char *name);

#endif
