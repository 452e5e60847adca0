// Where the records that a block keeps belong, found in the same pass that reads them.
//
// Each block publishes how many it keeps, and adds up the counts of the blocks before it until it
// meets one that has already published the total up to itself. Blocks start in order, so none
// waits for one that is not running.
#pragma once

#include "coalesce/detail/arguments.cuh"

COALESCE_BEGIN(coalesce::detail)

// A count under two flags, in one word so that it needs no fence. Zero before the launch.
using progress = unsigned long long;
constexpr progress has_count = 1ULL << 62;
constexpr progress has_total = 1ULL << 63;

// Called by a block's first warp. Returns how many records the earlier blocks keep.
COALESCE_DEVICE size_t look_back(volatile progress *blocks, unsigned kept) {
    if (threadIdx.x == 0)
        blocks[blockIdx.x] = has_count | kept;
    size_t before = 0;
    unsigned totals = 0;
    for (long long other = static_cast<long long>(blockIdx.x) - 1 - threadIdx.x; !totals;
         other -= warp_lanes) {
        progress seen = other < 0 ? has_total : 0;
        while (seen == 0)
            seen = blocks[other];
        totals = __ballot_sync(all_lanes, (seen & has_total) != 0);
        const bool is_needed = (totals & ((1U << threadIdx.x) - 1)) == 0;
        before += is_needed ? seen % has_count : 0;
    }
#pragma unroll
    for (unsigned step = warp_lanes / 2; step > 0; step /= 2)
        before += __shfl_xor_sync(all_lanes, before, step);
    if (threadIdx.x == 0)
        blocks[blockIdx.x] = has_total | (before + kept);
    return before;
}

struct selection {
    size_t first;   // The block's records go here.
    unsigned count; // It keeps so many.
    // These are their numbers in order, and with ListsRest then the others' from the last on.
    const unsigned short *slots;
};

// Asks keep(k) about the block's `count` records, up to `Steps` per thread. The last block also
// writes the total.
template <unsigned Steps, bool ListsRest = false, class Keep>
COALESCE_DEVICE selection select(unsigned count, Keep keep, progress *blocks, size_t *total) {
    constexpr unsigned warps = block_threads / warp_lanes;
    __shared__ unsigned short slots[Steps * block_threads];
    __shared__ unsigned of_warps[warps];
    __shared__ size_t first;
    const unsigned lane = threadIdx.x % warp_lanes;
    const unsigned warp = threadIdx.x / warp_lanes;
    const auto record = [&](unsigned step) { return (warp * Steps + step) * warp_lanes + lane; };

    bool wanted[Steps];
#pragma unroll
    for (unsigned step = 0; step < Steps; step++)
        wanted[step] = record(step) < count && keep(record(step));
    unsigned votes[Steps];
    unsigned kept_by_warp = 0;
#pragma unroll
    for (unsigned step = 0; step < Steps; step++) {
        votes[step] = __ballot_sync(all_lanes, wanted[step]);
        kept_by_warp += __popc(votes[step]);
    }
    if (lane == 0)
        of_warps[warp] = kept_by_warp;
    __syncthreads();

    unsigned rank = 0;
    unsigned kept = 0;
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

COALESCE_END
