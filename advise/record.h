/* A user's struct, as the list of its scalars. */
#ifndef COALESCE_ADVISE_RECORD_H
#define COALESCE_ADVISE_RECORD_H

#include <stdio.h>

#include "layout/layout.h"

enum { MAX_RANK = 8 };

struct scalar {
    const char *path;       /* as people name it: color[0][2], origin.x */
    const char *designator; /* as offsetof takes it; NULL where it is private or hidden */
    const char *type;       /* of a number, as C spells it; NULL for an enum, pointer or wrapper */
    unsigned offset, size;
    unsigned rank, extents[MAX_RANK]; /* of the arrays along its path */
    unsigned member;                  /* which of the struct's own members it is part of */
    unsigned member_align;
};

struct record {
    const char *name;     /* as the user gave it */
    const char *spelling; /* as both C and C++ take it */
    unsigned size, align;
    struct scalar scalars[LAYOUT_MAX_FIELDS]; /* by rising offset */
    unsigned count;
};

/* A line for each scalar, then the holes and the total. */
void describe_record(FILE *out, const struct record *record);

/* Adds `use` to the scalars that `name` covers. An unknown name ends the program. */
void mark_member(const struct record *record, const char *name, unsigned use, struct usage *usage);

/* The chosen scalars by their shortest names: "position, color[0]". The caller frees it. */
char *name_scalars(const struct record *record, const bool chosen[LAYOUT_MAX_FIELDS]);

#endif
