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

// It touches 4. `out` is `in`, but given one pointer nvcc keeps all 16 addresses in registers,
// which halves the warps that an SM holds.
__global__ void compute_soa_plain(const unsigned *in, unsigned *out, size_t n, Compute compute) {
    if (const size_t i = thread_index(); i < n) {
        Item record;
#pragma unroll
        for (unsigned f = 0; f < COMPUTED_WORDS; f++)
            record.field[f] = in[f * coalesce_capacity(n) + i];
        compute(record);
#pragma unroll
        for (unsigned f = 0; f < COMPUTED_WORDS; f++)
            out[f * coalesce_capacity(n) + i] = record.field[f];
    }
}

} // namespace

C_API compute_plain(layout_kind layout, const record_job *job) {
    const Compute compute = {job->multiply_adds};
    void *const records = target_of<void>(job);
    return layout == LAYOUT_AOS
               ? launch_threads(compute_aos_plain, job->n, records, job->n, compute)
               : launch_threads(compute_soa_plain, job->n, records, records, job->n, compute);
}

// Blocks move tiles in bulk, unless the arithmetic hides even uncoalesced accesses.
C_API compute_tuned(layout_kind layout, const record_job *job) {
    if (layout == LAYOUT_AOS) {
        const auto how = job->multiply_adds < HIDING_MULTIPLY_ADDS ? coalesce::method::staged
                                                                   : coalesce::method::direct;
        return problem(
            coalesce::for_each(target_of<Item>(job), job->n, Compute{job->multiply_adds}, how));
    }
    const record_kernel kernel =
        kernel_of<METHOD_STREAMED, Update<SpecTable<LAYOUT_SOA, COMPUTED_WORDS>, true>>();
    return launch_records(&kernel, job);
}
