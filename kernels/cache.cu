// Reads a working set again and again, so that whichever cache holds it sets the pace.
#include "coalesce/transpose.cuh"
#include "kernels/card.cuh"
#include "kernels/status.cuh"
#include "lib/model/record_spec.h"

namespace {

// A block reads a group at a time: 16 words for each thread, or one struct.
constexpr unsigned fields = 16;
constexpr unsigned group_words = BLOCK_THREADS * fields;

struct WorkingSet {
    const unsigned *words;
    unsigned size; // This is a power of two.
    size_t groups; // So many are read in all, which makes whole passes over the set.
    unsigned *sum;
};

__device__ void add_to_total(unsigned sum, unsigned *total) {
    for (unsigned distance = WARP_LANES / 2; distance > 0; distance /= 2)
        sum += __shfl_xor_sync(~0U, sum, static_cast<int>(distance));
    if (threadIdx.x % WARP_LANES == 0)
        atomicAdd(total, sum);
}

// A request touches 4 sectors of one line.
__global__ void sum_coalesced(WorkingSet set) {
    unsigned sum = 0;
    for (size_t group = blockIdx.x; group < set.groups; group += gridDim.x) {
        const unsigned *const own =
            set.words + (group * group_words & (set.size - 1)) + threadIdx.x;
#pragma unroll
        for (unsigned k = 0; k < fields; k++)
            sum += own[k * BLOCK_THREADS];
    }
    add_to_total(sum, set.sum);
}

// With a stride of 16 words, a request touches 32 sectors of 16 lines. It takes 16 sweeps to read
// each word once, so only a cache that holds the whole set can serve a sector twice.
__global__ void sum_strided(WorkingSet set) {
    const unsigned size_bits = __ffs(static_cast<int>(set.size)) - 1;
    unsigned sum = 0;
    for (size_t group = blockIdx.x; group < set.groups; group += gridDim.x) {
        const auto first = static_cast<unsigned>(group * group_words) + threadIdx.x;
#pragma unroll
        for (unsigned k = 0; k < fields; k++) {
            const unsigned position = (first + k * BLOCK_THREADS) * fields;
            sum += set.words[(position & (set.size - 1)) + (position >> size_bits) % fields];
        }
    }
    add_to_total(sum, set.sum);
}

// The requests are as strided, but a thread's 16 follow each other, so L1 serves most of them.
__global__ void sum_structs(WorkingSet set) {
    unsigned sum = 0;
    for (size_t group = blockIdx.x; group < set.groups; group += gridDim.x) {
        const unsigned *const own =
            set.words + (group * group_words & (set.size - 1)) + threadIdx.x * fields;
#pragma unroll
        for (unsigned k = 0; k < fields; k++)
            sum += own[k] * (2 * k + 1);
    }
    add_to_total(sum, set.sum);
}

__global__ void sum_columns(WorkingSet set) {
    const unsigned records = set.size / fields;
    unsigned sum = 0;
    for (size_t group = blockIdx.x; group < set.groups; group += gridDim.x) {
        const unsigned own = (group * BLOCK_THREADS & (records - 1)) + threadIdx.x;
#pragma unroll
        for (unsigned k = 0; k < fields; k++)
            sum += set.words[k * records + own] * (2 * k + 1);
    }
    add_to_total(sum, set.sum);
}

unsigned words_of_set(const coalesce_trial *trial) {
    return trial->setting * (1024 / WORD_BYTES);
}

// The grid is odd, so that each block goes through the whole set, and not one part that L1 would
// hold.
void run(coalesce_trial *trial, void (*kernel)(WorkingSet), WorkingSet set) {
    const unsigned per_sm = card_has(trial, cudaDevAttrMaxThreadsPerMultiProcessor) / BLOCK_THREADS;
    const unsigned blocks = (card_has(trial, cudaDevAttrMultiProcessorCount) * per_sm - 1) | 1;
    kernel<<<blocks, BLOCK_THREADS>>>(set);
}

// This takes the place of the flush: it leaves as much of the set in L2 as fits.
void warm_up(coalesce_trial *trial, const unsigned *words) {
    const unsigned size = words_of_set(trial);
    run(trial, sum_coalesced,
        {words, size, size / group_words, coalesce_array<unsigned>(trial, 1)});
}

void time_sum(coalesce_trial *trial, void (*kernel)(WorkingSet), bool as_columns = false) {
    const unsigned size = words_of_set(trial);
    if (trial->n < size)
        coalesce_skip(trial, "n loads do not cover this working set");
    const unsigned *words = coalesce_input<unsigned>(trial, size);
    unsigned *const sum = coalesce_input<unsigned>(trial, 1);
    if (as_columns) {
        unsigned *const columns = coalesce_array<unsigned>(trial, size);
        coalesce_require(trial, coalesce::transpose(words, columns, size / fields, fields));
        words = columns;
    }
    const size_t loads = trial->n / size * size;
    trial->useful_bytes = loads * WORD_BYTES;
    warm_up(trial, words);
    while (coalesce_timed(trial))
        run(trial, kernel, {words, size, loads / group_words, sum});
    coalesce_output(trial, sum, 1);
}

// ---- Each line of the set names the next, in one cycle through all of them.

constexpr unsigned line_words = 32;

// With a power of two of lines, this linear congruence has the full period.
__host__ __device__ unsigned line_after(unsigned line, unsigned lines) {
    return (line * 1664525 + 1013904223) & (lines - 1);
}

__global__ void link_lines(unsigned *words, unsigned size) {
    if (const size_t i = thread_index(); i < size)
        words[i] =
            line_after(static_cast<unsigned>(i / line_words), size / line_words) * line_words;
}

template <unsigned Chains>
struct Starts {
    unsigned of[Chains];
};

// A launch starts with an empty L1, so the block first reads a set that may fit there. Then one
// thread goes on alone, and each of its loads waits for the one before it in the same chain.
template <unsigned Chains>
__global__ void chase(const unsigned *words, unsigned size, Starts<Chains> at, unsigned steps,
                      unsigned *total) {
    constexpr unsigned largest_l1_words = (256 << 10) / WORD_BYTES;
    unsigned unused = 0;
    for (unsigned i = threadIdx.x * line_words; size <= largest_l1_words && i < size;
         i += blockDim.x * line_words)
        unused |= words[i] % line_words;
    if (__syncthreads_or(static_cast<int>(unused)) || threadIdx.x > 0)
        return;
    unsigned sum = 0;
    for (unsigned step = 0; step < steps; step++)
#pragma unroll
        for (unsigned &own : at.of) {
            own = words[own];
            sum += own;
        }
    *total = sum;
}

// The chains are consecutive parts of one walk, so that any number of them loads the same lines.
template <unsigned Chains>
void time_chase(coalesce_trial *trial) {
    constexpr size_t most_loads = 1 << 17;
    constexpr unsigned threads = 1024;
    if (trial->n > most_loads)
        coalesce_skip(trial, "n dependent loads would take too long");
    const unsigned size = words_of_set(trial);
    const auto loads = static_cast<unsigned>(multiple_above(trial->n, 4));
    unsigned *const words = coalesce_array<unsigned>(trial, size);
    unsigned *const total = coalesce_array<unsigned>(trial, 1);
    link_lines<<<blocks_for(size, BLOCK_THREADS), BLOCK_THREADS>>>(words, size);
    Starts<Chains> starts = {};
    for (unsigned load = 0, line = 0; load < loads; load++) {
        if (load % (loads / Chains) == 0)
            starts.of[load / (loads / Chains)] = line * line_words;
        line = line_after(line, size / line_words);
    }
    trial->useful_bytes = size_t{loads} * WORD_BYTES;
    warm_up(trial, words);
    while (coalesce_timed(trial))
        chase<<<1, threads>>>(words, size, starts, loads / Chains, total);
    coalesce_output(trial, total, 1);
}

} // namespace

VARIANT_FUNCTION(cache_strided) {
    time_sum(trial, sum_strided);
}

VARIANT_FUNCTION(cache_coalesced) {
    time_sum(trial, sum_coalesced);
}

VARIANT_FUNCTION(cache_structs) {
    time_sum(trial, sum_structs);
}

VARIANT_FUNCTION(cache_columns) {
    time_sum(trial, sum_columns, true);
}

VARIANT_FUNCTION(cache_one_chain) {
    time_chase<1>(trial);
}

VARIANT_FUNCTION(cache_four_chains) {
    time_chase<4>(trial);
}
