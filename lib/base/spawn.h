/* Runs other programs from an argument list, never through a shell. */
#ifndef COALESCE_LIB_BASE_SPAWN_H
#define COALESCE_LIB_BASE_SPAWN_H

#include <stdbool.h>
#include <sys/types.h>

/* What a program prints is kept in memory, where a full disk cannot cut it short. */
struct child {
    pid_t pid; /* -1 if it could not be started; errno says why */
    int output, messages;
};

struct child start_program(const char *const arguments[], const char *folder);

/* The same in the scratch folder, which is also the program's TMPDIR. */
struct child start_in_scratch(const char *const arguments[]);

struct printed {
    bool succeeded;
    char *output, *messages; /* standard output and error, each with a final NUL */
    size_t output_size;
};

/* Waits for it. */
struct printed finish_program(struct child child);
void free_printed(struct printed *printed);

#endif
