// The kernels that go through records in order. A block copies a tile into shared memory, works
// there with one thread per record, and copies it back.
#pragma once

#include "coalesce/detail/arrays.cuh"
#include "coalesce/detail/changes.cuh"
#include "coalesce/tile.cuh"

COALESCE_BEGIN(coalesce::detail)

// A larger record is a long burst by itself.
template <class T>
constexpr bool
    fits_a_tile = moves_as_bytes<std::remove_const_t<T>> &&std::is_trivially_destructible_v<T> &&
                  sizeof(T) <= largest_tile_bytes && alignof(T) <= line_bytes;

// A narrow record's direct accesses are nearly coalesced, and a thread of a tile has several in
// turn.
constexpr bool is_too_little_to_stage(size_t bytes, size_t n) {
    return bytes <= vector_bytes && n < tuning::narrow_staged_from / bytes;
}

// The second launch bound of a kernel whose functor may hold such records.
template <class... Records>
constexpr unsigned fewest_blocks_for = ((sizeof(Records) > tuning::widest_unbounded_record) || ...);

// Calls body(k) for this thread's records among a block's `count`. The first `Threads` take part.
template <unsigned Threads, unsigned Records, class Body>
COALESCE_DEVICE void for_own_records(unsigned count, Body body) {
#pragma unroll 4
    for (unsigned step = 0; step < Records / Threads; step++)
        if (const unsigned k = step * Threads + threadIdx.x; k < count)
            body(k);
}

// With `OnCopies` the functor gets each record in registers, and otherwise where it lies in the
// tile.
template <bool OnCopies, class T, class Functor>
COALESCE_DEVICE void visit_tile(const tile<T> &staged, share own, Functor &functor) {
    constexpr geometry shape = struct_geometry(sizeof(T));
    for_own_records<shape.threads, shape.records>(own.count, [&](unsigned k) {
        if constexpr (OnCopies) {
            T record = staged.get(k);
            call(functor, record, own.first + k, 0);
            if constexpr (!std::is_const_v<T>)
                staged.set(k, record);
        } else {
            call(functor, staged[k], own.first + k, 0);
        }
    });
}

// Writes whole records back, unless they are const.
template <class T, class Functor, bool OnCopies = tile<T>::copies_faster>
__global__ void __launch_bounds__(block_threads, fewest_blocks_for<T>)
    whole_records_kernel(T *records, size_t n, Functor functor) {
    const share own = block_share(n, struct_geometry(sizeof(T)).records);
    const tile<T> staged(block_memory, records + own.first, own.count);
    staged.load_first();
    visit_tile<OnCopies>(staged, own, functor);
    if constexpr (!std::is_const_v<T>)
        staged.store();
}

// A block has a second tile for what it loaded. Where it gets more threads, each has one record or
// none.
COALESCE_HOST_DEVICE constexpr geometry changes_geometry(unsigned record_bytes) {
    geometry shape = struct_geometry(record_bytes);
    shape.threads = at_least(shape.threads, tuning::comparing_threads);
    shape.shared_bytes *= 2;
    return shape;
}

// The functor changes a `Changed` in each record. nvcc and the host's compiler can disagree on its
// grain, so that is no part of the kernel's name.
template <class T, class Functor, class Changed, bool OnCopies = tile<T>::copies_faster>
__global__ void __launch_bounds__(block_threads, fewest_blocks_for<T>)
    changes_kernel(T *records, size_t n, Functor functor) {
    constexpr geometry shape = struct_geometry(sizeof(T));
    const share own = block_share(n, shape.records);
    const tile<T> staged(block_memory, records + own.first, own.count);
    const unsigned offset_in_line = address_of(records + own.first) % line_bytes;
    const changed_tile<member_grain<Changed>> changes = {
        staged.outward(), block_memory + shape.shared_bytes + offset_in_line};
    staged.load_first();
    changes.remember();
    visit_tile<OnCopies>(staged, own, functor);
    changes.store();
}

