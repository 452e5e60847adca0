// The advisor's model kernel, for a table that is known only at run time. NVRTC compiles this with
// TABLE_LAYOUT, TABLE_USAGE, COMPUTES and ROUTE defined.
#include "kernels/records/operations.cuh"
#include "kernels/records/per_thread.cuh"

struct Table {
    static constexpr coalesce_layout fields = TABLE_LAYOUT;
    static constexpr usage uses = TABLE_USAGE;
};

extern "C" __global__ void model_kernel(const record_job job) {
    const size_t i = blockIdx.x * size_t{BLOCK_THREADS} + threadIdx.x;
    if (i < job.n)
        process_record<Update<Table, COMPUTES>, ROUTE>(job, i);
}
