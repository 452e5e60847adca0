// Launches the library's kernels.
#pragma once

#include "coalesce/detail/geometry.cuh"

#include <algorithm>
#include <climits>

#include <cuda_runtime.h>

#define COALESCE_TRY(call)                                                                         \
    do {                                                                                           \
        if (const cudaError_t coalesce_status = (call); coalesce_status != cudaSuccess)            \
            return coalesce_status;                                                                \
    } while (false)

COALESCE_BEGIN(coalesce::detail)

inline cudaError_t ask_the_card(cudaDeviceAttr attribute, int *value) {
    int device = 0;
    COALESCE_TRY(cudaGetDevice(&device));
    return cudaDeviceGetAttribute(value, attribute, device);
}

inline cudaError_t find_cached_bytes(size_t *bytes) {
    int l2_bytes = 0;
    COALESCE_TRY(ask_the_card(cudaDevAttrL2CacheSize, &l2_bytes));
    *bytes = tuning::cached_bytes(static_cast<size_t>(l2_bytes));
    return cudaSuccess;
}

// The dynamic shared memory to ask for: what the kernel needs, or more to keep blocks off an SM.
inline cudaError_t shared_request(const geometry &shape, unsigned *bytes) {
    // The driver and the copy barrier take this out of an SM's shared memory for each block.
    constexpr unsigned block_overhead_bytes = 1024 + 256;
    *bytes = shape.shared_bytes;
    if (shape.resident.block_bytes == 0)
        return cudaSuccess;
    int major = 0;
    int bytes_per_sm = 0;
    int bytes_per_block = 0;
    int threads_per_sm = 0;
    COALESCE_TRY(ask_the_card(cudaDevAttrComputeCapabilityMajor, &major));
    COALESCE_TRY(ask_the_card(cudaDevAttrMaxSharedMemoryPerMultiprocessor, &bytes_per_sm));
    COALESCE_TRY(ask_the_card(cudaDevAttrMaxSharedMemoryPerBlockOptin, &bytes_per_block));
    COALESCE_TRY(ask_the_card(cudaDevAttrMaxThreadsPerMultiProcessor, &threads_per_sm));
    const unsigned blocks = shape.resident.blocks_on(major);
    if (blocks * shape.threads >= static_cast<unsigned>(threads_per_sm))
        return cudaSuccess;
    // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): A limit is never below two blocks.
    const unsigned own_part = at_most(bytes_per_sm / blocks, bytes_per_block);
    *bytes = at_least(*bytes, own_part / line_bytes * line_bytes - block_overhead_bytes);
    return cudaSuccess;
}

// Lets the next kernel of a call start, and waits until the one before has ended. This hides a
// microsecond for each launch. What those kernels wrote must not be read with __ldg.
COALESCE_DEVICE void join_chain() {
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.launch_dependents;\ngriddepcontrol.wait;" ::: "memory");
#endif
}

// Code for an older target does not wait, and before CUDA 12.3 a graph cannot hold such a launch.
inline cudaError_t launch_chained(const void *kernel, cudaLaunchConfig_t config, void **arguments) {
    cudaFuncAttributes built = {};
    COALESCE_TRY(cudaFuncGetAttributes(&built, kernel));
    cudaLaunchAttribute early = {};
    early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    early.val.programmaticStreamSerializationAllowed = 1;
    config.attrs = &early;
    config.numAttrs = built.ptxVersion >= 90 && CUDART_VERSION >= 12030;
    return cudaLaunchKernelExC(&config, kernel, arguments);
}

// The grid has a block for each `shape.records` of the n.
inline cudaError_t launch_function(const void *kernel, const geometry &shape, size_t n,
                                   cudaStream_t stream, void **arguments) {
    // This leaves room for the kernel's static shared memory.
    constexpr unsigned unasked_bytes = static_shared_bytes - (1 << 10);
    const size_t blocks = (n + shape.records - 1) / shape.records;
    if (blocks == 0)
        return cudaSuccess;
    if (blocks > INT_MAX)
        return cudaErrorInvalidValue;
    unsigned shared_bytes = 0;
    COALESCE_TRY(shared_request(shape, &shared_bytes));
    if (shared_bytes > unasked_bytes)
        COALESCE_TRY(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                          static_cast<int>(shared_bytes)));
    const dim3 grid(static_cast<unsigned>(blocks));
    if (shape.is_chained)
        return launch_chained(kernel, {grid, shape.threads, shared_bytes, stream, nullptr, 0},
                              arguments);
    return cudaLaunchKernel(kernel, grid, shape.threads, arguments, shared_bytes, stream);
}