// For a functor that writes nothing, but takes a reference that is not const.
template <class T, class Functor>
struct on_writable_copy {
    Functor functor;

    __device__ void operator()(const T &record, size_t i) {
        alignas(T) unsigned char bytes[sizeof(T)];
        // A memcpy from shared memory would load single bytes.
        const blob_like<T> chunks =
            *reinterpret_cast<const blob_like<T> *>(__builtin_addressof(record));
        memcpy(bytes, &chunks, sizeof bytes);
        call(functor, *reinterpret_cast<T *>(bytes), i, 0);
    }
};

// Whether assigning a Result to an Out only copies bytes. One of another type may be assigned by an
// operator that keeps a part of the record, so it needs the record itself.
template <class Out, class Result>
constexpr bool is_stored_as_bytes =
    std::is_scalar_v<Out> || std::is_same_v<std::decay_t<Result>, Out>;

// Sets the block's record k to value(k).
template <unsigned Threads, unsigned Records, class Out, class Value>
COALESCE_DEVICE void fill_tile(unsigned char *memory, Out *out, share own, Value value) {
    if constexpr (is_stored_as_bytes<Out, decltype(value(0))>) {
        const tile<Out> target(memory, out + own.first, own.count);
        for_own_records<Threads, Records>(own.count, [&](unsigned k) { target.set(k, value(k)); });
        target.store();
    } else {
        for_own_records<Threads, Records>(
            own.count, [&](unsigned k) { write_record(out, own.first + k, value(k)); });
    }
}

template <class T, class Functor>
__global__ void __launch_bounds__(block_threads, fewest_blocks_for<T>)
    tabulate_kernel(T *out, size_t n, Functor functor) {
    constexpr geometry shape = struct_geometry(sizeof(T));
    const share own = block_share(n, shape.records);
    fill_tile<shape.threads, shape.records>(block_memory, out, own,
                                            [&](unsigned k) { return functor(own.first + k); });
}

constexpr geometry tabulate_geometry(unsigned record_bytes) {
    geometry shape = struct_geometry(record_bytes);
    shape.resident.fewest_blocks = tuning::tabulate_warps / at_least(shape.threads / warp_lanes, 1);
    return shape;
}

// The input's tile comes first in shared memory.
COALESCE_HOST_DEVICE constexpr geometry transform_geometry(unsigned in_bytes, unsigned out_bytes) {
    const unsigned wider_bytes = at_least(in_bytes, out_bytes);
    geometry shape = struct_geometry(wider_bytes);
    shape.shared_bytes =
        staging_bytes(shape.records * in_bytes) + staging_bytes(shape.records * out_bytes);
    shape.resident.block_bytes = shape.records * (in_bytes + out_bytes) / 2;
    const bool is_under_a_word = wider_bytes < word_bytes;
    if (is_under_a_word)
        shape.threads = tuning::subword_threads;
    if (is_under_a_word || out_bytes > tuning::widest_quick_record)
        shape.resident = {};
    return shape;
}

// In may be const. The functor gets a copy of each record.
template <class In, class Out, class Functor>
__global__ void __launch_bounds__(block_threads, fewest_blocks_for<In, Out>)
    transform_kernel(In *in, Out *out, size_t n, Functor functor) {
    constexpr geometry shape = transform_geometry(sizeof(In), sizeof(Out));
    const share own = block_share(n, shape.records);
    const tile<In> source(block_memory, in + own.first, own.count);
    source.load_first();
    unsigned char *const target_memory = block_memory + staging_bytes(shape.records * sizeof(In));
    fill_tile<shape.threads, shape.records>(target_memory, out, own, [&](unsigned k) {
        if constexpr (tile<In>::copies_faster) {
            In record = source.get(k);
            return functor(record);
        } else {
            return functor(source[k]);
        }
    });
}

COALESCE_END
