#include "tools/trace/injected/calls.h"

#include <stddef.h>

#include <generated_cuda_meta.h>

#include "tools/trace/injected/log.h"

#define ID(name) SANITIZER_CBID_DRIVER_API_##name
enum { NO_STREAM = -1 };

/* clang-format off */
#define PLAIN(kind, name) {ID(name), kind, NO_STREAM, false}
#define WITH_PTSZ(kind, name) PLAIN(kind, name), {ID(name##_ptsz), kind, NO_STREAM, true}
#define WITH_PTDS(kind, name) PLAIN(kind, name), {ID(name##_ptds), kind, NO_STREAM, true}
#define ON_STREAM(kind, name)                                                                      \
    {ID(name), kind, offsetof(name##_params, hStream), false},                                     \
    {ID(name##_ptsz), kind, offsetof(name##_params, hStream), true}

static const struct followed {
    Sanitizer_CallbackId id;
    enum call_kind kind;
    ptrdiff_t stream_offset;
    bool is_per_thread; /* Its null stream is the thread's own. */
} followed[] = {
    ON_STREAM(LAUNCHES_KERNEL, cuLaunchKernel),
    ON_STREAM(LAUNCHES_KERNEL, cuLaunchCooperativeKernel),
    WITH_PTSZ(LAUNCHES_KERNEL, cuLaunchKernelEx),
    ON_STREAM(LAUNCHES_GRAPH, cuGraphLaunch),

    WITH_PTDS(COPIES, cuMemcpy),
    WITH_PTDS(COPIES, cuMemcpyHtoD_v2),
    WITH_PTDS(COPIES, cuMemcpyDtoH_v2),
    WITH_PTDS(COPIES, cuMemcpyDtoD_v2),
    WITH_PTDS(COPIES, cuMemcpy2D_v2),
    WITH_PTDS(COPIES, cuMemcpy2DUnaligned_v2),
    WITH_PTDS(COPIES, cuMemcpy3D_v2),
    ON_STREAM(COPIES, cuMemcpyAsync),
    ON_STREAM(COPIES, cuMemcpyHtoDAsync_v2),
    ON_STREAM(COPIES, cuMemcpyDtoHAsync_v2),
    ON_STREAM(COPIES, cuMemcpyDtoDAsync_v2),
    ON_STREAM(COPIES, cuMemcpy2DAsync_v2),
    ON_STREAM(COPIES, cuMemcpy3DAsync_v2),

    PLAIN(WAITS, cuCtxSynchronize),
    PLAIN(WAITS, cuEventSynchronize),
    PLAIN(WAITS, cuMemFree_v2),
    WITH_PTSZ(WAITS, cuStreamSynchronize),

    WITH_PTSZ(BEGINS_CAPTURE, cuStreamBeginCapture_v2),
    WITH_PTSZ(ENDS_CAPTURE, cuStreamEndCapture),

    /* The first parameter of each of these is the executable graph, or where to put it. */
    PLAIN(MAKES_GRAPH, cuGraphInstantiate),
    PLAIN(MAKES_GRAPH, cuGraphInstantiate_v2),
    PLAIN(MAKES_GRAPH, cuGraphInstantiateWithFlags),
    WITH_PTSZ(MAKES_GRAPH, cuGraphInstantiateWithParams),
    PLAIN(CHANGES_GRAPH, cuGraphExecUpdate),
    PLAIN(CHANGES_GRAPH, cuGraphExecUpdate_v2),
    PLAIN(CHANGES_GRAPH, cuGraphExecKernelNodeSetParams),
    PLAIN(CHANGES_GRAPH, cuGraphExecKernelNodeSetParams_v2),
    PLAIN(CHANGES_GRAPH, cuGraphExecMemcpyNodeSetParams),
    PLAIN(CHANGES_GRAPH, cuGraphExecMemsetNodeSetParams),
    PLAIN(CHANGES_GRAPH, cuGraphExecHostNodeSetParams),
    PLAIN(CHANGES_GRAPH, cuGraphExecChildGraphNodeSetParams),
    PLAIN(CHANGES_GRAPH, cuGraphExecEventRecordNodeSetEvent),
    PLAIN(CHANGES_GRAPH, cuGraphExecEventWaitNodeSetEvent),
    PLAIN(CHANGES_GRAPH, cuGraphNodeSetEnabled),
    PLAIN(DESTROYS_GRAPH, cuGraphExecDestroy),

    PLAIN(DESTROYS_CONTEXT, cuCtxDestroy_v2),
    PLAIN(DESTROYS_CONTEXT, cuDevicePrimaryCtxRelease_v2),
    PLAIN(DESTROYS_CONTEXT, cuDevicePrimaryCtxReset_v2),
    PLAIN(DESTROYS_CONTEXT, cuDevicePrimaryCtxReset),
#if CUDA_VERSION >= 12020
    PLAIN(CHANGES_GRAPH, cuGraphExecNodeSetParams),
#endif
#if CUDA_VERSION >= 12030
    WITH_PTSZ(BEGINS_CAPTURE, cuStreamBeginCaptureToGraph),
#endif
#if CUDA_VERSION >= 13000
    PLAIN(WAITS, cuCtxSynchronize_v2),
#endif
};
/* clang-format on */

bool follow_calls(Sanitizer_SubscriberHandle subscriber) {
    bool follows_all = true;
    for (size_t i = 0; i < COUNT_OF(followed); i++)
        follows_all &= SUCCEEDS(
            sanitizerEnableCallback(1, subscriber, SANITIZER_CB_DOMAIN_DRIVER_API, followed[i].id));
    return follows_all;
}

static struct followed followed_as(Sanitizer_CallbackId id) {
    for (size_t i = 0; i < COUNT_OF(followed); i++)
        if (followed[i].id == id)
            return followed[i];
    return (struct followed){id, IGNORED_CALL, NO_STREAM, false};
}

enum call_kind kind_of(Sanitizer_CallbackId id) {
    return followed_as(id).kind;
}

static bool has_a_configuration(Sanitizer_CallbackId id) {
    return id == ID(cuLaunchKernelEx) || id == ID(cuLaunchKernelEx_ptsz);
}

static CUlaunchConfig configuration_of(const Sanitizer_CallbackData *data) {
    const cuLaunchKernelEx_params *const given = data->functionParams;
    return given->config ? *given->config : (CUlaunchConfig){0};
}

CUstream stream_of(Sanitizer_CallbackId id, const Sanitizer_CallbackData *data) {
    const struct followed call = followed_as(id);
    CUstream stream = has_a_configuration(id) ? configuration_of(data).hStream : NULL;
    if (call.stream_offset != NO_STREAM)
        stream = *(const CUstream *)((const char *)data->functionParams + call.stream_offset);
    return !stream && call.is_per_thread ? CU_STREAM_PER_THREAD : stream;
}

static const char *symbol_of(CUfunction handle) {
    const char *name = NULL;
    if (!driver.name_of_function)
        complain("graphs and cuLaunchKernelEx are traced with a driver for CUDA 12.3 or later");
    else if (handle && driver.name_of_function(&name, handle) != CUDA_SUCCESS)
        driver.name_of_kernel(&name, handle);
    return name;
}

/* Launches, their configurations and graphs' nodes all have these members. */
#define GRID_OF(launch)                                                                            \
    .blocks = (uint64_t)(launch).gridDimX * (launch).gridDimY * (launch).gridDimZ,                 \
    .threads = (uint64_t)(launch).blockDimX * (launch).blockDimY * (launch).blockDimZ,             \
    .block_width = (launch).blockDimX,                                                             \
    .is_flat =                                                                                     \
        (launch).gridDimY * (launch).gridDimZ * (launch).blockDimY * (launch).blockDimZ == 1

struct kernel_call kernel_call_of(Sanitizer_CallbackId id, const Sanitizer_CallbackData *data) {
    if (has_a_configuration(id)) { /* The name that comes with this callback is garbage. */
        const cuLaunchKernelEx_params *const given = data->functionParams;
        const CUlaunchConfig grid = configuration_of(data);
        return (struct kernel_call){symbol_of(given->f), given->f, GRID_OF(grid),
                                    given->kernelParams, given->extra};
    }
    /* A cooperative launch lacks only the last member. */
    const cuLaunchKernel_params *const given = data->functionParams;
    const bool has_extra = id == ID(cuLaunchKernel) || id == ID(cuLaunchKernel_ptsz);
    return (struct kernel_call){data->symbolName, given->f, GRID_OF(*given), given->kernelParams,
                                has_extra ? given->extra : NULL};
}

struct kernel_call kernel_call_of_node(const CUDA_KERNEL_NODE_PARAMS *node) {
    CUfunction handle = node->func ? node->func : (CUfunction)node->kern;
    return (struct kernel_call){symbol_of(handle), handle, GRID_OF(*node), node->kernelParams,
                                node->extra};
}

CUfunction function_of(const struct kernel_call *call) {
    CUmodule module = NULL;
    CUfunction function = call->handle;
    const bool is_known = driver.cuFuncGetModule(&module, function) == CUDA_SUCCESS ||
                          driver.cuKernelGetFunction(&function, (CUkernel)function) == CUDA_SUCCESS;
    return is_known ? function : NULL;
}

CUmodule module_of(const struct kernel_call *call) {
    CUmodule module = NULL;
    return driver.cuFuncGetModule(&module, function_of(call)) == CUDA_SUCCESS ? module : NULL;
}
