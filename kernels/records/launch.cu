#include "kernels/records/launch.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "kernels/status.cuh"

namespace {

// Little's law: an SM keeps DRAM busy with its share of the bandwidth times the time that a block
// lives. More resident blocks than that only scatter the accesses over more DRAM pages.
constexpr double block_lifetime_seconds = 2.2e-6;

// What the driver and the copy barrier take out of an SM's shared memory for each block.
constexpr int block_overhead_bytes = 1024 + 256;

// The dynamic shared memory to ask for: what the kernel needs, or more to limit occupancy.
const char *shared_request(const geometry &shape, int *bytes) {
    *bytes = static_cast<int>(shape.shared_bytes);
    if (shape.span_bytes == 0)
        return nullptr;
    int device, sms, kilohertz, bus_bits, per_sm, per_block, threads_per_sm;
    TRY(cudaGetDevice(&device));
    static int known_device = -1, known_kilohertz; // this one attribute takes a millisecond to read
    if (known_device != device)
        TRY(cudaDeviceGetAttribute(&known_kilohertz, cudaDevAttrMemoryClockRate, device));
    known_device = device;
    kilohertz = known_kilohertz;
    TRY(cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, device));
    TRY(cudaDeviceGetAttribute(&bus_bits, cudaDevAttrGlobalMemoryBusWidth, device));
    TRY(cudaDeviceGetAttribute(&per_sm, cudaDevAttrMaxSharedMemoryPerMultiprocessor, device));
    TRY(cudaDeviceGetAttribute(&per_block, cudaDevAttrMaxSharedMemoryPerBlockOptin, device));
    TRY(cudaDeviceGetAttribute(&threads_per_sm, cudaDevAttrMaxThreadsPerMultiProcessor, device));

    const double lifetime =
        getenv("LIFE") ? atof(getenv("LIFE")) * 1e-6 : block_lifetime_seconds; // LAB
    const double bytes_per_second = 2e3 * kilohertz * bus_bits / 8 / sms;
    const long resident = std::max(1L, std::lround(bytes_per_second * lifetime / shape.span_bytes));
    if (bytes_per_second > 0 && resident * shape.threads < threads_per_sm)
        *bytes = std::max<int>(*bytes, std::min<long>(per_sm / resident, per_block) / 128 * 128 -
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
