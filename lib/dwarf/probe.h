/* Has a compiler read the user's header. What it makes is never loaded or run. */
#ifndef COALESCE_LIB_DWARF_PROBE_H
#define COALESCE_LIB_DWARF_PROBE_H

#include "lib/dwarf/source.h"

/* The probe defines this variable. Its type has two members: the struct, and an array of as many
 * chars as the struct's alignment. */
#define PROBE_VARIABLE "coalesce_probe"

/* Keeps a header that was emitted earlier, and may be out of date, out of the way. */
#define READING_STRUCT "#define COALESCE_READING_STRUCT\n"

/* How the header was found to compile. */
struct probe {
    const struct source *source;
    const char *header; /* as the scratch folder knows it */
    const struct attempt *attempt;
    const char *library;  /* with the debug information */
    struct texts files;   /* that the compiler read, as it named them */
    struct texts paths;   /* the real paths of those, and of the files that the flags came from */
    unsigned device_size; /* of the struct; 0 for a header in C */
};

/* A header that does not compile ends the program with the compiler's first error. */
struct probe compile_probe(const struct source *source);

/* What nvcc last read, or "" for a header in C. The caller frees it. */
char *preprocessed_text(const struct probe *probe);

/* Compiles `before`, the header and `after` in the same way.
 * Returns NULL, or what the compiler said. */
char *compile_beside(const struct probe *probe, const char *before, const char *after);

/* The first error among a compiler's messages, about the user's own path. The caller frees it. */
char *first_error(const struct probe *probe, const char *messages);

#endif
