// Keeps some records, in their order, in one pass.
#pragma once

#include "coalesce/detail/compaction.cuh"
#include "coalesce/detail/in_order.cuh"

COALESCE_BEGIN(coalesce::detail)

template <class T>
struct filter_shape {
    static constexpr unsigned row_bytes = BLOCK_THREADS * sizeof(T);
    static constexpr bool is_staged = sizeof(T) <= WIDEST_STAGED_FILTER;
    static constexpr unsigned steps =
        is_staged ? at_most(at_least(FILTER_TILE_BYTES / row_bytes, 1), 16) : 1;
    static constexpr geometry value = {BLOCK_THREADS, BLOCK_THREADS *steps,
                                       is_staged ? steps *row_bytes + LINE_BYTES : 0, 0};
};

// A block loads a tile in bulk, and asks keep(record, i). A warp then writes contiguous chunks of
// the records that are kept; with `KeepsRest`, also the others, backwards from the end of `out`. If
// the tile is staged and the rest is not kept, `out` may be `in`.
template <bool KeepsRest, class T, class Blob, class Keep>
__global__ void __launch_bounds__(BLOCK_THREADS)
    filter_kernel(const Blob *in, Blob *out, size_t *count, size_t n, Keep keep, progress *blocks) {
    using shape = filter_shape<T>;
    const share own = block_share(n, shape::steps * BLOCK_THREADS);
    const Blob *records = in + own.first;
    if constexpr (shape::is_staged) {
        constexpr unsigned tile_records = shape::steps * BLOCK_THREADS;
        const size_t ahead = own.first + FILTER_AHEAD_BYTES / sizeof(T);
        if (threadIdx.x == BLOCK_THREADS - 1 && ahead + tile_records <= n)
            prefetch_span(reinterpret_cast<const unsigned char *>(address_of(in + ahead) /
                                                                  VECTOR_BYTES * VECTOR_BYTES),
                          tile_records * sizeof(T));
        const tile<const Blob> staged(block_memory, records, own.count);
        staged.load_first();
        records = &staged[0];
    }
    const selection kept = select<shape::steps, KeepsRest>(
        own.count,
        [&](unsigned k) { return keep(reinterpret_cast<const T *>(records)[k], own.first + k); },
        blocks, count);
    const auto write = [&](Blob *first, const unsigned short *slots, unsigned written) {
#pragma unroll 4
        for (unsigned item = threadIdx.x; item < written * Blob::count; item += BLOCK_THREADS)
            reinterpret_cast<typename Blob::chunk *>(first)[item] =
                records[slots[item / Blob::count]].chunks[item % Blob::count];
    };
    write(out + kept.first, kept.slots, kept.count);
    if (const unsigned rest = own.count - kept.count; KeepsRest)
        write(out + n - (own.first - kept.first) - rest, kept.slots + kept.count, rest);
}

template <bool KeepsRest, class T, class Keep>
cudaError_t launch_filter(const T *in, T *out, size_t *count, size_t n, Keep keep, progress *blocks,
                          cudaStream_t stream) {
    return as_blobs(in, out, [&](auto *from, auto *to) {
        using Blob = std::remove_pointer_t<decltype(to)>;
        return launch(filter_kernel<KeepsRest, T, Blob, Keep>, filter_shape<T>::value, n, stream,
                      from, to, count, n, keep, blocks);
    });
}

template <class Keep>
struct by_record {
    Keep keep;
    template <class T>
    __device__ bool operator()(const T &record, size_t) {
        return static_cast<bool>(keep(record));
    }
};

COALESCE_END

COALESCE_BEGIN(coalesce)

// Copies the records for which keep(record) holds to `out`, which has room for n, and writes their
// number to `count`, on the device. A first call with temp = nullptr only sets `bytes`.
//
//   coalesce::copy_if(temp, bytes, rays, live_rays, live_count, n,
//                     [] __device__(const ray &r) { return r.alive; });
template <class T, class Keep>
cudaError_t copy_if(void *temp, size_t &bytes, const T *in, T *out, size_t *count, size_t n,
                    Keep keep, cudaStream_t stream = nullptr) {
    using namespace detail;
    return filter(temp, bytes, range_of(in, n), range_of(out, n), count, n,
                  filter_shape<T>::value.records, stream, [&](progress *blocks) {
                      return launch_filter<false>(in, out, count, n, by_record<Keep>{keep}, blocks,
                                                  stream);
                  });
}

COALESCE_END
