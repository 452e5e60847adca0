#include "kernels/records/launch.h"

#include <algorithm>

#include "kernels/status.cuh"

namespace {

// What the driver and the copy barrier take out of an SM's shared memory for each block.
constexpr int block_overhead_bytes = 1024 + 256;

// The dynamic shared memory to ask for: what the kernel needs, or more to limit occupancy.
const char *shared_request(const geometry &shape, int *bytes) {
    *bytes = static_cast<int>(shape.shared_bytes);
    if (shape.resident == 0)
        return nullptr;
    int device, per_sm, per_block, threads_per_sm;
    TRY(cudaGetDevice(&device));
    TRY(cudaDeviceGetAttribute(&per_sm, cudaDevAttrMaxSharedMemoryPerMultiprocessor, device));
    TRY(cudaDeviceGetAttribute(&per_block, cudaDevAttrMaxSharedMemoryPerBlockOptin, device));
    TRY(cudaDeviceGetAttribute(&threads_per_sm, cudaDevAttrMaxThreadsPerMultiProcessor, device));
    const int resident = static_cast<int>(shape.resident);
    if (resident * static_cast<int>(shape.threads) < threads_per_sm)
        *bytes = std::max(*bytes, std::min(per_sm / resident, per_block) / 128 * 128 -
                                      block_overhead_bytes);
    return nullptr;
}

} // namespace

KERNEL_FACE launch_records(const record_kernel *kernel, const record_job *job) {
    const geometry &shape = kernel->geometry;
    int shared_bytes;
    if (const char *const failure = shared_request(shape, &shared_bytes))
        return failure;
    if (shared_bytes > 0)
        TRY(cudaFuncSetAttribute(kernel->function, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                 shared_bytes));
    void *arguments[] = {const_cast<record_job *>(job)};
    return problem(cudaLaunchKernel(kernel->function, blocks_for(job->n, shape.records),
                                    shape.threads, arguments, shared_bytes, nullptr));
}
