/* The one way to run another program: from an argument list, never through a shell. */
#ifndef COALESCE_LIB_BASE_SPAWN_H
#define COALESCE_LIB_BASE_SPAWN_H

#include <signal.h>
#include <sys/types.h>

#include "lib/base/text.h"

/* A zeroed one runs the program in our folder, with our environment and streams. */
struct spawning {
    const char *folder;
    struct texts variables; /* Each NAME=VALUE is added to the environment, or replaces ours. */
    int input;              /* A descriptor above 0 takes the place of our standard input. */
    bool
        keeps_output; /* Its output and messages go to memory, where a full disk cannot cut them. */
    bool in_own_group; /* Then an interrupt can be sent to all that it has started. */
};

struct child {
    pid_t pid; /* This is -1 if it could not be started, and errno says why. */
    int output;
    int messages;
    bool in_own_group;
};

struct child spawn(const char *const arguments[], struct spawning how);

/* These keep what it prints. The scratch folder is also the program's TMPDIR. */
struct child start_program(const char *const arguments[], const char *folder);
struct child start_in_scratch(const char *const arguments[]);

struct printed {
    int status; /* as from waitpid */
    bool succeeded;
    char *output; /* Both end with a NUL, and are empty unless they were kept. */
    char *messages;
    size_t output_size;
};

/* Waits for it. */
struct printed finish_program(struct child child);

/* The same while interrupts are deferred to `interrupt`. One that does not reach the program by
 * itself is passed on. */
struct printed finish_or_interrupt(struct child child, const volatile sig_atomic_t *interrupt);

void free_printed(struct printed *printed);

/* "exited with status 3", "was killed by signal 11 (Segmentation fault)" */
struct phrase ending_phrase(int status);

#endif
