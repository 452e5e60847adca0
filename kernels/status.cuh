// Launches plain kernels, and turns Thrust's exceptions into a `struct error`.
#pragma once

#include <climits>
#include <exception>
#include <string>

#include "harness/cuda_errors.cuh"
#include "kernels/bits.cuh"
#include "kernels/tuning.h"
#include "lib/model/layout.h"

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

inline unsigned blocks_for(size_t items, size_t per_block) {
    return static_cast<unsigned>((items + per_block - 1) / per_block);
}

// Runs a kernel with n threads. An argument that is raw memory becomes the pointer that it takes.
template <class... Parameters, class... Arguments>
error launch_threads(void (*kernel)(Parameters...), size_t n, Arguments... arguments) {
    if (n > size_t{INT_MAX} * BLOCK_THREADS)
        return {"no grid has that many threads"};
    if (n > 0)
        kernel<<<blocks_for(n, BLOCK_THREADS), BLOCK_THREADS>>>(
            static_cast<Parameters>(arguments)...);
    return launch_problem();
}

inline size_t multiple_above(size_t value, size_t multiple) {
    return round_up(value > 0 ? value : 1, multiple);
}
