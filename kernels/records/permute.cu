#include "kernels/records/permute.h"

#include "kernels/records/catalogue.h"
#include "kernels/records/record.cuh"
#include "kernels/status.cuh"
#include "kernels/words.cuh"

namespace {

// Neighbouring lanes take neighbouring chunks of one struct, so a request covers a few whole
// structs on the random side and contiguous bytes on the other. A thread has `Depth` loads in
// flight before its first store.
template <class Chunk, unsigned Chunks, unsigned Depth, route Route>
__global__ void move_rows(const record_job job) {
    constexpr unsigned per_block = BLOCK_THREADS * Depth;
    const size_t start = blockIdx.x * size_t{per_block}, first_record = start / Chunks;
    const unsigned first_chunk = start % Chunks;
    Chunk in_flight[Depth];
    size_t targets[Depth];
#pragma unroll
    for (unsigned k = 0; k < Depth; k++) {
        const unsigned item = first_chunk + k * BLOCK_THREADS + threadIdx.x;
        const Visit at = visit<Route>(job, min(first_record + item / Chunks, job.n - 1));
        in_flight[k] =
            __ldg(reinterpret_cast<const Chunk *>(job.in) + at.from * Chunks + item % Chunks);
        targets[k] = at.to * Chunks + item % Chunks;
    }
#pragma unroll
    for (unsigned k = 0; k < Depth; k++)
        if (start + k * BLOCK_THREADS + threadIdx.x < job.n * Chunks)
            reinterpret_cast<Chunk *>(job.out)[targets[k]] = in_flight[k];
}

// Blocks start in order, so the GPU works on one column (blockIdx.y) at a time, and L2 keeps as
// much of it as fits. A warp still touches 32 sectors on the random side.
template <unsigned TileWidth, unsigned Depth, route Route>
__global__ void move_column(const record_job job) {
    const auto word = [&](size_t i) {
        if constexpr (TileWidth == 1)
            return blockIdx.y * layout_capacity(job.n) + i;
        else
            return (i / TileWidth * gridDim.y + blockIdx.y) * TileWidth + i % TileWidth;
    };
    const size_t first = blockIdx.x * size_t{BLOCK_THREADS * Depth} + threadIdx.x;
    unsigned in_flight[Depth];
    size_t targets[Depth];
#pragma unroll
    for (unsigned k = 0; k < Depth; k++) {
        // What is used once is marked for early eviction, to leave L2 to the column.
        const size_t i = min(first + k * BLOCK_THREADS, job.n - 1), other = __ldcs(job.order + i);
        const unsigned *const in = reinterpret_cast<const unsigned *>(job.in);
        in_flight[k] = Route == ROUTE_GATHER ? __ldg(in + word(other)) : __ldcs(in + word(i));
        targets[k] = word(Route == ROUTE_GATHER ? i : other);
    }
#pragma unroll
    for (unsigned k = 0; k < Depth; k++) {
        unsigned *const target = reinterpret_cast<unsigned *>(job.out) + targets[k];
        if (first + k * BLOCK_THREADS >= job.n)
            break;
        if constexpr (Route == ROUTE_GATHER)
            __stcs(target, in_flight[k]);
        else
            *target = in_flight[k];
    }
}

template <route Route>
const char *permute_structs(unsigned words, const record_job &job) {
    return with_words(words, [&](auto count) {
        constexpr unsigned size = widest_access(count.value * WORD_BYTES);
        constexpr unsigned chunks = count.value * WORD_BYTES / size;
        // A gather wants 32 bytes in flight a thread. A scatter's stores wait for nothing.
        constexpr unsigned depth = Route == ROUTE_GATHER && chunks > 1 ? 32 / size : 1;
        move_rows<Bits<size>, chunks, depth, Route>
            <<<blocks_for(job.n * chunks, BLOCK_THREADS * depth), BLOCK_THREADS>>>(job);
        return launch_problem();
    });
}

template <route Route>
const char *permute(sweep records, const record_job &job) {
    if (records.kind == SWEEP_AOS)
        return permute_structs<Route>(records.words, job);
    // Both fields of a narrow tile lie in one DRAM page, which is worth more than half the
    // footprint.
    if (records.kind == SWEEP_AOSOA && records.words == 2 && Route == ROUTE_GATHER)
        return sweep_copy(records, records, METHOD_PLAIN, Route, &job);
    constexpr unsigned depth = 4;
    const dim3 grid = {blocks_for(job.n, BLOCK_THREADS * depth), records.words};
    if (records.kind == SWEEP_SOA)
        move_column<1, depth, Route><<<grid, BLOCK_THREADS>>>(job);
    else
        move_column<WARP_LANES, depth, Route><<<grid, BLOCK_THREADS>>>(job);
    return launch_problem();
}

} // namespace

KERNEL_FACE permute_tuned(sweep records, route through, const record_job *job) {
    if (const char *const overlap = overlap_problem(records, records, *job))
        return overlap;
    return through == ROUTE_GATHER ? permute<ROUTE_GATHER>(records, *job)
                                   : permute<ROUTE_SCATTER>(records, *job);
}
