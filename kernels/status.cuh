// Turns CUDA's error codes and Thrust's exceptions into what a face returns.
#pragma once

#include <exception>
#include <string>

#include <cuda_runtime.h>

inline const char *problem(cudaError_t status) {
    return status == cudaSuccess ? nullptr : cudaGetErrorString(status);
}

inline const char *launch_problem() {
    return problem(cudaGetLastError());
}

// Returns from the face if a CUDA call fails.
#define TRY(call)                                                                                  \
    do {                                                                                           \
        if (const char *const failure = problem(call))                                             \
            return failure;                                                                        \
    } while (false)

template <class Body>
const char *catching(Body body) {
    static std::string message;
    try {
        body();
        return nullptr;
    } catch (const std::exception &error) {
        message = error.what();
        return message.c_str();
    }
}

inline unsigned blocks_for(size_t items, size_t per_block) {
    return static_cast<unsigned>((items + per_block - 1) / per_block);
}
