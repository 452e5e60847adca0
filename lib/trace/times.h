/* What the first run found: each kernel's time, over all the program's processes. */
#ifndef COALESCE_LIB_TRACE_TIMES_H
#define COALESCE_LIB_TRACE_TIMES_H

#include <glob.h>
#include <stdbool.h>

#include "lib/base/text.h"
#include "lib/trace/files.h"

#define TIMES_LIBRARY "libcoalesce-times.so"

struct timed_kernel {
    struct kernel_times times;
    const char *symbol;
    const char *reason; /* should its accesses be missing */
};

struct timed_program {
    struct timed_kernel *kernels; /* the most time first */
    size_t count;
    double total_ms;
    struct texts objects;       /* the paths of the programs and their shared objects */
    struct device_times device; /* that has the most time */
    const char *problem;        /* what may have kept kernels out, or NULL */
    struct texts failures;      /* of its kernels, in words that are the same in every run */
};

/* Also removes the files, which are large. */
struct timed_program read_times(const char *folder);

/* The paths in a folder whose names start so. */
glob_t files_in(const char *folder, const char *prefix);

#endif
