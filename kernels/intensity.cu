#include "kernels/intensity.h"

#include "coalesce/for_each.cuh"
#include "kernels/records/spec_table.cuh"
#include "kernels/words.cuh"

namespace {

template <layout_kind Layout>
using Compute = Update<SpecTable<Layout, COMPUTED_WORDS>, true>;

struct ComputeWords {
    unsigned multiply_adds;

    __device__ void operator()(Words<COMPUTED_WORDS> &record) const {
        UpdateWords::with_digest(record, digest_of_arithmetic(record.at, multiply_adds));
    }
};

} // namespace

// A warp's request touches 4 sectors of a column, and 32 of the structs.
C_API compute_plain(layout_kind layout, const record_job *job) {
    const record_kernel kernel = layout == LAYOUT_AOS
                                     ? kernel_of<METHOD_PLAIN, Compute<LAYOUT_AOS>>()
                                     : kernel_of<METHOD_PLAIN, Compute<LAYOUT_SOA>>();
    return launch_records(&kernel, job);
}

// Blocks move tiles in bulk.
C_API compute_tuned(layout_kind layout, const record_job *job) {
    if (layout == LAYOUT_AOS)
        return problem(coalesce::for_each(target_of<Words<COMPUTED_WORDS>>(job), job->n,
                                          ComputeWords{job->multiply_adds}));
    const record_kernel kernel = kernel_of<METHOD_STREAMED, Compute<LAYOUT_SOA>>();
    return launch_records(&kernel, job);
}
