#include "tools/trace/injected/calls.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stddef.h>
#include <time.h>
#include <unistd.h>

#include <generated_cuda_meta.h> /* needs the types of sanitizer.h */

#include "tools/trace/injected/thread.h"

static struct {
    __typeof__(cuFuncGetModule) *module_of;
    __typeof__(cuKernelGetFunction) *function_of;
    __typeof__(cuStreamIsCapturing) *is_capturing;
    __typeof__(cuStreamQuery) *query;
    __typeof__(cuThreadExchangeStreamCaptureMode) *exchange_mode;
    /* Newer than CUDA 12.0, and so maybe NULL. */
    CUresult (*name_of_function)(const char **, CUfunction),
        (*name_of_kernel)(const char **, CUfunction);
    CUresult (*parameter_of)(CUfunction, size_t, size_t *, size_t *);
} driver;

static _Atomic uint64_t deadline_ms;

static uint64_t now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

static void *watch(void *unused) {
    for (uint64_t deadline; !(deadline = deadline_ms) || now_ms() < deadline;)
        sleep(1);
    complain(0, "the second run was stopped", "tracing waited for work that waits for the host");
    kill(getpid(), SIGKILL);
    return unused;
}

void limit_waiting(uint64_t ms) {
    deadline_ms = ms ? now_ms() + ms : 0;
}

bool find_driver(void) {
    void *const library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
    driver.module_of = dlsym(library, "cuFuncGetModule");
    driver.function_of = dlsym(library, "cuKernelGetFunction");
    driver.is_capturing = dlsym(library, "cuStreamIsCapturing");
    driver.query = dlsym(library, "cuStreamQuery");
    driver.exchange_mode = dlsym(library, "cuThreadExchangeStreamCaptureMode");
    driver.name_of_function = dlsym(library, "cuFuncGetName");
    driver.name_of_kernel = dlsym(library, "cuKernelGetName");
    driver.parameter_of = dlsym(library, "cuFuncGetParamInfo");
    start_thread(watch);
    return driver.function_of || complain(0, "the driver", "it is older than CUDA 12.0");
}

/* For cuLaunchKernelEx, the name that comes with the callback is garbage. */
static uint64_t hash_of_function(CUfunction function) {
    const char *name = NULL;
    if (!driver.name_of_function)
        return complain(0, "the driver", "cuLaunchKernelEx is traced from CUDA 12.3 on");
    return driver.name_of_function(&name, function) == CUDA_SUCCESS ||
                   driver.name_of_kernel(&name, function) == CUDA_SUCCESS
               ? hash_of_symbol(name)
               : 0;
}

struct launch_call call_of(Sanitizer_CallbackId id, const Sanitizer_CallbackData *data) {
    struct launch_call call = {0};
    if (id == CALL(cuGraphLaunch) || id == CALL(cuGraphLaunch_ptsz)) {
        call.stream = ((const cuGraphLaunch_params *)data->functionParams)->hStream;
    } else if (id == CALL(cuLaunchKernelEx) || id == CALL(cuLaunchKernelEx_ptsz)) {
        const cuLaunchKernelEx_params *const given = data->functionParams;
        const CUlaunchConfig grid = given->config ? *given->config : (CUlaunchConfig){0};
        call = (struct launch_call){NULL,
                                    grid.hStream,
                                    given->f,
                                    hash_of_function(given->f),
                                    (uint64_t)grid.gridDimX * grid.gridDimY * grid.gridDimZ,
                                    given->kernelParams,
                                    given->extra};
    } else { /* a cooperative launch lacks only the last member */
        const cuLaunchKernel_params *const given = data->functionParams;
        call = (struct launch_call){
            NULL,
            given->hStream,
            given->f,
            data->symbolName ? hash_of_symbol(data->symbolName) : 0,
            (uint64_t)given->gridDimX * given->gridDimY * given->gridDimZ,
            given->kernelParams,
            id == CALL(cuLaunchKernel) || id == CALL(cuLaunchKernel_ptsz) ? given->extra : NULL};
    }
    if (!call.stream &&
        (id == CALL(cuLaunchKernel_ptsz) || id == CALL(cuLaunchKernelEx_ptsz) ||
         id == CALL(cuLaunchCooperativeKernel_ptsz) || id == CALL(cuGraphLaunch_ptsz)))
        call.stream = CU_STREAM_PER_THREAD;
    call.context = data->context;
    return call;
}

bool is_captured(const struct launch_call *call) {
    CUstreamCaptureStatus capture = CU_STREAM_CAPTURE_STATUS_NONE;
    return driver.is_capturing(call->stream, &capture) != CUDA_SUCCESS ||
           capture != CU_STREAM_CAPTURE_STATUS_NONE;
}

static CUfunction function_of(const struct launch_call *call) {
    CUmodule module = NULL;
    CUfunction function = call->function;
    return driver.module_of(&module, function) == CUDA_SUCCESS ||
                   driver.function_of(&function, (CUkernel)function) == CUDA_SUCCESS
               ? function
               : NULL;
}

CUmodule module_of(const struct launch_call *call) {
    CUmodule module = NULL;
    if (driver.module_of(&module, function_of(call)) != CUDA_SUCCESS)
        complain(call->hash, "the driver does not know its module", NULL);
    return module;
}

void note_arguments(struct launch_header *header, const struct launch_call *call) {
    const char *packed = NULL;
    for (void **at = call->extra; at && at[0] != CU_LAUNCH_PARAM_END; at += 2)
        packed = at[0] == CU_LAUNCH_PARAM_BUFFER_POINTER ? at[1] : packed;
    CUfunction function = function_of(call);
    for (size_t p = 0, offset, bytes;
         (packed || call->parameters) && driver.parameter_of &&
         driver.parameter_of(function, p, &offset, &bytes) == CUDA_SUCCESS;
         p++)
        add_arguments(header, packed ? packed + offset : call->parameters[p], bytes, p);
}

bool drains(CUstream stream, uint64_t within_ms) {
    enum { POLL_US = 100 };
    CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED; /* or asking would end a capture */
    driver.exchange_mode(&mode);
    CUresult state;
    for (const uint64_t end = now_ms() + within_ms;
         (state = driver.query(stream)) == CUDA_ERROR_NOT_READY && now_ms() < end;)
        usleep(POLL_US);
    driver.exchange_mode(&mode);
    return state == CUDA_SUCCESS;
}
