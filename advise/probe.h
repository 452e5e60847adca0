/* Has a compiler read the user's header. */
#ifndef COALESCE_ADVISE_PROBE_H
#define COALESCE_ADVISE_PROBE_H

#include <stddef.h>

struct source {
    const char *header, *name;
    const char **include_folders;
    size_t include_count;
    const char **macros; /* NAME or NAME=VALUE */
    size_t macro_count;
};

/* The probe defines this variable. Its type has two members: the struct, and an array of as many
 * chars as the struct's alignment. */
#define PROBE_VARIABLE "coalesce_probe"

/* Returns the path of a library with the probe's debug information. It is never loaded or run. A
 * header that does not compile ends the program with the compiler's message. */
char *compile_probe(const struct source *source);

/* "NAME VALUE", as #define wants a macro of the command line. The caller frees it. */
char *macro_definition(const char *macro);

#endif
