// The kernels that move records through a map.
#pragma once

#include "coalesce/detail/in_order.cuh"

namespace coalesce {

// What a call may assume about a map. The result is right even if the hint is not.
enum class reach {
    anywhere,
    nearby, // An index mostly stays within its own aligned window of 256 records.
};

} // namespace coalesce

COALESCE_BEGIN(coalesce::detail)

// The side of a move that goes through the map: a gather's source, or a scatter's target.
enum class mapped { source, target };

struct transfer {
    size_t from;
    size_t to;
    bool is_wanted = true;
};

template <mapped Side>
COALESCE_DEVICE transfer transfer_of(size_t own, size_t other) {
    return Side == mapped::source ? transfer{other, own} : transfer{own, other};
}

// Moves the items of a block, `Depth` per thread. All its loads are in flight before its first
// store. route(item) gives an item's transfer.
template <unsigned Depth, class Route, class Load, class Store>
COALESCE_DEVICE void move_items(size_t count, Route route, Load load, Store store) {
    const size_t left = count - blockIdx.x * size_t{block_threads * Depth};
    const auto move = [&](auto item_of, auto exists) {
        transfer transfers[Depth];
        decltype(load(0)) in_flight[Depth];
#pragma unroll
        for (unsigned k = 0; k < Depth; k++)
            transfers[k] = route(item_of(k * block_threads + threadIdx.x));
#pragma unroll
        for (unsigned k = 0; k < Depth; k++)
            in_flight[k] = load(transfers[k].from);
#pragma unroll
        for (unsigned k = 0; k < Depth; k++)
            if (exists(k * block_threads + threadIdx.x) && transfers[k].is_wanted)
                store(transfers[k].to, in_flight[k]);
        __syncwarp(); // Without this, ptxas puts the last load after an early exit.
    };
    if (left >= block_threads * Depth) {
        move([](unsigned item) { return item; }, [](unsigned) { return true; });
        return;
    }
    // The spare threads of the last block load its last item again.
    move([&](unsigned item) { return min(item, static_cast<unsigned>(left) - 1); },
         [&](unsigned item) { return item < left; });
}

// An entry of a map that may have none for some records.
struct optional_index {
    size_t value;
    bool is_set = true;
};

// Neighbouring lanes take neighbouring chunks of one struct, so a request covers a few whole
// structs on the random side and contiguous bytes on the other.
template <mapped Side, unsigned Depth, class Blob, class Map>
COALESCE_DEVICE void move_block_of_rows(const Blob *in, Map map, Blob *out, size_t n) {
    using chunk = typename Blob::chunk;
    constexpr unsigned chunks = Blob::count;
    const size_t first_chunk = blockIdx.x * size_t{block_threads * Depth};
    const auto route = [&](unsigned item) {
        // Counted from the block's first record, a chunk's number needs only 32 bits.
        const unsigned nearby = static_cast<unsigned>(first_chunk % chunks) + item;
        const optional_index other = {map(first_chunk / chunks + nearby / chunks)};
        transfer move =
            transfer_of<Side>(first_chunk + item, other.value * chunks + nearby % chunks);
        move.is_wanted = other.is_set;
        return move;
    };
    move_items<Depth>(
        n * chunks, route,
        [&](size_t from) { return __ldg(reinterpret_cast<const chunk *>(in) + from); },
        [&](size_t to, chunk value) { reinterpret_cast<chunk *>(out)[to] = value; });
}

// A scatter's stores wait for nothing, and a record of one chunk has no others to wait for. Either
// needs only enough bytes per thread that blocks do not end faster than an SM can start them.
template <mapped Side, class Blob, unsigned Size = sizeof(typename Blob::chunk)>
constexpr unsigned rows_depth = Side == mapped::target || Blob::count == 1
                                    ? (Size <= word_bytes ? 4 : 1)
                                    : at_most(at_least(tuning::gather_bytes / Size, 1),
                                              tuning::gather_loads);

template <mapped Side, class Blob, class Map>
__global__ void __launch_bounds__(block_threads, COALESCE_BLOCKS_PER_SM(tuning::permuting_blocks))
    rows_kernel(const Blob *in, Map map, Blob *out, size_t n) {
    move_block_of_rows<Side, rows_depth<Side, Blob>>(in, map, out, n);
}

// One side of record i is record map(i).
template <mapped Side, class T, class Map>
cudaError_t move_rows(const T *in, Map map, T *out, size_t n, cudaStream_t stream) {
    return as_blobs(in, out, [&](auto *from, auto *to) {
        using Blob = std::remove_pointer_t<decltype(to)>;
        const geometry shape = {block_threads, block_threads * rows_depth<Side, Blob>};
        return launch(rows_kernel<Side, Blob, Map>, shape, n * Blob::count, stream, from, map, to,
                      n);
    });
}

