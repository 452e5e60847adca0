/* The driver calls that the tracer follows, and what it reads from them. */
#ifndef COALESCE_TOOLS_TRACE_INJECTED_CALLS_H
#define COALESCE_TOOLS_TRACE_INJECTED_CALLS_H

#include <sanitizer.h>

#include "tools/trace/injected/driver.h"

enum call_kind {
    IGNORED_CALL,
    LAUNCHES_KERNEL,
    LAUNCHES_GRAPH,
    COPIES,
    WAITS,
    BEGINS_CAPTURE,
    ENDS_CAPTURE,
    MAKES_GRAPH,
    CHANGES_GRAPH,
    DESTROYS_GRAPH,
    DESTROYS_CONTEXT,
};

/* Asks for a callback at each call that is not ignored. */
bool follow_calls(Sanitizer_SubscriberHandle subscriber);

enum call_kind kind_of(Sanitizer_CallbackId id);

/* Of a launch or a copy. */
CUstream stream_of(Sanitizer_CallbackId id, const Sanitizer_CallbackData *data);

struct kernel_call {
    const char *symbol;
    CUfunction handle; /* The runtime passes a CUkernel in its place. */
    uint64_t blocks;
    uint64_t threads;
    uint64_t block_width;
    bool is_flat;
    void **parameters;
    void **extra;
};

struct kernel_call kernel_call_of(Sanitizer_CallbackId id, const Sanitizer_CallbackData *data);
struct kernel_call kernel_call_of_node(const CUDA_KERNEL_NODE_PARAMS *node);

/* These load it if need be, and return NULL if they cannot. */
CUfunction function_of(const struct kernel_call *call);
CUmodule module_of(const struct kernel_call *call);

#endif
