/* Runs the user's program with one of the libraries injected. */
#ifndef COALESCE_TOOLS_TRACE_RUN_H
#define COALESCE_TOOLS_TRACE_RUN_H

#include <signal.h>

#include "lib/base/text.h"

/* The signal that has asked for a stop, once defer_interrupts has been given this. */
extern volatile sig_atomic_t interrupted;

struct injection {
    const char *library;       /* from find_library */
    const char *folder;        /* for what it writes */
    int input, output, errors; /* the program's three streams; -1 for our own */
    bool in_own_group;         /* so that an interrupt can be sent to all that it has started */
};

/* Its absolute path, beside this program or where `make install` puts it.
 * Ends the program if it is missing. */
char *find_library(const char *name);

/* Returns its wait status. An interrupt that does not reach it by itself is passed on. */
int run_injected(char *const arguments[], const struct injection *injection);

/* "exited with status 3", "was killed by Segmentation fault" */
struct phrase ending_phrase(int status);

/* A new, empty one in the scratch folder, for the caller to free. */
char *fresh_folder(void);

#endif
