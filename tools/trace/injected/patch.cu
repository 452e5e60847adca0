// Runs at each global access of a traced kernel. It logs whole requests, of a sample of blocks.
#include <sanitizer_patching.h>

#include "lib/trace/files.h"

namespace {

// Pairs of neighbouring blocks, evenly from the first of the grid to the last. -1 for the others.
__device__ int sample_number(uint64_t block, uint64_t blocks) {
    constexpr unsigned pairs = SAMPLED_BLOCKS / 2;
    if (blocks <= SAMPLED_BLOCKS)
        return static_cast<int>(block);
    if (block + 2 >= blocks)
        return static_cast<int>(SAMPLED_BLOCKS - (blocks - block));
    const uint64_t step = (blocks - 2) / (pairs - 1),
                   pair = blocks >> 32 ? block / step
                                       : static_cast<unsigned>(block) / static_cast<unsigned>(step);
    return pair < pairs - 1 && block - pair * step < 2
               ? static_cast<int>(2 * pair + block - pair * step)
               : -1;
}

__device__ unsigned long long *as_atomic(uint64_t *word) {
    return reinterpret_cast<unsigned long long *>(word);
}

__device__ bool owns(access_log *log, uint64_t blocks) {
    if (log->only_blocks != blocks)
        return log->only_blocks == 0;
    uint64_t grid = 0;
    asm("mov.u64 %0, %%gridid;" : "=l"(grid));
    const uint64_t owner = log->grid ? log->grid : atomicCAS(as_atomic(&log->grid), 0, ~grid);
    return owner == 0 || owner == ~grid;
}

__device__ int find_site(access_log *log, uint64_t pc) {
    for (unsigned probe = 0; probe < MOST_SITES; probe++) {
        const unsigned slot = (static_cast<unsigned>(pc / 16) + probe) % MOST_SITES;
        uint64_t *const place = &log->sites[slot].pc; // it is set once, so a stale read is a zero
        const uint64_t owner = *place ? *place : atomicCAS(as_atomic(place), 0, pc);
        if (owner == 0 || owner == pc)
            return static_cast<int>(slot);
    }
    log->lost_sites = 1;
    return -1;
}

// A block's first requests, a few warps' first loop iterations,
// and then ever fewer. -1 for the others.
__device__ int claim_entry(access_log *log, int slot, int sample, unsigned warp) {
    constexpr unsigned shallow = 8, deep = 128;
    site &own = log->sites[slot];
    const unsigned earlier = atomicAdd(&log->seen[slot][sample], 1);
    const bool goes_deep =
        warp == 0 && sample % 16 == 0 && atomicAdd(&log->seen_deep[slot][sample], 1) < deep;
    if (earlier >= shallow && (earlier & (earlier - 1)) != 0 && !goes_deep)
        return -1;
    const unsigned kept = atomicAdd(&own.kept, 1);
    if (kept < KEPT_A_SITE)
        return static_cast<int>(slot * KEPT_A_SITE + kept);
    const unsigned pooled = atomicAdd(&log->pooled, 1);
    return pooled < POOLED_REQUESTS ? static_cast<int>(MOST_SITES * KEPT_A_SITE + pooled) : -1;
}

__device__ SanitizerPatchResult note(void *data, uint64_t pc, uint64_t address, unsigned size,
                                     unsigned kind, unsigned used_bytes) {
    const uint64_t block = (uint64_t{blockIdx.z} * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    const uint64_t blocks = uint64_t{gridDim.x} * gridDim.y * gridDim.z;
    const int sample = sample_number(block, blocks);
    auto *const log = static_cast<access_log *>(data);
    if (!log || sample < 0 || !owns(log, blocks))
        return SANITIZER_PATCH_SUCCESS;
    const unsigned thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x,
                   lane = thread % LANES;
#if __CUDA_ARCH__ >= 700
    const unsigned lanes = __match_any_sync(__activemask(), pc);
#else
    const unsigned lanes = __activemask();
#endif
    const int leader = __ffs(static_cast<int>(lanes)) - 1;
    int slot = static_cast<int>(lane) == leader ? find_site(log, pc) : -1, entry = -1;
    if (slot >= 0) {
        site &own = log->sites[slot];
        entry = claim_entry(log, slot, sample, thread / LANES);
        if (entry >= 0) {
            own.size = size, own.kind = kind, own.used_bytes = used_bytes;
            log->requests[entry].site = slot, log->requests[entry].lanes = lanes;
            log->requests[entry].warp =
                block * ((blockDim.x * blockDim.y * blockDim.z + LANES - 1) / LANES) +
                thread / LANES;
        }
    }
    slot = __shfl_sync(lanes, slot, leader);
    entry = __shfl_sync(lanes, entry, leader);
    if (entry >= 0)
        log->requests[entry].addresses[lane] = address;
    if (slot >= 0) { // the log starts as zeros, so the lowest is kept inverted
        site &own = log->sites[slot];
        if (~address > own.lowest)
            atomicMax(as_atomic(&own.lowest), ~address);
        if (address > own.highest)
            atomicMax(as_atomic(&own.highest), address);
    }
    return SANITIZER_PATCH_SUCCESS;
}

} // namespace

extern "C" __device__ __noinline__ SanitizerPatchResult on_access(void *data, uint64_t pc,
                                                                  void *address, uint32_t size,
                                                                  uint32_t flags,
                                                                  const void *detail) {
    constexpr unsigned prefetch_flag = 0x8; // which CUDA 12.0 has no name for
    const unsigned kind = flags & ACCESS_ATOMIC;
    if (kind == 0 || (flags & prefetch_flag))
        return SANITIZER_PATCH_SUCCESS;
    const unsigned used_bytes =
        kind == ACCESS_READ && detail ? *static_cast<const uint32_t *>(detail) : ~0U;
    return note(data, pc, reinterpret_cast<uint64_t>(address), size, kind, used_bytes);
}

extern "C" __device__ __noinline__ SanitizerPatchResult on_async_copy(void *data, uint64_t pc,
                                                                      void *source, uint32_t,
                                                                      uint32_t size) {
    return source ? note(data, pc, reinterpret_cast<uint64_t>(source), size, ACCESS_READ, ~0U)
                  : SANITIZER_PATCH_SUCCESS;
}
