#include "kernels/reduce.h"

#include <cub/device/device_reduce.cuh>
#include <thrust/execution_policy.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/reduce.h>

#include "kernels/status.cuh"

namespace {

struct FieldX {
    __host__ __device__ float operator()(const float3 &point) const { return point.x; }
};

} // namespace

C_API reduce_thrust(reduce_job *job) {
    return catching(
        [&] { job->sum = thrust::reduce(thrust::device, job->floats, job->floats + job->count); });
}

C_API reduce_thrust_cached(reduce_job *job) {
    CachedAllocator allocator = {&job->cache};
    return catching([&] {
        job->sum =
            thrust::reduce(thrust::cuda::par(allocator), job->floats, job->floats + job->count);
    });
}

// A warp reads 512 contiguous bytes at a time.
C_API reduce_cub_on_device(reduce_job *job) {
    return problem(cub::DeviceReduce::Sum(job->storage.memory, job->storage.bytes, job->floats,
                                          job->device_sum, job->count));
}

// A warp's request spans 12 sectors and uses a third of each.
C_API reduce_cub_field(reduce_job *job) {
    const auto field =
        thrust::make_transform_iterator(reinterpret_cast<const float3 *>(job->floats), FieldX{});
    return problem(cub::DeviceReduce::Sum(job->storage.memory, job->storage.bytes, field,
                                          job->device_sum, job->count / 3));
}

C_API fetch_sum(reduce_job *job) {
    return problem(cudaMemcpy(&job->sum, job->device_sum, sizeof(float), cudaMemcpyDeviceToHost));
}

C_API reduce_cub_reused(reduce_job *job) {
    TRY(reduce_cub_on_device(job));
    return fetch_sum(job);
}

// What the first example in CUB's manual becomes when it is pasted into a function.
C_API reduce_cub_allocating(reduce_job *job) {
    reduce_job own = {job->floats, job->count, job->device_sum, {}, 0, {}};
    TRY(reduce_cub_on_device(&own));
    TRY(cudaMalloc(&own.storage.memory, own.storage.bytes));
    const error failure = reduce_cub_reused(&own);
    TRY(cudaFree(own.storage.memory));
    job->sum = own.sum;
    return failure;
}
