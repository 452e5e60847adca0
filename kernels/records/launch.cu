#include "kernels/records/launch.cuh"

#include "kernels/status.cuh"

C_API launch_records(const record_kernel *kernel, const record_job *job) {
    void *arguments[] = {const_cast<record_job *>(job)};
    return problem(
        library::launch_function(kernel->function, kernel->shape, job->n, nullptr, arguments));
}
