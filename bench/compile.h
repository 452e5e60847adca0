/* Builds a user's files into a program, against libcoalesce-bench. */
#ifndef COALESCE_BENCH_COMPILE_H
#define COALESCE_BENCH_COMPILE_H

#include "harness/options.h"

/* Returns the program's path in the user's cache. It is built only if something that it was made
 * from has changed. If nvcc refuses, its messages are shown and this program ends. */
const char *compile_users_files(const struct options *options);

#endif
