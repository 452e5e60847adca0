/* The linker's --wrap sends a program's calls of these CUDA functions through here. Outside a
 * variant's function they pass straight on. */
#include <cuda_runtime_api.h>

#include "harness/own/call.h"

/* NOLINTBEGIN(bugprone-reserved-identifier) */
cudaError_t __real_cudaMalloc(void **memory, size_t bytes);
cudaError_t __real_cudaFree(void *memory);
cudaError_t __real_cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags);
cudaError_t __real_cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int priority);

/* Without poison, a variant could find the right answer in memory that the last one has freed. */
cudaError_t __wrap_cudaMalloc(void **memory, size_t bytes) {
    if (is_verifying() && memory && bytes > 0) {
        *memory = guarded_cuda_malloc(bytes);
        return cudaSuccess;
    }
    const cudaError_t status = __real_cudaMalloc(memory, bytes);
    if (status == cudaErrorMemoryAllocation && is_in_function())
        leave_for_memory(bytes);
    return status;
}

/* An error here would make a destructor throw. The device's fault is reported without it. */
cudaError_t __wrap_cudaFree(void *memory) {
    if (guarded_cuda_free(memory))
        return cudaSuccess;
    const cudaError_t status = __real_cudaFree(memory);
    return is_in_function() && status != cudaErrorInvalidValue ? cudaSuccess : status;
}

cudaError_t __wrap_cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags) {
    if (flags & cudaStreamNonBlocking)
        note_non_blocking_stream();
    return __real_cudaStreamCreateWithFlags(stream, flags);
}

cudaError_t __wrap_cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags,
                                                int priority) {
    if (flags & cudaStreamNonBlocking)
        note_non_blocking_stream();
    return __real_cudaStreamCreateWithPriority(stream, flags, priority);
}
/* NOLINTEND(bugprone-reserved-identifier) */
