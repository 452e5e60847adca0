/* The layouts worth considering for a record and its kernels. */
#ifndef COALESCE_TOOLS_ADVISE_CANDIDATES_H
#define COALESCE_TOOLS_ADVISE_CANDIDATES_H

#include "tools/advise/workload.h"

struct candidate {
    const char *name;
    enum layout_kind family;
    struct coalesce_layout layout; /* field f is the record's scalar f */
    size_t original;               /* its own number, or that of an earlier one that it equals */
};

/* Simplest first. The first is the struct as declared, and the next follow enum declaration. */
struct candidates {
    struct candidate *all;
    size_t count;
};

struct candidates list_candidates(const struct record *record, const struct workload *workload);

/* The number of the original of that name. An unknown name ends the program with the real ones. */
size_t find_candidate(const struct candidates *candidates, const char *option, const char *name);

/* A line for each group, each after `indent`: its members and how they lie. */
void describe_layout(FILE *out, const char *indent, const struct record *record,
                     const struct coalesce_layout *layout);

#endif
