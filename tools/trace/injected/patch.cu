// Runs at each access of a traced kernel. In a sample of the blocks, it counts what every request
// costs, and logs the addresses of some that go to global memory.
#include <sanitizer_patching.h>

#include "lib/trace/files.h"

namespace {

constexpr unsigned sector_bytes = 32;
constexpr unsigned banks = 32;
constexpr unsigned bank_bytes = 4;

struct Access {
    uint64_t key;
    uint64_t address;
    unsigned size;
    unsigned kind;
    unsigned used_bytes;
};

struct Cost {
    unsigned actual;
    unsigned least;
};

__device__ uint64_t block_count() {
    return uint64_t{gridDim.x} * gridDim.y * gridDim.z;
}

__device__ uint64_t block_number() {
    return (uint64_t{blockIdx.z} * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
}

__device__ unsigned thread_number() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

// The sample is pairs of neighbouring blocks, evenly from the first to the last. Others get -1.
__device__ int sample_number() {
    constexpr unsigned pairs = SAMPLED_BLOCKS / 2;
    const uint64_t block = block_number();
    const uint64_t blocks = block_count();
    if (blocks <= SAMPLED_BLOCKS)
        return static_cast<int>(block);
    if (block + 2 >= blocks)
        return static_cast<int>(SAMPLED_BLOCKS - (blocks - block));
    const uint64_t step = (blocks - 2) / (pairs - 1);
    const uint64_t pair =
        blocks >> 32 ? block / step : static_cast<unsigned>(block) / static_cast<unsigned>(step);
    const uint64_t within = block - pair * step;
    return pair < pairs - 1 && within < 2 ? static_cast<int>(2 * pair + within) : -1;
}

__device__ unsigned long long *as_atomic(uint64_t *word) {
    return reinterpret_cast<unsigned long long *>(word);
}

// L1 may keep a zero for ever, where another SM has written since.
template <class Word>
__device__ Word once_set(const Word *word) {
    const Word cached = *word;
    return cached ? cached : *static_cast<const volatile Word *>(word);
}

__device__ bool owns(access_log *log) {
    if (log->only_blocks != block_count())
        return log->only_blocks == 0;
    uint64_t grid = 0;
    asm("mov.u64 %0, %%gridid;" : "=l"(grid));
    const uint64_t known = once_set(&log->grid);
    const uint64_t owner = known ? known : atomicCAS(as_atomic(&log->grid), 0, ~grid);
    return owner == 0 || owner == ~grid;
}

__device__ int find_site(access_log *log, uint64_t key) {
    constexpr unsigned most_probes = 64;
    const unsigned first = static_cast<unsigned>(key / 16) * 0x9E3779B1 >> 16;
    for (unsigned probe = 0; probe < most_probes; probe++) {
        const unsigned slot = (first + probe) % MOST_SITES;
        const uint64_t known = once_set(&log->sites[slot].key);
        const uint64_t owner = known ? known : atomicCAS(as_atomic(&log->sites[slot].key), 0, key);
        if (owner == 0 || owner == key)
            return static_cast<int>(slot);
    }
    log->lost_sites = 1;
    return -1;
}

// Those of `lanes` that have the same value as this one.
__device__ unsigned lanes_with(unsigned lanes, uint64_t value) {
#if __CUDA_ARCH__ >= 700
    return __match_any_sync(lanes, value);
#else
    unsigned alike = 0;
    for (unsigned rest = lanes; rest; rest &= rest - 1)
        alike |= __shfl_sync(lanes, value, __ffs(static_cast<int>(rest)) - 1) == value
                     ? rest & (0 - rest)
                     : 0;
    return alike;
#endif
}

__device__ unsigned earlier_lanes() {
    return (1U << thread_number() % LANES) - 1;
}

// The first lane that has each value.
__device__ unsigned distinct_lanes(unsigned lanes, uint64_t value) {
    return __ballot_sync(lanes, (lanes_with(lanes, value) & earlier_lanes()) == 0);
}

__device__ Cost sectors_of(unsigned lanes, Access access) {
    const unsigned useful_bytes = __popc(distinct_lanes(lanes, access.address)) * access.size;
    return {static_cast<unsigned>(__popc(distinct_lanes(lanes, access.address / sector_bytes))),
            (useful_bytes + sector_bytes - 1) / sector_bytes};
}

// Whether each lane wants the same as the one `apart` from it, if that takes part.
__device__ bool are_paired(unsigned lanes, unsigned alike, unsigned apart) {
    const unsigned partner = 1U << (thread_number() % LANES ^ apart);
    return __all_sync(lanes, (lanes & partner) == 0 || (alike & partner) != 0);
}

// Shared memory serves as many lanes together as have 128 bytes between them, or twice as many if
// they load in pairs. Each further element that they want from one bank takes a further pass.
__device__ Cost passes_of(unsigned lanes, Access access) {
    const unsigned width = max(access.size, bank_bytes);
    const unsigned element = static_cast<unsigned>(access.address) / width;
    const unsigned per_row = banks * bank_bytes / width;
    const unsigned alike = lanes_with(lanes, element);
    const bool is_merged =
        access.kind == ACCESS_READ && (are_paired(lanes, alike, 1) || are_paired(lanes, alike, 2));
    const unsigned group = thread_number() % LANES / (is_merged ? 2 * per_row : per_row);
    const unsigned firsts = distinct_lanes(lanes, uint64_t{group} << 32 | element);
    const unsigned same_bank = lanes_with(lanes, group * banks + element % per_row);
    const bool is_first = (firsts >> thread_number() % LANES & 1) != 0;
    const unsigned pass = is_first ? __popc(same_bank & firsts & earlier_lanes()) : 0;
    return {static_cast<unsigned>(__popc(distinct_lanes(lanes, group * LANES + pass))),
            static_cast<unsigned>(__popc(distinct_lanes(lanes, group)))};
}

// Local memory is interleaved word by word, so lanes that agree on an index are coalesced. None of
// it would be needed if the values stayed in registers.
__device__ Cost local_sectors_of(unsigned lanes, Access access) {
    constexpr unsigned lanes_a_sector = sector_bytes / bank_bytes;
    const uint64_t word = static_cast<unsigned>(access.address) / bank_bytes;
    const unsigned sectors =
        __popc(distinct_lanes(lanes, word * LANES + thread_number() % LANES / lanes_a_sector));
    return {sectors * max(access.size / bank_bytes, 1U), 0};
}

// The log gets a block's first requests, a few warps' first loop iterations, and then ever fewer.
// Returns -1 for the others.
__device__ int claim_entry(access_log *log, int slot, int sample, uint64_t earlier) {
    constexpr unsigned shallow = 8;
    constexpr unsigned deep = 128;
    constexpr unsigned entries_a_site = STRAYS_A_SITE + KEPT_A_SITE;
    const bool is_followed = thread_number() < LANES && sample % 16 == 0 &&
                             atomicAdd(&log->followed[slot][sample], 1) < deep;
    if (earlier >= shallow && (earlier & (earlier - 1)) != 0 && !is_followed)
        return -1;
    const unsigned kept = atomicAdd(&log->sites[slot].kept, 1);
    if (kept < KEPT_A_SITE)
        return static_cast<int>(slot * entries_a_site + STRAYS_A_SITE + kept);
    const unsigned pooled = atomicAdd(&log->pooled, 1);
    return pooled < POOLED_REQUESTS ? static_cast<int>(MOST_SITES * entries_a_site + pooled) : -1;
}

// A site that only blocks outside the sample reach still shows which bytes the kernel uses.
__device__ int claim_stray_entry(access_log *log, int slot) {
    site &own = log->sites[slot];
    if (once_set(&own.kept) > 0 || *static_cast<volatile unsigned *>(&own.strays) >= STRAYS_A_SITE)
        return -1;
    const unsigned strays = atomicAdd(&own.strays, 1);
    return strays < STRAYS_A_SITE ? static_cast<int>(slot * (STRAYS_A_SITE + KEPT_A_SITE) + strays)
                                  : -1;
}

// Returns how many requests the block has made here before.
__device__ uint64_t count_request(tally &own, Cost cost) {
    atomicAdd(as_atomic(&own.cost), cost.actual);
    atomicAdd(as_atomic(&own.least_cost), cost.least);
    return atomicAdd(as_atomic(&own.requests), 1);
}

__device__ void widen_range(site &own, uint64_t address) {
    if (~address > own.lowest)
        atomicMax(as_atomic(&own.lowest), ~address);
    if (address > own.highest)
        atomicMax(as_atomic(&own.highest), address);
}

template <memory_space Space>
__device__ void note(void *data, Access access) {
    auto *const log = static_cast<access_log *>(data);
    const int sample = log ? sample_number() : -1;
    if (!log || (sample < 0 && Space != IN_GLOBAL) || !owns(log))
        return;
    const unsigned lanes = lanes_with(__activemask(), access.key);
    const int leader = __ffs(static_cast<int>(lanes)) - 1;
    Cost cost = {};
    if (sample >= 0)
        cost = Space == IN_GLOBAL   ? sectors_of(lanes, access)
               : Space == IN_SHARED ? passes_of(lanes, access)
                                    : local_sectors_of(lanes, access);

    int slot = (lanes & earlier_lanes()) == 0 ? find_site(log, access.key) : -1;
    int entry = -1;
    if (slot >= 0 && sample >= 0) {
        const uint64_t earlier = count_request(log->tallies[slot][sample], cost);
        entry = Space == IN_GLOBAL ? claim_entry(log, slot, sample, earlier) : -1;
    } else if (slot >= 0) {
        entry = claim_stray_entry(log, slot);
    }
    if (slot >= 0 && (sample >= 0 || entry >= 0)) {
        log->sites[slot].size = access.size;
        log->sites[slot].kind = access.kind;
        log->sites[slot].used_bytes = access.used_bytes;
    }
    if (Space != IN_GLOBAL)
        return;

    if (entry >= 0) {
        const unsigned block_warps = (blockDim.x * blockDim.y * blockDim.z + LANES - 1) / LANES;
        log->requests[entry].site = slot;
        log->requests[entry].lanes = lanes;
        log->requests[entry].warp = block_number() * block_warps + thread_number() / LANES;
    }
    slot = __shfl_sync(lanes, slot, leader);
    entry = __shfl_sync(lanes, entry, leader);
    if (entry >= 0)
        log->requests[entry].addresses[thread_number() % LANES] = access.address;
    if (slot >= 0 && (sample >= 0 || entry >= 0))
        widen_range(log->sites[slot], access.address);
}

// Atomics on shared memory wait for each other in any layout, so they are left out.
template <memory_space Space>
__device__ SanitizerPatchResult on_access(void *data, uint64_t pc, void *address, uint32_t size,
                                          uint32_t flags, const void *detail) {
    constexpr unsigned prefetch_flag = 0x8; // CUDA 12.0 has no name for it.
    const unsigned kind = flags & ACCESS_ATOMIC;
    if (kind == 0 || (flags & prefetch_flag) || (Space == IN_SHARED && kind == ACCESS_ATOMIC))
        return SANITIZER_PATCH_SUCCESS;
    const bool has_a_mask = Space == IN_GLOBAL && kind == ACCESS_READ && detail;
    // CUDA 12.0 overlooks its use in the list below.
    [[maybe_unused]] const unsigned used_bytes =
        has_a_mask ? *static_cast<const uint32_t *>(detail) : ~0U;
    note<Space>(data, {pc + Space, reinterpret_cast<uint64_t>(address), size, kind, used_bytes});
    return SANITIZER_PATCH_SUCCESS;
}

} // namespace

#define CALLBACK(name, space)                                                                      \
    extern "C" __device__ __noinline__ SanitizerPatchResult name(                                  \
        void *data, uint64_t pc, void *address, uint32_t size, uint32_t flags,                     \
        const void *detail) {                                                                      \
        return on_access<space>(data, pc, address, size, flags, detail);                           \
    }
CALLBACK(on_global_access, IN_GLOBAL)
CALLBACK(on_shared_access, IN_SHARED)
CALLBACK(on_local_access, IN_LOCAL)

extern "C" __device__ __noinline__ SanitizerPatchResult on_async_copy(void *data, uint64_t pc,
                                                                      void *source, uint32_t,
                                                                      uint32_t size) {
    if (source)
        note<IN_GLOBAL>(data, {pc, reinterpret_cast<uint64_t>(source), size, ACCESS_READ, ~0U});
    return SANITIZER_PATCH_SUCCESS;
}
