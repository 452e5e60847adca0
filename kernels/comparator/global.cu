#include "kernels/comparator/by_key.cuh"
#include "kernels/sort/radix.cuh"
#include "lib/model/layout.h"

namespace {

// A warp's lookups all fall in one sector, which stays in L1.
struct GlobalTable {
    const unsigned char *bytes;
    __device__ unsigned operator[](unsigned digit) const { return bytes[digit]; }
};

// A warp reads and writes 4 sectors. Flipping the top bit keeps the order of the keys as ints.
__global__ void compute_keys(const unsigned *indices, size_t n, ByTableKey<GlobalTable> order,
                             int *keys) {
    if (const size_t i = blockIdx.x * size_t{blockDim.x} + threadIdx.x; i < n)
        keys[i] = static_cast<int>(order.key(indices[i]) ^ 1U << 31);
}

} // namespace

C_API sort_with_global_table(comparator_job *job) {
    return merge_sort(job, GlobalTable{job->device_table});
}

C_API sort_by_computed_keys(comparator_job *job) {
    if (!job->storage.memory)
        return radix_sort_columns(&job->storage, {}, {}, job->n);
    constexpr unsigned threads = 256;
    const size_t column = coalesce_capacity(job->n);
    int *const keys = reinterpret_cast<int *>(job->spare);
    compute_keys<<<blocks_for(job->n, threads), threads>>>(job->indices, job->n,
                                                           {{job->device_table}}, keys);
    TRY(cudaGetLastError());
    return radix_sort_columns(&job->storage, {keys, keys + column},
                              {job->indices, job->spare + 2 * column}, job->n);
}
