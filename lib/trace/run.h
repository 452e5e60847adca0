/* Runs the user's program with one of the libraries injected. */
#ifndef COALESCE_LIB_TRACE_RUN_H
#define COALESCE_LIB_TRACE_RUN_H

#include <signal.h>

#include "lib/base/spawn.h"

/* The signal that has asked for a stop, once defer_interrupts has been given this. */
extern volatile sig_atomic_t interrupted;

/* Its absolute path, beside this program or where `make install` puts it.
 * Ends the program if it is missing. */
char *find_library(const char *name);

/* `library` is from find_library, and writes into `folder`. */
struct printed run_injected(const char *const arguments[], const char *library, const char *folder,
                            struct spawning how);

/* A new, empty one in the scratch folder, for the caller to free. */
char *fresh_folder(void);

#endif
