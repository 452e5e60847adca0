/* What a kernel's parameters tell of an array: where it starts, and what it holds. */
#ifndef COALESCE_TOOLS_TRACE_PARAMETERS_H
#define COALESCE_TOOLS_TRACE_PARAMETERS_H

#include "lib/dwarf/pointees.h"
#include "tools/trace/launch.h"

struct signature {
    const char *symbol;
    struct pointees pointees;   /* from debug information */
    const struct record *named; /* from --header and --struct, or NULL */
};

struct declared {
    uint64_t address;                /* of the argument that points into the array, or 0 */
    const struct argument *argument; /* NULL if none points into the array */
    const char *pointee;             /* its type by the symbol, where that is no number; or "" */
    bool holds_numbers;              /* it is declared as a float *, or the like */
    struct pointee type;             /* of no size if unknown */
    bool is_certain;                 /* that the argument is a pointer to that struct */
    /* What the argument points to, if that is wider than the stride. Lanes may be sharing it, or
     * a layout may have taken it apart. */
    struct pointee wider;
};

/* For the accesses from `lowest` to `highest`, which are `stride` bytes apart. */
struct declared find_declared(const struct signature *signature, const struct launch *launch,
                              struct allocation allocation, uint64_t lowest, uint64_t highest,
                              size_t stride);

#endif
