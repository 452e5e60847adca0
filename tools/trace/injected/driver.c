#include "tools/trace/injected/driver.h"

#include <dlfcn.h>

struct driver driver;

bool find_driver(void) {
    void *const library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
#define X(name) driver.name = dlsym(library, #name);
    DRIVER_FUNCTIONS(X)
#undef X
    driver.synchronize = dlsym(library, "cuCtxSynchronize");
    driver.elapsed_ms = dlsym(library, "cuEventElapsedTime");
    driver.node_parameters = dlsym(library, "cuGraphKernelNodeGetParams_v2");
    driver.set_node_parameters = dlsym(library, "cuGraphKernelNodeSetParams_v2");
    driver.update_graph = dlsym(library, "cuGraphExecUpdate_v2");
    driver.name_of_function = dlsym(library, "cuFuncGetName");
    driver.name_of_kernel = dlsym(library, "cuKernelGetName");
    driver.parameter_of = dlsym(library, "cuFuncGetParamInfo");
    return driver.cuKernelGetFunction || complain("the driver is older than CUDA 12.0");
}

bool is_captured(CUstream stream) {
    CUstreamCaptureStatus capture = CU_STREAM_CAPTURE_STATUS_NONE;
    return driver.cuStreamIsCapturing(stream, &capture) != CUDA_SUCCESS ||
           capture != CU_STREAM_CAPTURE_STATUS_NONE;
}

void toggle_relaxed_capture(CUstreamCaptureMode *mode) {
    driver.cuThreadExchangeStreamCaptureMode(mode);
}

uint64_t device_attribute(CUdevice_attribute attribute) {
    CUdevice device = 0;
    int value = 0;
    const bool is_known = driver.cuCtxGetDevice(&device) == CUDA_SUCCESS &&
                          driver.cuDeviceGetAttribute(&value, attribute, device) == CUDA_SUCCESS;
    return is_known && value > 0 ? (uint64_t)value : 0;
}
