// The kernels that move records through a map.
#pragma once

#include "coalesce/detail/in_order.cuh"
#include "coalesce/detail/launch.cuh"

namespace coalesce {

// What a call may assume about a map. The result is right even if the hint is not.
enum class reach {
    anywhere,
    nearby, // an index mostly stays within its own aligned window of 256 records
};

} // namespace coalesce

COALESCE_BEGIN(coalesce::detail)

// A launch bound's blocks per SM. Where they were not measured, the same cap on registers can
// spill.
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ == 900
constexpr unsigned permuting_blocks = PERMUTING_BLOCKS, grouping_blocks = GROUPING_BLOCKS;
#else
constexpr unsigned permuting_blocks = 0, grouping_blocks = 0;
#endif

enum class mapped { source, target };

struct transfer {
    size_t from, to;
};

template <mapped Side>
COALESCE_DEVICE transfer transfer_of(size_t own, size_t other) {
    return Side == mapped::source ? transfer{other, own} : transfer{own, other};
}

// Moves the items of a block, `Depth` per thread. All its loads are in flight before its first
// store. place(item) gives an item's source and target.
template <unsigned Depth, class Place, class Load, class Store>
COALESCE_DEVICE void move_items(size_t count, Place place, Load load, Store store) {
    const size_t left = count - blockIdx.x * size_t{BLOCK_THREADS * Depth};
    const auto move = [&](auto item_of, auto exists) {
        transfer places[Depth];
        decltype(load(0)) in_flight[Depth];
#pragma unroll
        for (unsigned k = 0; k < Depth; k++)
            places[k] = place(item_of(k * BLOCK_THREADS + threadIdx.x));
#pragma unroll
        for (unsigned k = 0; k < Depth; k++)
            in_flight[k] = load(places[k].from);
#pragma unroll
        for (unsigned k = 0; k < Depth; k++)
            if (exists(k * BLOCK_THREADS + threadIdx.x))
                store(places[k].to, in_flight[k]);
    };
    if (left >= BLOCK_THREADS * Depth)
        move([](unsigned item) { return item; }, [](unsigned) { return true; });
    else // spare threads of the last block load its last item again
        move([&](unsigned item) { return min(item, static_cast<unsigned>(left) - 1); },
             [&](unsigned item) { return item < left; });
}

// Neighbouring lanes take neighbouring chunks of one struct, so a request covers a few whole
// structs on the random side and contiguous bytes on the other.
template <mapped Side, unsigned Depth, class Blob, class Map>
COALESCE_DEVICE void move_block_of_rows(const Blob *in, Map map, Blob *out, size_t n) {
    using chunk = typename Blob::chunk;
    constexpr unsigned chunks = Blob::count;
    const size_t start = blockIdx.x * size_t{BLOCK_THREADS * Depth};
    const auto place = [&](unsigned item) {
        const unsigned nearby = static_cast<unsigned>(start % chunks) + item;
        const auto other = static_cast<size_t>(map(start / chunks + nearby / chunks));
        return transfer_of<Side>(start + item, other * chunks + nearby % chunks);
    };
    move_items<Depth>(
        n * chunks, place,
        [&](size_t from) { return __ldg(reinterpret_cast<const chunk *>(in) + from); },
        [&](size_t to, chunk value) { reinterpret_cast<chunk *>(out)[to] = value; });
}

template <mapped Side, unsigned Depth, class Blob, class Index>
__global__ void __launch_bounds__(BLOCK_THREADS, permuting_blocks)
    rows_kernel(const Blob *in, const Index *map, Blob *out, size_t n) {
    move_block_of_rows<Side, Depth>(
        in, [&](size_t i) { return __ldg(map + i); }, out, n);
}

// A scatter's stores wait for nothing, and a record of one chunk has no others to wait for. Either
// needs only enough bytes per thread that blocks do not end faster than an SM can start them.
template <mapped Side, class Blob, unsigned Size = sizeof(typename Blob::chunk)>
constexpr unsigned rows_depth = Side == mapped::target || Blob::count == 1
                                    ? (Size <= 4 ? 4 : 1)
                                    : at_most(at_least(GATHER_BYTES / Size, 1), GATHER_LOADS);

