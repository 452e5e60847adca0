/* What the first run found: each kernel's time, over all the program's processes. */
#ifndef COALESCE_TOOLS_TRACE_TIMES_H
#define COALESCE_TOOLS_TRACE_TIMES_H

#include <glob.h>
#include <stdbool.h>

#include "tools/trace/injected/files.h"

#define TIMES_LIBRARY "libcoalesce-times.so"

struct timed_kernel {
    struct kernel_times times;
    const char *symbol, *program;
};

struct timed_program {
    struct timed_kernel *kernels; /* the most time first */
    size_t count;
    double total_ms;
    const char *device;
    double gb_per_s;     /* DRAM's peak, or NaN */
    const char *problem; /* what may have kept kernels out, or NULL */
};

/* Also removes the files, which are large. */
struct timed_program read_times(const char *folder);

/* The paths in a folder whose names start so. */
glob_t files_in(const char *folder, const char *prefix);

#endif
