/* Traces one launch of a kernel or a graph. Its modules are patched for that launch alone, so that
 * the others run at full speed. That is done around the driver's call: within it, the driver holds
 * the stream's lock, for which patching would wait for ever. The caller keeps other threads out. */
#ifndef COALESCE_TOOLS_TRACE_INJECTED_TRACING_H
#define COALESCE_TOOLS_TRACE_INJECTED_TRACING_H

#include "tools/trace/injected/kernels.h"

/* Each has a log of 26 MB on the device. */
enum { MOST_TRACED_AT_ONCE = 32 };

struct traced_kernel {
    struct kind *kind;
    struct launch_header header;
    CUmodule module;
    struct access_log *log;
    CUfunction function; /* This is set once a node of a graph has been given the log. */
};

struct tracing {
    CUcontext context;
    CUstream stream;
    CUgraphExec graph; /* Both are NULL for a single kernel. */
    CUgraph blueprint;
    struct traced_kernel *kernels;
    size_t count;
};

/* It takes over the kernels and the blueprint. Returns whether the launch will be traced. */
bool begin_tracing(struct tracing tracing);

/* These are for the Sanitizer API's callbacks within the launch. */
void attach_log(const Sanitizer_LaunchData *launch);
void attach_log_to_node(const Sanitizer_LaunchData *launch);

/* Waits for the launch, but not for ever, as it may be waiting for the program. */
void end_tracing(bool is_launched);

/* Whether an earlier launch has not ended, so that its modules are still patched. */
bool is_still_tracing(void);

/* Finishes with that launch, if it has ended by now. */
void try_to_finish_tracing(void);

void forget_context(CUcontext context);

/* Whether the tracer has started this thread, whose calls are not the program's. */
bool is_tracers_thread(void);

#endif
