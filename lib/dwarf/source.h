/* Where a user's struct is, and what the compiler needs to read it. */
#ifndef COALESCE_LIB_DWARF_SOURCE_H
#define COALESCE_LIB_DWARF_SOURCE_H

#include "lib/base/text.h"

/* Of -iquote, -I, -isystem and -idirafter, which is the order that a compiler searches them in. */
enum folder_kind { QUOTE_FOLDER, PLAIN_FOLDER, SYSTEM_FOLDER, LAST_FOLDER, FOLDER_KINDS };

struct source {
    const char *header, *name;
    struct texts folders[FOLDER_KINDS], forced_includes;
    struct texts macros; /* NAME or NAME=VALUE, from our own -D. An emitted header repeats them. */
    struct texts directives; /* -DNAME=VALUE and -UNAME from the compiler's flags, in order */
    struct texts flags, host_flags; /* the rest, of characters that mean nothing to a shell */
    const char *standard;           /* -std=..., or NULL */
    const char *target;             /* as in 90a, or NULL */
    bool is_c;                      /* so the flags say */
    struct texts flag_files;        /* that the flags were read from */
    const char *entry;              /* of compile_commands.json, in words; or NULL */
    const char *problem;            /* why the flags must not reach a compiler; or NULL */
};

/* Ends the program if the name is not one. */
void check_source(const struct source *source);

/* The values of our own -I and -D. */
void add_folder(struct source *source, const char *value);
void add_macro(struct source *source, const char *value);

/* Adds a compiler's flags. Those of a build ran in `folder`, and count only if they bear on reading
 * code. Those that the user has typed have no folder, and are nvcc's. */
void add_flags(struct source *source, struct texts words, const char *folder);

/* A command's words, as a shell would split it. One that needs a shell becomes the source's
 * problem, which names `origin`. */
struct texts words_of(struct source *source, const char *command, const char *origin);

/* `path` as seen from `folder`, which may be NULL. */
const char *path_in(const char *folder, const char *path);

/* "NAME VALUE", as #define wants a macro of the command line. The caller frees it. */
char *macro_definition(const char *macro);

#endif
