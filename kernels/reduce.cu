#include "kernels/reduce.h"

#include <cub/device/device_reduce.cuh>
#include <cub/util_allocator.cuh>
#include <thrust/execution_policy.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/reduce.h>
#include <thrust/system_error.h>

#include "kernels/status.cuh"

namespace {

cub::CachingDeviceAllocator &cache() {
    static cub::CachingDeviceAllocator blocks{/* skip_cleanup */ true};
    return blocks;
}

// Hands Thrust the same temporary storage call after call.
struct CachedAllocator {
    using value_type = char;

    static void check(cudaError_t status) {
        if (status != cudaSuccess)
            throw thrust::system_error(status, thrust::cuda_category());
    }
    char *allocate(std::ptrdiff_t bytes) {
        void *memory = nullptr;
        check(cache().DeviceAllocate(&memory, bytes));
        return static_cast<char *>(memory);
    }
    void deallocate(char *memory, size_t) { check(cache().DeviceFree(memory)); }
};

struct FieldX {
    __host__ __device__ float operator()(const float3 &point) const { return point.x; }
};

} // namespace

KERNEL_FACE reduce_thrust(reduce_job *job) {
    return catching([&] { job->sum = thrust::reduce(thrust::device, job->first, job->last); });
}

KERNEL_FACE reduce_thrust_cached(reduce_job *job) {
    CachedAllocator allocator;
    return catching(
        [&] { job->sum = thrust::reduce(thrust::cuda::par(allocator), job->first, job->last); });
}

KERNEL_FACE empty_reduce_cache() {
    return problem(cache().FreeAllCached());
}

// A warp reads 512 contiguous bytes at a time.
KERNEL_FACE reduce_cub_on_device(reduce_job *job) {
    return problem(cub::DeviceReduce::Sum(job->storage.memory, job->storage.bytes, job->first,
                                          job->device_sum, job->last - job->first));
}

// A warp's request spans 12 sectors and uses a third of each.
KERNEL_FACE reduce_cub_field(reduce_job *job) {
    const auto field =
        thrust::make_transform_iterator(reinterpret_cast<const float3 *>(job->first), FieldX{});
    return problem(cub::DeviceReduce::Sum(job->storage.memory, job->storage.bytes, field,
                                          job->device_sum, (job->last - job->first) / 3));
}

KERNEL_FACE fetch_sum(reduce_job *job) {
    return problem(cudaMemcpy(&job->sum, job->device_sum, sizeof(float), cudaMemcpyDeviceToHost));
}

KERNEL_FACE reduce_cub_reused(reduce_job *job) {
    const char *const failure = reduce_cub_on_device(job);
    return failure || !job->storage.memory ? failure : fetch_sum(job);
}

// What the first example in CUB's manual becomes when it is pasted into a function.
KERNEL_FACE reduce_cub_allocating(reduce_job *job) {
    reduce_job own = {job->first, job->last, job->device_sum, {}, 0};
    if (const char *const failure = reduce_cub_on_device(&own))
        return failure;
    TRY(cudaMalloc(&own.storage.memory, own.storage.bytes));
    const char *const failure = reduce_cub_reused(&own);
    TRY(cudaFree(own.storage.memory));
    job->sum = own.sum;
    return failure;
}
