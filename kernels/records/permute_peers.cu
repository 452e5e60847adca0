#include "kernels/records/peers.h"

#include <thrust/execution_policy.h>
#include <thrust/gather.h>
#include <thrust/scatter.h>

#include "kernels/records/catalogue.h"
#include "kernels/status.cuh"
#include "kernels/words.cuh"

namespace {

// A thread a record, or a word of one column: a warp touches 32 places on the random side.
template <class Item>
void permute_items(route through, const record_job &job, size_t first) {
    const Item *const in = reinterpret_cast<const Item *>(job.in) + first;
    Item *const out = reinterpret_cast<Item *>(job.out) + first;
    if (through == ROUTE_GATHER)
        thrust::gather(thrust::cuda::par_nosync, job.order, job.order + job.n, in, out);
    else
        thrust::scatter(thrust::cuda::par_nosync, in, in + job.n, job.order, out);
}

} // namespace

KERNEL_FACE thrust_permute(sweep records, route through, const record_job *job) {
    if (const char *const overlap = overlap_problem(records, records, *job))
        return overlap;
    if (records.kind == SWEEP_SOA)
        return catching([&] {
            for (unsigned column = 0; column < records.words; column++)
                permute_items<unsigned>(through, *job, column * layout_capacity(job->n));
        });
    return with_words(records.words, [&](auto count) {
        using Item = Words<count.value>;
        return catching([&] { permute_items<Item>(through, *job, 0); });
    });
}
