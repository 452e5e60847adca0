/* What must not outlast the program, however it ends: temporary files, and programs it started. */
#ifndef COALESCE_LIB_BASE_CLEANUP_H
#define COALESCE_LIB_BASE_CLEANUP_H

#include <signal.h>
#include <sys/types.h>

/* `path`, with all that is in it, goes at exit or on a signal, unless it is kept before. The text
 * has to last until then. */
void remove_at_end(const char *path);
void keep_path(const char *path);
void remove_now(const char *path);

/* A child that is ended and waited for before anything is removed, until it is forgotten. */
void stop_at_end(pid_t child);
void forget_child(pid_t child);

/* Does now what is due at the end, as exec does not. */
void clean_up(void);

/* While `flag` is not NULL, the first interrupt only stores its signal there. */
void defer_interrupts(volatile sig_atomic_t *flag);

/* A private folder that goes at the end. */
const char *scratch_folder(void);

#endif
