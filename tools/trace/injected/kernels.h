/* Sorts a kernel's launches into a few kinds that are alike, and chooses which to trace. The caller
 * keeps other threads out. */
#ifndef COALESCE_TOOLS_TRACE_INJECTED_KERNELS_H
#define COALESCE_TOOLS_TRACE_INJECTED_KERNELS_H

#include "tools/trace/injected/calls.h"

/* Patching slows a kernel up to 60 times, and more where it mostly uses shared memory. A watchdog
 * ends one after about 2 s. */
enum { LONGEST_UNDER_A_WATCHDOG_NS = 4000000 };

struct kind {
    struct kernel *kernel;
    struct kernel_times *times;
    uint32_t *words; /* These are its first launch's parameters, with addresses made 0. */
    unsigned attempts;
};

/* NULL if the table is full. */
struct kind *kind_of_launch(const struct kernel_call *call, bool in_graphs);

/* `has_watchdog` allows only a launch that is known to be short. */
bool should_trace(const struct kind *kind, bool has_watchdog);
void note_tracing(struct kind *kind, enum untraced_reason outcome, uint64_t ns);

/* All but its counts. A driver from before CUDA 12.4 cannot tell the arguments. */
struct launch_header header_of(const struct kind *kind, const struct kernel_call *call);

/* A later function may get the handle of one that is unloaded. Any thread may call this. */
void forget_handles(void);

#endif