template <class T>
struct not_deduced {
    using type = T;
};

template <class... Parameters>
cudaError_t launch(void (*kernel)(Parameters...), geometry shape, size_t n, cudaStream_t stream,
                   typename not_deduced<Parameters>::type... values) {
    void *arguments[] = {
        const_cast<void *>(static_cast<const void *>(__builtin_addressof(values)))...};
    return launch_function(reinterpret_cast<const void *>(kernel), shape, n, stream, arguments);
}

// For a kernel that loops over its n items, with no more than so many blocks for each SM.
template <class Kernel, class... Values>
cudaError_t launch_looping(Kernel kernel, geometry shape, unsigned blocks_per_sm, size_t n,
                           cudaStream_t stream, Values... values) {
    int sms = 0;
    COALESCE_TRY(ask_the_card(cudaDevAttrMultiProcessorCount, &sms));
    const size_t first_round = std::min(n, size_t{shape.records} * blocks_per_sm * sms);
    return launch(kernel, shape, first_round, stream, values...);
}

template <class Body>
__global__ void index_kernel(size_t n, Body body) {
    const size_t i = blockIdx.x * size_t{blockDim.x} + threadIdx.x;
    if (i < n)
        body(i);
}

template <class Body>
cudaError_t for_each_index(size_t n, Body body, cudaStream_t stream,
                           geometry shape = one_thread_each) {
    return launch(index_kernel<Body>, shape, n, stream, n, body);
}

// Each thread calls body(i) for `steps` indices, which are at most `MostSteps`.
template <unsigned MostSteps, class Body>
__global__ void steps_kernel(size_t n, unsigned steps, Body body) {
    const size_t block_first = blockIdx.x * size_t{steps * block_threads};
    const size_t first = block_first + threadIdx.x;
    // With no guards, the loads of the steps overlap.
    if (MostSteps > 1 && steps == MostSteps && n - block_first >= MostSteps * block_threads) {
#pragma unroll
        for (unsigned step = 0; step < MostSteps; step++)
            body(first + step * block_threads);
        return;
    }
#pragma unroll 1
    for (unsigned step = 0; step < steps; step++)
        if (first + step * block_threads < n)
            body(first + step * block_threads);
}

// Calls body(i), which works on a record of `Bytes` in global memory. Of many records a thread
// takes two if they are narrow, or blocks would end faster than an SM can start them. It also does
// if they are so wide that an SM may have registers for only one block.
template <unsigned Bytes, class Body>
cudaError_t for_each_record(size_t n, Body body, cudaStream_t stream) {
    constexpr unsigned most_steps = Bytes <= 8 || Bytes > 512 ? 2 : 1;
    if constexpr (most_steps == 1 && Bytes <= tuning::widest_unlooped_record) {
        return for_each_index(n, body, stream);
    } else {
        const unsigned steps = n < tuning::several_steps_from ? 1 : most_steps;
        return launch(steps_kernel<most_steps, Body>, {block_threads, block_threads * steps}, n,
                      stream, n, steps, body);
    }
}

// Calls body(in, out) with both as blobs of the widest chunks that their addresses allow.
template <class T, class Body>
cudaError_t as_blobs(const T *in, T *out, Body body) {
    using wide = blob<sizeof(T), widest_access(sizeof(T))>;
    using safe = blob_like<T>;
    if ((address_of(in) | address_of(out)) % alignof(wide) == 0)
        return body(reinterpret_cast<const wide *>(in), reinterpret_cast<wide *>(out));
    return body(reinterpret_cast<const safe *>(in), reinterpret_cast<safe *>(out));
}

COALESCE_END
