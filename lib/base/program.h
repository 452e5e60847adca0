/* What the command lines have in common. */
#ifndef COALESCE_LIB_BASE_PROGRAM_H
#define COALESCE_LIB_BASE_PROGRAM_H

#include <getopt.h>
#include <regex.h>
#include <stddef.h>

/* The commit that this was built from, as git describes it; empty if unknown. */
extern const char build_commit[];

/* Every table of options starts with these. */
#define COMMON_OPTIONS                                                                             \
    {"help", no_argument, NULL, 'h'}, {                                                            \
        "version", no_argument, NULL, 'V'                                                          \
    }

/* getopt_long, which answers --help with `usage`, --version, and unknown options by itself. */
int next_option(int argc, char **argv, const char *letters, const struct option *options,
                const char *usage);

/* The position of an option's value among `choices`, which end with NULL. */
int choice_of(const char *option, const char *value, const char *const choices[]);

/* The value of --filter, as an extended regular expression. */
const regex_t *compile_filter(const char *text);

#endif
