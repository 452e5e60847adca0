// Where the records that a block keeps belong, found in the same pass that reads them.
//
// Each block publishes how many it keeps, and adds up the counts of the blocks before it until it
// meets one that has already published the total up to itself. Blocks start in order, so none
// waits for one that is not running.
#pragma once

#include "coalesce/detail/launch.cuh"

COALESCE_BEGIN(coalesce::detail)

// A count under two flags, in one word so that it needs no fence. Zero before the launch.
using progress = unsigned long long;
constexpr progress has_count = 1ULL << 62, has_total = 1ULL << 63;

// Called by a block's first warp. Returns how many records the earlier blocks keep.
COALESCE_DEVICE size_t look_back(volatile progress *blocks, unsigned kept) {
    if (threadIdx.x == 0)
        blocks[blockIdx.x] = has_count | kept;
    size_t before = 0;
    unsigned totals = 0;
    for (long long other = static_cast<long long>(blockIdx.x) - 1 - threadIdx.x; !totals;
         other -= WARP_LANES) {
        progress seen = other < 0 ? has_total : 0;
        while (seen == 0)
            seen = blocks[other];
        totals = __ballot_sync(~0U, (seen & has_total) != 0);
        const bool is_needed = (totals & ((1U << threadIdx.x) - 1)) == 0;
        before += is_needed ? seen % has_count : 0;
    }
#pragma unroll
    for (unsigned step = WARP_LANES / 2; step > 0; step /= 2)
        before += __shfl_xor_sync(~0U, before, step);
    if (threadIdx.x == 0)
        blocks[blockIdx.x] = has_total | (before + kept);
    return before;
}

struct selection {
    size_t first;   // where the block's records go
    unsigned count; // how many it keeps
    const unsigned short
        *slots; // which, in order; with ListsRest, then the others from the last on
};

// Asks keep(k) about the block's `count` records, up to `Steps` per thread. The last block also
// writes the total.
template <unsigned Steps, bool ListsRest = false, class Keep>
COALESCE_DEVICE selection select(unsigned count, Keep keep, progress *blocks, size_t *total) {
    constexpr unsigned warps = BLOCK_THREADS / WARP_LANES;
    __shared__ unsigned short slots[Steps * BLOCK_THREADS];
    __shared__ unsigned of_warps[warps];
    __shared__ size_t first;
    const unsigned lane = threadIdx.x % WARP_LANES, warp = threadIdx.x / WARP_LANES;
    const auto record = [&](unsigned step) { return (warp * Steps + step) * WARP_LANES + lane; };

    bool wanted[Steps];
#pragma unroll
    for (unsigned step = 0; step < Steps; step++)
        wanted[step] = record(step) < count && keep(record(step));
    unsigned votes[Steps], kept = 0;
#pragma unroll
    for (unsigned step = 0; step < Steps; step++)
        kept += __popc(votes[step] = __ballot_sync(~0U, wanted[step]));
    if (lane == 0)
        of_warps[warp] = kept;
    __syncthreads();

    unsigned rank = kept = 0;
#pragma unroll
    for (unsigned w = 0; w < warps; w++) {
        rank += w < warp ? of_warps[w] : 0;
        kept += of_warps[w];
    }
    if (warp == 0) {
        const size_t before = look_back(blocks, kept);
        if (lane == 0)
            first = before;
        if (lane == 0 && blockIdx.x == gridDim.x - 1)
            *total = before + kept;
    }
#pragma unroll
    for (unsigned step = 0; step < Steps; step++) {
        const unsigned kept_before = rank + __popc(votes[step] & ((1U << lane) - 1));
        if (wanted[step])
            slots[kept_before] = record(step);
        else if (ListsRest && record(step) < count)
            slots[count - 1 - (record(step) - kept_before)] = record(step);
        rank += __popc(votes[step]);
    }
    __syncthreads();
    return {first, kept, slots};
}

// The storage and the checks of a copy_if, around launch(blocks).
template <class Launch>
cudaError_t filter(void *temp, size_t &bytes, range in, range out, size_t *count, size_t n,
                   unsigned records_per_block, cudaStream_t stream, Launch launch) {
    const size_t block_count = (n + records_per_block - 1) / records_per_block;
    carver storage(temp);
    progress *const blocks = storage.take<progress>(block_count);
    COALESCE_TRY(storage.settle(bytes, n, in, out, range_of(count, 1)));
    if (!temp)
        return cudaSuccess;
    if (n == 0)
        return count ? cudaMemsetAsync(count, 0, sizeof *count, stream) : cudaErrorInvalidValue;
    COALESCE_TRY(cudaMemsetAsync(blocks, 0, block_count * sizeof *blocks, stream));
    return launch(blocks);
}

COALESCE_END
