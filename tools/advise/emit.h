/* Writes a header that stores the user's struct in another layout. */
#ifndef COALESCE_TOOLS_ADVISE_EMIT_H
#define COALESCE_TOOLS_ADVISE_EMIT_H

#include "lib/dwarf/probe.h"
#include "tools/advise/candidates.h"

/* Ends the program if `path` holds anything but an earlier header of ours, unless forced. */
void protect_header(const char *path, const struct source *source, bool force);

/* Whether an earlier run wrote it. It may be replaced, even if the struct's file includes it. */
bool is_emitted_header(const char *path);

struct emission {
    const char *path;
    const struct probe *probe;
    const struct record *record;
    const char *suffix; /* of the prefix of its C names; NULL until the first header is written */
};

/* Writes it only if it compiles beside the user's header.
 * If not, returns what the compiler said. */
char *emit_header(struct emission *emission, const struct candidate *candidate);
/* The same once a header has been emitted. It runs no compiler, which an interrupt could end. */
void rewrite_header(const struct emission *emission, const struct candidate *candidate);

/* What was written, and what the user has to know of its names. */
void print_emission(FILE *out, const struct emission *emission, const struct candidate *candidate);

#endif
