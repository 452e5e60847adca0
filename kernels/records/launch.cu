#include "kernels/records/launch.h"

#include "coalesce/detail/launch.cuh"
#include "kernels/status.cuh"

C_API launch_records(const record_kernel *kernel, const record_job *job) {
    void *arguments[] = {const_cast<record_job *>(job)};
    return problem(
        library::launch_function(kernel->function, kernel->shape, job->n, nullptr, arguments));
}

C_API launch_conversion(const void *function, unsigned char *records, void *structs, size_t n) {
    cudaFuncAttributes attributes;
    TRY(cudaFuncGetAttributes(&attributes, function));
    const auto threads = static_cast<unsigned>(attributes.maxThreadsPerBlock); // its launch bound
    size_t capacity = layout_capacity(n), first = 0;
    void *arguments[] = {static_cast<void *>(&records), &capacity, &first,
                         static_cast<void *>(&structs), &n};
    return problem(
        library::launch_function(function, {threads, threads, 0, 0}, n, nullptr, arguments));
}
