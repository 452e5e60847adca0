// Launches, and turns CUDA's error codes and Thrust's exceptions into a `struct error`.
#pragma once

#include <exception>
#include <string>

#include <cuda_runtime.h>

#include "coalesce/detail/launch.cuh"
#include "kernels/c_api.h"
#include "lib/model/layout.h"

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

template <class Body>
error catching(Body body) {
    static std::string message;
    try {
        body();
        return {};
    } catch (const std::exception &thrown) {
        message = thrown.what();
        return {message.c_str()};
    }
}

__device__ inline size_t thread_index() {
    return blockIdx.x * size_t{BLOCK_THREADS} + threadIdx.x;
}

// Runs a kernel with n threads. An argument that is raw memory becomes the pointer that it takes.
template <class... Parameters, class... Arguments>
error launch_threads(void (*kernel)(Parameters...), size_t n, Arguments... arguments) {
    return problem(library::launch(kernel, library::one_thread_each, n, nullptr,
                                   static_cast<Parameters>(arguments)...));
}

inline unsigned blocks_for(size_t items, size_t per_block) {
    return static_cast<unsigned>((items + per_block - 1) / per_block);
}
