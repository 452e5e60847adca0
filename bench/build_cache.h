/* Keeps compiled programs in the user's cache, each with a digest of every file it was made from.
 */
#ifndef COALESCE_BENCH_BUILD_CACHE_H
#define COALESCE_BENCH_BUILD_CACHE_H

#include <time.h>

#include "lib/base/text.h"

struct build {
    char *folder;
    char *program;

    /* start_build sets these. The workshop is a private folder, which holds the draft. */
    char *workshop;
    char *draft;
    struct timespec start;
    struct texts dependencies;
};

/* `identity` is all that decides the program, but for the contents of files. */
struct build find_build(struct texts identity);

/* Holds the build's lock from here until the program is run, so that no other run replaces it. */
bool is_up_to_date(const struct build *build);

void start_build(struct build *build);

/* Reads a rule for make that the compiler has left in the workshop. */
void add_dependencies_in(struct build *build, const char *name);

/* Puts the draft in the program's place, and returns its path. */
const char *finish_build(struct build *build);

#endif
