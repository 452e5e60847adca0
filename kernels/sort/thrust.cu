#include <thrust/execution_policy.h>

#include "kernels/sort/thrust_calls.cuh"
#include "kernels/status.cuh"

KERNEL_FACE thrust_sort_struct(sort_job *job) {
    return catching([&] { sort_structs(thrust::device, *job); });
}

KERNEL_FACE thrust_sort_zip(sort_job *job) {
    return catching([&] { sort_zip(thrust::device, *job); });
}

KERNEL_FACE thrust_sort_by_key(sort_job *job) {
    return catching([&] { sort_keyed(thrust::device, *job); });
}
