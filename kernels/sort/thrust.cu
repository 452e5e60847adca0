// Thrust's sorts on the GPU. All share a file, as reading Thrust's headers is half of its build.
#include <thrust/execution_policy.h>

#include "kernels/records/structs.cuh"
#include "kernels/sort/thrust_calls.cuh"

namespace {

// Calls sort(policy), with the job's cache if it has one.
template <class Sort>
error with_policy(const sort_job *job, Sort sort) {
    CachedAllocator allocator = {job->cache};
    return catching(
        [&] { job->cache ? sort(thrust::cuda::par(allocator)) : sort(thrust::device); });
}

struct ByFirstWord {
    template <class Record>
    __host__ __device__ bool operator()(const Record &a, const Record &b) const {
        return a.key() < b.key();
    }
};

} // namespace

C_API thrust_sort_struct(sort_job *job) {
    return with_policy(job, [&](const auto &policy) { sort_structs(policy, *job); });
}

C_API thrust_sort_zip(sort_job *job) {
    return with_policy(job, [&](const auto &policy) { sort_zip(policy, *job); });
}

C_API thrust_sort_by_key(sort_job *job) {
    return with_policy(job, [&](const auto &policy) { sort_keyed(policy, *job); });
}

// A merge sort, which moves whole structs in every pass.
C_API thrust_sort_wide(unsigned words, sort_job *job) {
    return with_fields_among<SORTED_WIDTHS>(words, [&](auto count) {
        auto *const records = reinterpret_cast<Struct<count.value> *>(job->records);
        return with_policy(job, [&](const auto &policy) {
            thrust::sort(policy, records, records + job->n, ByFirstWord{});
        });
    });
}
