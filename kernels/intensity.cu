#include "kernels/intensity.h"

#include "coalesce/for_each.cuh"
#include "kernels/records/spec_table.cuh"
#include "kernels/records/structs.cuh"

namespace {

using Item = Struct<COMPUTED_WORDS>;

struct Compute {
    unsigned multiply_adds;

    __device__ void operator()(Item &record) const {
        UpdateFields{}(record, digest_of_arithmetic(record.field, multiply_adds));
    }
};

// A warp's request touches 32 sectors.
__global__ void compute_aos_plain(Item *p, size_t n, Compute compute) {
    if (const size_t i = thread_index(); i < n) {
        Item record = p[i];
        compute(record);
        p[i] = record;
    }
}

// It touches 4.
__global__ void compute_soa_plain(unsigned *columns, size_t n, Compute compute) {
    if (const size_t i = thread_index(); i < n) {
        Item record;
#pragma unroll
        for (unsigned f = 0; f < COMPUTED_WORDS; f++)
            record.field[f] = columns[f * layout_capacity(n) + i];
        compute(record);
#pragma unroll
        for (unsigned f = 0; f < COMPUTED_WORDS; f++)
            columns[f * layout_capacity(n) + i] = record.field[f];
    }
}

} // namespace

C_API compute_plain(layout_kind layout, const record_job *job) {
    const auto run = [&](auto kernel) {
        return launch_threads(kernel, job->n, target_of<void>(job), job->n,
                              Compute{job->multiply_adds});
    };
    return layout == LAYOUT_AOS ? run(compute_aos_plain) : run(compute_soa_plain);
}

// Blocks move tiles in bulk.
C_API compute_tuned(layout_kind layout, const record_job *job) {
    if (layout == LAYOUT_AOS)
        return problem(
            coalesce::for_each(target_of<Item>(job), job->n, Compute{job->multiply_adds}));
    const record_kernel kernel =
        kernel_of<METHOD_STREAMED, Update<SpecTable<LAYOUT_SOA, COMPUTED_WORDS>, true>>();
    return launch_records(&kernel, job);
}