// out[i] = in[source(i)]
template <unsigned Depth, class Blob, class Source>
__global__ void computed_rows_kernel(const Blob *in, Source source, Blob *out, size_t n) {
    move_block_of_rows<mapped::source, Depth>(in, source, out, n);
}

template <class T, class Source>
cudaError_t gather_computed(const T *in, Source source, T *out, size_t n, cudaStream_t stream) {
    return as_blobs(in, out, [&](auto *from, auto *to) {
        using Blob = std::remove_pointer_t<decltype(to)>;
        constexpr unsigned depth = rows_depth<mapped::source, Blob>;
        return launch(computed_rows_kernel<depth, Blob, Source>,
                      {BLOCK_THREADS, BLOCK_THREADS * depth, 0, 0}, n * Blob::count, stream, from,
                      source, to, n);
    });
}

constexpr unsigned nearby_records = 256;

__host__ __device__ constexpr geometry nearby_geometry(unsigned record_bytes) {
    geometry shape = tile_geometry(record_bytes, nearby_records, 1);
    shape.shared_bytes += LINE_BYTES;
    shape.resident++; // a block lives longer than one that only copies
    return shape;
}

// A tile whose indices all stay inside it is shuffled in shared memory, so DRAM sees a plain copy.
// Any other tile moves as in rows_kernel.
template <mapped Side, class Blob, class Index>
__global__ void __launch_bounds__(BLOCK_THREADS)
    nearby_kernel(const Blob *in, const Index *map, Blob *out, size_t n) {
    constexpr geometry shape = nearby_geometry(sizeof(Blob));
    constexpr unsigned steps = shape.records / shape.threads;
    const share own = block_share(n, shape.records);
    size_t others[steps];
#pragma unroll
    for (unsigned step = 0; step < steps; step++) {
        const unsigned k = step * shape.threads + threadIdx.x;
        others[step] = k < own.count ? static_cast<size_t>(__ldg(map + own.first + k)) : own.first;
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
    if (__syncthreads_and(inside)) {
#pragma unroll
        for (unsigned step = 0; step < steps; step++)
            if (const unsigned k = step * shape.threads + threadIdx.x; k < own.count)
                target.set(transfer_of<Side>(k, others[step] - own.first).to, records[step]);
        return target.store();
    }
    for (unsigned item = threadIdx.x; item < own.count * Blob::count; item += shape.threads) {
        const size_t i = own.first + item / Blob::count;
        const transfer at = transfer_of<Side>(i, static_cast<size_t>(map[i]));
        out[at.to].chunks[item % Blob::count] = in[at.from].chunks[item % Blob::count];
    }
}

template <mapped Side, class Blob, class Index>
cudaError_t move_rows(const Blob *in, const Index *map, Blob *out, size_t n, cudaStream_t stream) {
    constexpr unsigned depth = rows_depth<Side, Blob>;
    return launch(rows_kernel<Side, depth, Blob, Index>,
                  {BLOCK_THREADS, BLOCK_THREADS * depth, 0, 0}, n * Blob::count, stream, in, map,
                  out, n);
}

// One pass. With reach::nearby, both arrays have at least n records.
template <mapped Side, class T, class Index>
cudaError_t permute(const T *in, const Index *map, T *out, size_t n, reach hint,
                    cudaStream_t stream) {
    static_assert(std::is_integral_v<Index>, "A map's indices must be integers.");
    return as_blobs(in, out, [&](auto *from, auto *to) {
        using Blob = std::remove_pointer_t<decltype(to)>;
        if constexpr (sizeof(T) <= WIDEST_NEARBY_BYTES)
            if (hint == reach::nearby)
                return launch(nearby_kernel<Side, Blob, Index>, nearby_geometry(sizeof(T)), n,
                              stream, from, map, to, n);
        return move_rows<Side>(from, map, to, n, stream);
    });
}

COALESCE_END
