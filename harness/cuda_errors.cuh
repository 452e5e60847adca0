// Turns CUDA's error codes into a `struct error`.
#pragma once

#include <cuda_runtime.h>

#include "harness/c_api.h"

inline error problem(cudaError_t status) {
    return {status == cudaSuccess ? nullptr : cudaGetErrorString(status)};
}

inline error problem(error reported) {
    return reported;
}

inline error launch_problem() {
    return problem(cudaGetLastError());
}

// Returns from the function if a CUDA call or one of ours fails.
#define TRY(call)                                                                                  \
    do {                                                                                           \
        if (const error tried = problem(call); tried.message)                                      \
            return tried;                                                                          \
    } while (false)
