/* What the second run asks the driver about a launch that the program is making. */
#ifndef COALESCE_TOOLS_TRACE_INJECTED_CALLS_H
#define COALESCE_TOOLS_TRACE_INJECTED_CALLS_H

#include "tools/trace/injected/log.h"

#define CALL(name) SANITIZER_CBID_DRIVER_API_##name

struct launch_call {
    CUcontext context;
    CUstream stream;
    CUfunction function; /* NULL for a graph. The runtime passes a CUkernel in its place. */
    uint64_t hash, blocks;
    void **parameters, **extra;
};

/* The driver has loaded this library, which therefore need not be linked with it. */
bool find_driver(void);

struct launch_call call_of(Sanitizer_CallbackId id, const Sanitizer_CallbackData *data);

bool is_captured(const struct launch_call *call);

/* Loads it if need be. NULL after a complaint. */
CUmodule module_of(const struct launch_call *call);

/* Adds none with a driver from before CUDA 12.4, which cannot tell their sizes. */
void note_arguments(struct launch_header *header, const struct launch_call *call);

/* Whether the stream's work ends in time. It may be waiting for this very call to return. */
bool drains(CUstream stream, uint64_t within_ms);

/* Patching waits for the whole device, and cannot be called off. Unless this is called again within
 * so long, with 0 for no limit, the program is killed. */
void limit_waiting(uint64_t ms);

#endif
