/* What a run has left of its kernels' times, over all the program's processes. */
#ifndef COALESCE_LIB_TRACE_TIMES_H
#define COALESCE_LIB_TRACE_TIMES_H

#include <glob.h>
#include <math.h>
#include <stdbool.h>

#include "lib/base/text.h"
#include "lib/trace/files.h"

#define TIMES_LIBRARY "libcoalesce-times.so"

struct timed_kernel {
    struct kernel_times times;
    const char *symbol;
    uint64_t process;
    size_t entry; /* This is its place in that process's table. */
};

struct timed_program {
    struct timed_kernel *kernels;
    size_t count;
    double total_ms; /* This is of all that was timed, in graphs or not. */
    double copies_ms;
    double span_ms;       /* This runs from the GPU's first work to its last, less the tracing. */
    struct texts objects; /* These are the paths of the programs and their shared objects. */
    struct device_facts device;
    const char *problem;   /* This may have kept kernels out, unless it is NULL. */
    struct texts failures; /* Those of its kernels are in words that are the same in every run. */
};

/* NaN if no turn was timed. */
static inline double mean_ms(struct timing timing) {
    return timing.covered_turns ? (double)timing.covered_ns / (double)timing.covered_turns / 1e6
                                : NAN;
}

/* Also removes the files, which are large. */
struct timed_program read_times(const char *folder);

/* The paths in a folder whose names start so, in order. */
glob_t files_in(const char *folder, const char *prefix);

#endif
