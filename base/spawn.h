/* Runs other programs from an argument list, never through a shell. */
#ifndef COALESCE_BASE_SPAWN_H
#define COALESCE_BASE_SPAWN_H

#include <stdbool.h>
#include <sys/types.h>

/* Starts a program in `folder`, with its messages in the file `log` there unless that is NULL.
 * Returns -1 and sets errno if it cannot be started. */
pid_t start_program(const char *const arguments[], const char *folder, const char *log);

/* Waits for it, and says whether it succeeded. */
bool finish_program(pid_t program);

#endif
