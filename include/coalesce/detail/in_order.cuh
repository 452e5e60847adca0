// The kernels that go through records in order. No warp touches global memory: a block copies a
// tile into shared memory, works there with one thread per record, and copies it back.
#pragma once

#include "coalesce/tile.cuh"

COALESCE_BEGIN(coalesce::detail)

// A larger record is a long burst by itself.
template <class T>
constexpr bool fits_a_tile = sizeof(T) <= LARGEST_TILE_BYTES && alignof(T) <= LINE_BYTES;

template <class T>
constexpr bool is_const = false;
template <class T>
constexpr bool is_const<const T> = true;

// Calls body(k) for this thread's records among a block's `count`.
template <unsigned Threads, unsigned Records, class Body>
COALESCE_DEVICE void for_own_records(unsigned count, Body body) {
#pragma unroll 4
    for (unsigned step = 0; step < Records / Threads; step++)
        if (const unsigned k = step * Threads + threadIdx.x; k < count)
            body(k);
}

template <bool OnCopies, class T, class F>
COALESCE_DEVICE void visit_tile(T *records, size_t n, F &f) {
    constexpr geometry shape = struct_geometry(sizeof(T));
    const share own = block_share(n, shape.records);
    const tile<T> staged(block_memory, records + own.first, own.count);
    staged.load_first();
    for_own_records<shape.threads, shape.records>(own.count, [&](unsigned k) {
        if constexpr (OnCopies) {
            T record = staged.get(k);
            call(f, record, own.first + k, 0);
            if constexpr (!is_const<T>)
                staged.set(k, record);
        } else {
            call(f, staged[k], own.first + k, 0);
        }
    });
    if constexpr (!is_const<T>)
        staged.store();
}

template <class T, class F, bool OnCopies = tile<T>::copies_faster>
__global__ void __launch_bounds__(BLOCK_THREADS) for_each_kernel(T *records, size_t n, F f) {
    visit_tile<OnCopies>(records, n, f);
}

// For a functor that seems to write nothing. If it does, its thread stores that record itself.
template <class T, class F>
__global__ void __launch_bounds__(BLOCK_THREADS) read_each_kernel(T *records, size_t n, F f) {
    using plain = blob<sizeof(T), at_most(widest_access(alignof(T)), sizeof(unsigned))>;
    const auto visit = [&](const T &staged, size_t i) {
        const plain before = same_bytes<plain>(staged);
        alignas(T) unsigned char bytes[sizeof(T)];
        memcpy(bytes, &before, sizeof bytes);
        call(f, *reinterpret_cast<T *>(bytes), i, 0);
        const plain after = same_bytes<plain>(bytes);
#pragma unroll
        for (unsigned k = 0; k < plain::count; k++)
            if (after.chunks[k] != before.chunks[k])
                reinterpret_cast<plain *>(records)[i].chunks[k] = after.chunks[k];
    };
    visit_tile<tile<T>::copies_faster>(static_cast<const T *>(records), n, visit);
}

template <class In, class Out>
struct transform_shape {
    static constexpr geometry wider = struct_geometry(at_least(sizeof(In), sizeof(Out)));
    static constexpr unsigned in_bytes = (wider.records * sizeof(In) / LINE_BYTES + 2) * LINE_BYTES;
    static constexpr geometry value = {
        wider.threads, wider.records, in_bytes + wider.records *unsigned{sizeof(Out)} + LINE_BYTES,
        resident_blocks(wider.records *(sizeof(In) + sizeof(Out)) / 2, 1)};
};

template <class In, class Out, class F>
__global__ void __launch_bounds__(BLOCK_THREADS)
    transform_kernel(const In *in, Out *out, size_t n, F f) {
    using shapes = transform_shape<In, Out>;
    constexpr geometry shape = shapes::value;
    const share own = block_share(n, shape.records);
    const tile<const In> source(block_memory, in + own.first, own.count);
    const tile<Out> target(block_memory + shapes::in_bytes, out + own.first, own.count);
    source.load_first();
    for_own_records<shape.threads, shape.records>(own.count, [&](unsigned k) {
        if constexpr (tile<const In>::copies_faster) {
            const In record = source.get(k);
            target.set(k, f(record));
        } else {
            target.set(k, f(source[k]));
        }
    });
    target.store();
}

template <class T, class F>
__global__ void __launch_bounds__(BLOCK_THREADS) tabulate_kernel(T *out, size_t n, F f) {
    constexpr geometry shape = struct_geometry(sizeof(T));
    const share own = block_share(n, shape.records);
    const tile<T> target(block_memory, out + own.first, own.count);
    for_own_records<shape.threads, shape.records>(
        own.count, [&](unsigned k) { target.set(k, f(own.first + k)); });
    target.store();
}

// `Steps` indices per thread, straight in global memory: a warp touches up to 32 sectors at a time.
template <unsigned Steps, class F>
__global__ void index_kernel(size_t n, F f) {
    const unsigned records = Steps > 1 ? Steps * BLOCK_THREADS : blockDim.x;
    const size_t start = blockIdx.x * size_t{records}, first = start + threadIdx.x;
    if constexpr (Steps > 1)
        if (n - start >= records) { // with no guards, the steps' loads overlap
#pragma unroll
            for (unsigned step = 0; step < Steps; step++)
                f(first + step * BLOCK_THREADS);
            return;
        }
#pragma unroll 1
    for (unsigned step = 0; step < Steps; step++)
        if (first + step * BLOCK_THREADS < n)
            f(first + step * BLOCK_THREADS);
}

COALESCE_END
