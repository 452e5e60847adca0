// The algorithms that coalesce::par runs in Thrust's place, on raw pointers to records that move as
// bytes. Each takes all its storage before it writes anything, so that it can still be left to
// Thrust.
#pragma once

#include "coalesce/copy_if.cuh"
#include "coalesce/detail/policy/scratch.cuh"
#include "coalesce/for_each.cuh"
#include "coalesce/scatter.cuh"

#include <thrust/sort.h>
#if __has_include(<cuda/__functional/address_stability.h>)
#include <cuda/functional>
#define COALESCE_PROCLAIMS_COPYABLE(Functor) ::cuda::proclaims_copyable_arguments<Functor>::value
#else
#define COALESCE_PROCLAIMS_COPYABLE(Functor) false
#endif

COALESCE_BEGIN(coalesce::detail)

// Thrust lets a functor take a reference that is not const. Only one that is proven to write
// nothing through it gets here.
template <class T>
COALESCE_DEVICE T &unconst(const T &record) {
    return const_cast<T &>(record);
}

template <class T, class Compare>
struct compare_at {
    const T *records;
    mutable Compare compare;

    __device__ bool operator()(unsigned a, unsigned b) const {
        return static_cast<bool>(compare(unconst(records[a]), unconst(records[b])));
    }
};

template <class Scratch, class T>
void reorder(Scratch &memory, T *records, void *spare, const unsigned *order, size_t n) {
    detail::throw_on_error(move_rows<mapped::source>(records, index_in<unsigned>{order},
                                                     static_cast<T *>(spare), n, memory.stream));
    memory.copy(static_cast<const T *>(spare), records, n);
}

// Wider keys stay where they are until the order is known.
template <class Key>
constexpr bool is_compared_through_an_index = sizeof(Key) > vector_bytes;

// `values` may be null. Narrow keys go through Thrust's passes beside the indices, so that it can
// still choose a radix sort.
template <class Scratch, class Key, class Value, class Compare>
void sort_by_indices(Scratch &memory, Key *keys, Value *values, size_t n, Compare compare) {
    constexpr size_t moved_key_bytes = is_compared_through_an_index<Key> ? sizeof(Key) : 0;
    unsigned *const order = memory.template take<unsigned>(n);
    void *const spare = memory.template take<char>(n * std::max(moved_key_bytes, sizeof(Value)));
    detail::throw_on_error(coalesce::tabulate(order, n, own_index{}, memory.stream));
    const auto policy = thrust::cuda::par_nosync(memory).on(memory.stream);
    if constexpr (is_compared_through_an_index<Key>) {
        thrust::stable_sort(policy, order, order + n, compare_at<Key, Compare>{keys, compare});
        reorder(memory, keys, spare, order, n);
    } else {
        thrust::stable_sort_by_key(policy, keys, keys + n, order, compare);
    }
    if (values)
        reorder(memory, values, spare, order, n);
}

template <bool Wanted, class Predicate>
struct where {
    Predicate predicate;

    template <class T>
    __device__ bool operator()(const T &record, size_t) {
        return static_cast<bool>(predicate(unconst(record))) == Wanted;
    }
};

template <class T, class Equal>
struct starts_a_run {
    const T *records;
    Equal equal;

    __device__ bool operator()(const T &record, size_t i) {
        if (i == 0)
            return true;
        const bool is_first_of_tile = i % filter_shape<T>::records == 0;
        const T &previous = is_first_of_tile ? records[i - 1] : __builtin_addressof(record)[-1];
        return !equal(unconst(previous), unconst(record));
    }
};

// Returns the count, on the device.
template <bool KeepsRest, class Scratch, class T, class Keep>
const size_t *filter_into(Scratch &memory, const T *in, T *out, size_t n, Keep keep) {
    const size_t block_count = n / filter_shape<T>::records + 1;
    progress *const blocks = memory.template take<progress>(block_count + 1);
    auto *const count = reinterpret_cast<size_t *>(blocks + block_count);
    detail::throw_on_error(cudaMemsetAsync(blocks, 0, block_count * sizeof *blocks, memory.stream));
    detail::throw_on_error(
        launch_filter<KeepsRest>(in, out, count, n, keep, blocks, memory.stream));
    return count;
}

// A block writes once all earlier ones have loaded their tiles and judged them. Until it has done
// so itself, the record before its tile can only be replaced by itself, so a predicate may read
// that too.
template <class Scratch, class T, class Keep>
size_t filter_in_place(Scratch &memory, T *records, size_t n, Keep keep) {
    if constexpr (filter_shape<T>::is_staged) {
        return memory.read(filter_into<false>(memory, records, records, n, keep));
    } else {
        T *const spare = memory.template take<T>(n);
        const size_t count = memory.read(filter_into<false>(memory, records, spare, n, keep));
        memory.copy(spare, records, count);
        return count;
    }
}

