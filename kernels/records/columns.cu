#include "kernels/records/columns.h"

#include "kernels/library_parts.cuh"
#include "kernels/records/catalogue.h"
#include "kernels/records/plain.h"
#include "kernels/status.cuh"

namespace {

using namespace library;

constexpr unsigned depth = COLUMN_GATHER_DEPTH;

// Blocks start in order, so the GPU works on one column (blockIdx.y) at a time, and L2 keeps as
// much of it as fits: what is used only once is marked for early eviction. A warp still touches 32
// sectors on the random side.
template <unsigned TileWidth>
__global__ void gather_column(const record_job job) {
    const auto word = [&](size_t i) {
        if constexpr (TileWidth == 1)
            return blockIdx.y * coalesce_capacity(job.n) + i;
        else
            return coalesce_offset_in_group(i, gridDim.y, TileWidth, blockIdx.y, 1);
    };
    const auto route = [&](unsigned item) {
        const size_t i = blockIdx.x * size_t{BLOCK_THREADS * depth} + item;
        return transfer{word(__ldcs(job.order + i)), word(i)};
    };
    const unsigned *const in = reinterpret_cast<const unsigned *>(job.in);
    unsigned *const out = reinterpret_cast<unsigned *>(job.out);
    move_items<depth>(
        job.n, route, [&](size_t from) { return __ldg(in + from); },
        [&](size_t to, unsigned value) { __stcs(out + to, value); });
}

} // namespace

C_API gather_by_columns(record_spec records, const record_job *job) {
    TRY(overlap_problem(records, records, *job));
    // Both fields of a narrow tile lie in one DRAM page,
    // which is worth more than half the footprint.
    if (records.kind == LAYOUT_AOSOA && records.fields == 2)
        return gather_plain(records, job);
    const dim3 grid = {blocks_for(job->n, BLOCK_THREADS * depth), records.fields};
    if (records.kind == LAYOUT_SOA)
        gather_column<1><<<grid, BLOCK_THREADS>>>(*job);
    else
        gather_column<WARP_LANES><<<grid, BLOCK_THREADS>>>(*job);
    return launch_problem();
}
