/* Gives both runs of a program the same standard input. */
#ifndef COALESCE_TOOLS_TRACE_INPUT_H
#define COALESCE_TOOLS_TRACE_INPUT_H

#include <sys/types.h>

struct input {
    int first;   /* the descriptor for the first run, or -1 for our own */
    off_t start; /* in a file */
    int copy;    /* of what has gone through a pipe, or -1 */
    pid_t copier;
};

struct input share_input(void);

/* The descriptor for the second run, once the first is over. A terminal gives it nothing. */
int input_again(const struct input *input);

#endif
