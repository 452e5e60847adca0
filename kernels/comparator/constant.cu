#include "kernels/comparator/by_key.cuh"

namespace {

__constant__ unsigned char constant_table[TABLE_BYTES];

// The constant cache serves a warp one address at a time, and lanes want different ones.
struct ConstantTable {
    __device__ unsigned operator[](unsigned digit) const { return constant_table[digit]; }
};

} // namespace

C_API upload_table(const comparator_job *job) {
    TRY(cudaMemcpyToSymbol(constant_table, job->table, TABLE_BYTES));
    return problem(cudaMemcpy(job->device_table, job->table, TABLE_BYTES, cudaMemcpyHostToDevice));
}

C_API sort_with_constant_table(comparator_job *job) {
    return merge_sort(job, ConstantTable{});
}
