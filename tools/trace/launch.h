/* The requests that were recorded of one launch. */
#ifndef COALESCE_TOOLS_TRACE_LAUNCH_H
#define COALESCE_TOOLS_TRACE_LAUNCH_H

#include <stdbool.h>

#include "lib/trace/files.h"

struct launch {
    struct launch_header header;
    const struct site *sites;
    const struct request *requests;
    const struct allocation *allocations;
    char *bytes; /* which those point into, for the caller to free */
};

/* False for a file that a crash has cut short. */
bool read_launch(const char *path, struct launch *launch);

#define FOR_LANES(lane, request)                                                                   \
    for (unsigned lane = 0; lane < LANES; lane++)                                                  \
        if ((request)->lanes >> lane & 1)

#endif