// Turns the records after `count` back into their order.
struct rest_reversed {
    const size_t *count;
    size_t n;

    __device__ size_t operator()(size_t i) const {
        return i < __ldg(count) ? i : n - 1 - (i - __ldg(count));
    }
};

template <class Scratch, class T, class Predicate>
size_t partition_records(Scratch &memory, T *records, size_t n, Predicate predicate) {
    T *const spare = memory.template take<T>(n);
    const size_t *const count =
        filter_into<true>(memory, records, spare, n, where<true, Predicate>{predicate});
    detail::throw_on_error(
        move_rows<mapped::source>(spare, rest_reversed{count, n}, records, n, memory.stream));
    return memory.read(count);
}

// Neighbouring lanes exchange neighbouring chunks, so both ends are coalesced.
template <class Blob>
struct exchange_ends {
    Blob *records;
    size_t n;

    __device__ void operator()(size_t item) const {
        const size_t i = item / Blob::count;
        const size_t k = item % Blob::count;
        const auto early = records[i].chunks[k];
        const auto late = records[n - 1 - i].chunks[k];
        records[i].chunks[k] = late;
        records[n - 1 - i].chunks[k] = early;
    }
};

template <class T>
void reverse_records(T *records, size_t n, cudaStream_t stream) {
    detail::throw_on_error(as_blobs(records, records, [&](auto *, auto *all) {
        using Blob = std::remove_pointer_t<decltype(all)>;
        return for_each_index(n / 2 * Blob::count, exchange_ends<Blob>{all, n}, stream);
    }));
}

template <class T>
struct always {
    T value;
    __device__ T operator()(size_t) const { return value; }
};

template <class Scratch, class T, class Index>
void scatter_records(Scratch &memory, const T *in, const Index *map, T *out, size_t n) {
    size_t bytes = 0;
    detail::throw_on_error(coalesce::scatter(nullptr, bytes, in, map, out, n));
    carver storage(memory.template take<char>(bytes));
    detail::throw_on_error(sector_scatter<T>(storage, n).run(in, map, out, n, memory.stream));
}

// The functor gets the record itself, as in Thrust, and only its results are staged.
template <class In, class Functor>
struct applied_in_place {
    In *in;
    Functor functor;

    __device__ auto operator()(size_t i) {
        // What the functor has stored must not overtake the results, which may go to the same
        // records.
        struct fence_at_end {
            __device__ ~fence_at_end() { fence_bulk_copies(); }
        } fence;
        return functor(in[i]);
    }
};

// Whether the functor has an operator() that takes a T by value, and so cannot tell a copy.
template <class Functor, class T, class Result>
constexpr auto has_call_by_value(int)
    -> decltype(void(static_cast<Result (Functor::*)(T) const>(&Functor::operator())), true) {
    return true;
}

template <class Functor, class T, class Result>
constexpr bool has_call_by_value(long) {
    return false;
}

template <class Functor, class T, class Result>
constexpr bool may_get_a_copy() {
#ifdef __CUDACC_EXTENDED_LAMBDA__
    // The host and the device see different types for these, and have to agree on the kernels.
    constexpr bool is_opaque = __nv_is_extended_device_lambda_closure_type(Functor) ||
                               __nv_is_extended_host_device_lambda_closure_type(Functor);
#else
    constexpr bool is_opaque = false;
#endif
    if constexpr (is_opaque)
        return false;
    else
        return COALESCE_PROCLAIMS_COPYABLE(Functor) || has_call_by_value<Functor, T, Result>(0);
}

template <class In, class Out, class Functor>
void transform_records(In *in, Out *out, size_t n, Functor functor, const transform_needs &needs,
                       cudaStream_t stream) {
    using record = std::remove_const_t<In>;
    if constexpr (fits_a_tile<In> && may_get_a_copy<Functor, record, Out>()) {
        if (needs.reads_all)
            return detail::throw_on_error(
                launch(transform_kernel<In, Out, Functor>,
                       fitted_to(transform_geometry(sizeof(In), sizeof(Out)), needs), n, stream, in,
                       out, n, functor));
    }
    using results = applied_in_place<In, Functor>;
    detail::throw_on_error(launch(tabulate_kernel<Out, results>,
                                  fitted_to(tabulate_geometry(sizeof(Out)), needs), n, stream, out,
                                  n, results{in, functor}));
}

COALESCE_END
