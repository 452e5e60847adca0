#include "kernels/records/permute.h"

#include "kernels/records/catalogue.h"
#include "kernels/records/record.cuh"
#include "kernels/status.cuh"
#include "kernels/words.cuh"

namespace {

// Moves the items of a block, `Depth` a thread. All its loads are in flight before its first store.
// place(item) gives an item's source and target.
template <unsigned Depth, class Place, class Load, class Store>
DEVICE void move_items(size_t count, Place place, Load load, Store store) {
    const size_t left = count - blockIdx.x * size_t{BLOCK_THREADS * Depth};
    if (left < BLOCK_THREADS * Depth) {
        for (unsigned item = threadIdx.x; item < left; item += BLOCK_THREADS)
            store(place(item).to, load(place(item).from));
        return;
    }
    Visit places[Depth];
    decltype(load(0)) in_flight[Depth];
#pragma unroll
    for (unsigned k = 0; k < Depth; k++)
        places[k] = place(k * BLOCK_THREADS + threadIdx.x);
#pragma unroll
    for (unsigned k = 0; k < Depth; k++)
        in_flight[k] = load(places[k].from);
#pragma unroll
    for (unsigned k = 0; k < Depth; k++)
        store(places[k].to, in_flight[k]);
}

// Neighbouring lanes take neighbouring chunks of one struct, so a request covers a few whole
// structs on the random side and contiguous bytes on the other.
template <class Chunk, unsigned Chunks, unsigned Depth, route Route>
__global__ void move_rows(const record_job job) {
    const size_t start = blockIdx.x * size_t{BLOCK_THREADS * Depth};
    const auto place = [&](unsigned item) {
        const unsigned nearby = static_cast<unsigned>(start % Chunks) + item;
        const size_t other =
            size_t{__ldg(job.order + start / Chunks + nearby / Chunks)} * Chunks + nearby % Chunks;
        return Route == ROUTE_GATHER ? Visit{other, start + item} : Visit{start + item, other};
    };
    move_items<Depth>(
        job.n * Chunks, place,
        [&](size_t from) { return __ldg(reinterpret_cast<const Chunk *>(job.in) + from); },
        [&](size_t to, Chunk chunk) { reinterpret_cast<Chunk *>(job.out)[to] = chunk; });
}

// Blocks start in order, so the GPU works on one column (blockIdx.y) at a time, and L2 keeps as
// much of it as fits: what is used only once is marked for early eviction. A warp still touches 32
// sectors on the random side.
template <unsigned TileWidth, unsigned Depth, route Route>
__global__ void move_column(const record_job job) {
    const auto word = [&](size_t i) {
        if constexpr (TileWidth == 1)
            return blockIdx.y * layout_capacity(job.n) + i;
        else
            return (i / TileWidth * gridDim.y + blockIdx.y) * TileWidth + i % TileWidth;
    };
    const auto place = [&](unsigned item) {
        const size_t i = blockIdx.x * size_t{BLOCK_THREADS * Depth} + item;
        const size_t own = word(i), other = word(__ldcs(job.order + i));
        return Route == ROUTE_GATHER ? Visit{other, own} : Visit{own, other};
    };
    const unsigned *const in = reinterpret_cast<const unsigned *>(job.in);
    unsigned *const out = reinterpret_cast<unsigned *>(job.out);
    move_items<Depth>(
        job.n, place,
        [&](size_t from) { return Route == ROUTE_GATHER ? __ldg(in + from) : __ldcs(in + from); },
        [&](size_t to, unsigned value) {
            if constexpr (Route == ROUTE_GATHER)
                __stcs(out + to, value);
            else
                out[to] = value;
        });
}

template <route Route>
const char *permute_structs(unsigned words, const record_job &job) {
    return with_words(words, [&](auto count) {
        constexpr unsigned size = widest_access(count.value * WORD_BYTES);
        constexpr unsigned chunks = count.value * WORD_BYTES / size;
        // A gather wants 24 to 32 bytes in flight a thread. A scatter's stores wait for nothing.
        constexpr unsigned depth = Route == ROUTE_SCATTER || chunks == 1 ? 1
                                   : size == 4                           ? 6
                                                                         : 32 / size;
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
