// Keeps some records, in their order, in one pass.
#pragma once

#include "coalesce/detail/compaction.cuh"
#include "coalesce/detail/in_order.cuh"

COALESCE_BEGIN(coalesce::detail)

template <class T>
struct filter_shape {
    static constexpr unsigned row_bytes = block_threads * sizeof(T);
    static constexpr bool is_staged = sizeof(T) <= tuning::widest_staged_filter;
    static constexpr unsigned steps =
        is_staged ? at_most(at_least(tuning::filter_tile_bytes / row_bytes, 1), 16) : 1;
    static constexpr unsigned records = steps * block_threads;
    static constexpr unsigned shared_bytes = is_staged ? steps * row_bytes + line_bytes : 0;
};

// A block loads a tile in bulk, and asks keep(record, i). A warp then writes contiguous chunks of
// the records that are kept; with `KeepsRest`, also the others, backwards from the end of `out`. If
// the tile is staged and the rest is not kept, `out` may be `in`.
template <bool KeepsRest, class T, class Blob, class Keep>
__global__ void __launch_bounds__(block_threads)
    filter_kernel(const Blob *in, Blob *out, size_t *count, size_t n, Keep keep, progress *blocks,
                  size_t records_ahead) {
    using shape = filter_shape<T>;
    const share own = block_share(n, shape::records);
    const Blob *records = in + own.first;
    if constexpr (shape::is_staged) {
        const size_t ahead = own.first + records_ahead;
        if (threadIdx.x == block_threads - 1 && ahead + shape::records <= n) {
            const auto *const later = reinterpret_cast<const unsigned char *>(in + ahead);
            prefetch_span(later - address_of(later) % vector_bytes, shape::records * sizeof(T));
        }
        const tile<const Blob> staged(block_memory, records, own.count);
        staged.load_first();
        records = &staged[0];
    }
    const selection kept = select<shape::steps, KeepsRest>(
        own.count,
        [&](unsigned k) { return keep(reinterpret_cast<const T *>(records)[k], own.first + k); },
        blocks, count);
    const auto write = [&](Blob *first, const unsigned short *slots, unsigned slot_count) {
#pragma unroll 4
        for (unsigned item = threadIdx.x; item < slot_count * Blob::count; item += block_threads)
            reinterpret_cast<typename Blob::chunk *>(first)[item] =
                records[slots[item / Blob::count]].chunks[item % Blob::count];
    };
    write(out + kept.first, kept.slots, kept.count);
    if constexpr (KeepsRest) {
        const unsigned rest = own.count - kept.count;
        const size_t earlier_rest = own.first - kept.first;
        write(out + n - earlier_rest - rest, kept.slots + kept.count, rest);
    }
}

template <bool KeepsRest, class T, class Keep>
cudaError_t launch_filter(const T *in, T *out, size_t *count, size_t n, Keep keep, progress *blocks,
                          cudaStream_t stream) {
    using shape = filter_shape<T>;
    size_t cached_bytes = 0;
    COALESCE_TRY(find_cached_bytes(&cached_bytes));
    const size_t records_ahead = cached_bytes / tuning::filter_ahead_divisor / sizeof(T);
    return as_blobs(in, out, [&](auto *from, auto *to) {
        using Blob = std::remove_pointer_t<decltype(to)>;
        return launch(filter_kernel<KeepsRest, T, Blob, Keep>,
                      {block_threads, shape::records, shape::shared_bytes}, n, stream, from, to,
                      count, n, keep, blocks, records_ahead);
    });
}

constexpr unsigned direct_filter_records = tuning::direct_filter_steps * block_threads;

// For records that are assigned one at a time.
template <class In, class Out, class Keep>
__global__ void __launch_bounds__(block_threads)
    direct_filter_kernel(In in, Out out, size_t *count, size_t n, Keep keep, progress *blocks) {
    const share own = block_share(n, direct_filter_records);
    applied_to<In, Keep> is_kept = {in, keep};
    const selection kept = select<tuning::direct_filter_steps>(
        own.count, [&](unsigned k) { return static_cast<bool>(is_kept(own.first + k)); }, blocks,
        count);
    for (unsigned k = threadIdx.x; k < kept.count; k += block_threads)
        write_record(out, kept.first + k, read_record(in, own.first + kept.slots[k]));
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
template <class In, class Out, class Keep, detail::if_arrays<In, Out> = 0>
cudaError_t copy_if(void *temp, size_t &bytes, In in, Out out, size_t *count, size_t n, Keep keep,
                    cudaStream_t stream = nullptr) {
    using namespace detail;
    auto from = simplest_array(in);
    auto to = simplest_array(out);
    constexpr bool moves_bytes =
        hold_the_same_bytes<decltype(from), decltype(to)> && alignof(record_of<In>) <= line_bytes;
    constexpr unsigned per_block =
        moves_bytes ? filter_shape<record_of<In>>::records : direct_filter_records;
    const size_t block_count = (n + per_block - 1) / per_block;
    carver storage(temp);
    progress *const blocks = storage.take<progress>(block_count);
    COALESCE_TRY(storage.settle(bytes, n, read_only(from, n), written(to, n), written(count, 1)));
    if (!temp)
        return cudaSuccess;
    if (n == 0)
        return count ? cudaMemsetAsync(count, 0, sizeof *count, stream) : cudaErrorInvalidValue;
    COALESCE_TRY(cudaMemsetAsync(blocks, 0, block_count * sizeof *blocks, stream));
    if constexpr (moves_bytes)
        return launch_filter<false>(from, to, count, n, by_record<Keep>{keep}, blocks, stream);
    else
        return launch(direct_filter_kernel<decltype(from), decltype(to), Keep>,
                      {block_threads, per_block}, n, stream, from, to, count, n, keep, blocks);
}

COALESCE_END
