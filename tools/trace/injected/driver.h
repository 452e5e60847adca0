/* The driver's functions. It has loaded the injected library, which need not be linked with it. */
#ifndef COALESCE_TOOLS_TRACE_INJECTED_DRIVER_H
#define COALESCE_TOOLS_TRACE_INJECTED_DRIVER_H

#include "tools/trace/injected/table.h"

#define DRIVER_FUNCTIONS(X)                                                                        \
    X(cuCtxGetDevice)                                                                              \
    X(cuCtxSetCurrent)                                                                             \
    X(cuDeviceGetAttribute)                                                                        \
    X(cuDeviceGetName)                                                                             \
    X(cuEventCreate)                                                                               \
    X(cuEventQuery)                                                                                \
    X(cuEventRecord)                                                                               \
    X(cuFuncGetModule)                                                                             \
    X(cuGraphChildGraphNodeGetGraph)                                                               \
    X(cuGraphClone)                                                                                \
    X(cuGraphDestroy)                                                                              \
    X(cuGraphGetNodes)                                                                             \
    X(cuGraphNodeGetType)                                                                          \
    X(cuKernelGetFunction)                                                                         \
    X(cuLaunchHostFunc)                                                                            \
    X(cuPointerGetAttribute)                                                                       \
    X(cuStreamIsCapturing)                                                                         \
    X(cuStreamQuery)                                                                               \
    X(cuThreadExchangeStreamCaptureMode)

extern struct driver {
#define X(name) __typeof__(name) *name; /* NOLINT(bugprone-macro-parentheses) */
    DRIVER_FUNCTIONS(X)
#undef X
    /* Headers differ in what these names stand for. */
    CUresult (*synchronize)(void);
    CUresult (*elapsed_ms)(float *, CUevent, CUevent);
    CUresult (*node_parameters)(CUgraphNode, CUDA_KERNEL_NODE_PARAMS *);
    CUresult (*set_node_parameters)(CUgraphNode, const CUDA_KERNEL_NODE_PARAMS *);
    CUresult (*update_graph)(CUgraphExec, CUgraph, CUgraphExecUpdateResultInfo *);
    /* These are newer than CUDA 12.0, and may be NULL. */
    CUresult (*name_of_function)(const char **, CUfunction);
    CUresult (*name_of_kernel)(const char **, CUfunction);
    CUresult (*parameter_of)(CUfunction, size_t, size_t *, size_t *);
} driver;

/* Returns false after a complaint. */
bool find_driver(void);

bool is_captured(CUstream stream);

/* Between two calls of this, the thread's queries do not end another thread's capture. */
void toggle_relaxed_capture(CUstreamCaptureMode *mode);

/* Of the current context's device; 0 if it is unknown. */
uint64_t device_attribute(CUdevice_attribute attribute);

#endif