// out[i] = in[source(i)], for any two arrays.
template <class In, class Source, class Out>
cudaError_t gather_records(In in, Source source, Out out, size_t n, cudaStream_t stream) {
    if constexpr (hold_the_same_bytes<In, Out>)
        return move_rows<mapped::source>(in, source, out, n, stream);
    else
        return copy_records(in, source, out, same_index{}, n, stream);
}

constexpr unsigned nearby_records = 256;

COALESCE_HOST_DEVICE constexpr geometry nearby_geometry(unsigned record_bytes) {
    geometry shape = tile_geometry(record_bytes, nearby_records, 1);
    shape.shared_bytes += line_bytes;
    shape.resident.extra_blocks = 1; // A block lives longer than one that only copies.
    return shape;
}

// Whether this thread is the first of its block to name each of its targets. It is a barrier.
template <unsigned Records, unsigned Threads>
COALESCE_DEVICE bool names_each_once(const size_t (&targets)[Records / Threads], share own) {
    __shared__ unsigned is_named[Records / warp_lanes];
    for (unsigned word = threadIdx.x; word < Records / warp_lanes; word += Threads)
        is_named[word] = 0;
    __syncthreads();
    bool is_first = true;
#pragma unroll
    for (unsigned step = 0; step < Records / Threads; step++) {
        const size_t target = targets[step] - own.first;
        const unsigned bit = 1U << target % warp_lanes;
        if (step * Threads + threadIdx.x < own.count && target < own.count)
            is_first &= (atomicOr(&is_named[target / warp_lanes], bit) & bit) == 0;
    }
    return is_first;
}

// A tile whose indices all stay inside it is shuffled in shared memory, so DRAM sees a plain copy.
// Any other tile moves as in rows_kernel.
template <mapped Side, class Blob, class Index>
__global__ void __launch_bounds__(block_threads)
    nearby_kernel(const Blob *in, const Index *map, Blob *out, size_t n) {
    constexpr geometry shape = nearby_geometry(sizeof(Blob));
    constexpr unsigned steps = shape.records / shape.threads;
    const share own = block_share(n, shape.records);
    size_t others[steps];
#pragma unroll
    for (unsigned step = 0; step < steps; step++) {
        const unsigned k = step * shape.threads + threadIdx.x;
        others[step] = k < own.count ? load_index(map + own.first + k) : own.first;
    }
    const tile<const Blob> source(block_memory, in + own.first, own.count);
    const tile<Blob> target(block_memory, out + own.first, own.count);
    source.load_first();

    bool inside = true;
    Blob records[steps];
#pragma unroll
    for (unsigned step = 0; step < steps; step++) {
        const unsigned k = step * shape.threads + threadIdx.x;
        inside = inside && others[step] - own.first < own.count;
        if (inside && k < own.count)
            records[step] = source.get(transfer_of<Side>(k, others[step] - own.first).from);
    }
    // A scatter with a repeat leaves a record of the tile unset, which must keep its value.
    if constexpr (Side == mapped::target)
        inside = inside & names_each_once<shape.records, shape.threads>(others, own);
    if (__syncthreads_and(inside)) {
#pragma unroll
        for (unsigned step = 0; step < steps; step++)
            if (const unsigned k = step * shape.threads + threadIdx.x; k < own.count)
                target.set(transfer_of<Side>(k, others[step] - own.first).to, records[step]);
        return target.store();
    }
    for (unsigned item = threadIdx.x; item < own.count * Blob::count; item += shape.threads) {
        const size_t i = own.first + item / Blob::count;
        const transfer move = transfer_of<Side>(i, load_index(map + i));
        out[move.to].chunks[item % Blob::count] = in[move.from].chunks[item % Blob::count];
    }
}

// This takes one pass. With reach::nearby, both arrays have at least n records.
template <mapped Side, class T, class Index>
cudaError_t permute(const T *in, const Index *map, T *out, size_t n, reach hint,
                    cudaStream_t stream) {
    if constexpr (sizeof(T) <= tuning::widest_nearby_bytes) {
        if (hint == reach::nearby)
            return as_blobs(in, out, [&](auto *from, auto *to) {
                using Blob = std::remove_pointer_t<decltype(to)>;
                return launch(nearby_kernel<Side, Blob, Index>, nearby_geometry(sizeof(T)), n,
                              stream, from, map, to, n);
            });
    }
    return move_rows<Side>(in, index_in<Index>{map}, out, n, stream);
}

COALESCE_END
