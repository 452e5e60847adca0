/* From the kinds of launch that a run has told apart to the kernels of a report. */
#ifndef COALESCE_TOOLS_TRACE_KERNELS_H
#define COALESCE_TOOLS_TRACE_KERNELS_H

#include "lib/trace/times.h"
#include "tools/trace/findings.h"

/* The launches of one function that waste alike. */
struct kernel {
    const struct timed_kernel *first;
    const struct analysis *analysis; /* This is of its largest traced launch, or NULL. */
    size_t launches;
    double total_ms;  /* This is NaN if no launch was timed. */
    double launch_ms; /* This is of those like the traced one, or NaN if their times differ. */
    bool grids_differ;
};

struct kernels {
    struct kernel *all; /* The one with the most time comes first. */
    size_t count;
};

/* `named` may be NULL. It serves the kernels that have no debug information. */
struct kernels find_kernels(const char *folder, const struct timed_program *program,
                            const struct record *named);

/* Gives the kernels that have no time their mean from a run in which nothing was traced. */
void borrow_times(struct timed_program *program, const struct timed_program *untraced);

#endif
