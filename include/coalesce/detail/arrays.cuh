// The arrays that a call takes: raw pointers, and a coalesce::ptr in any layout.
//
// A call first asks for the simplest form of each, which in the layout aos is a raw pointer. For a
// ptr in another layout, pointer/calls.cuh overloads the functions below.
#pragma once

#include "coalesce/detail/arguments.cuh"
#include "coalesce/traits.cuh"

#include <iterator>
#include <new>

COALESCE_BEGIN(coalesce::detail)

template <class Array, class = void>
constexpr bool has_layout = false;
template <class Array>
constexpr bool has_layout<Array, std::void_t<decltype(Array::coalesce_is_plain)>> = true;

template <class... Arrays>
using if_arrays = only_if<((std::is_pointer_v<Arrays> || has_layout<Arrays>)&&...)>;

template <class Array>
using record_of = typename std::iterator_traits<std::remove_const_t<Array>>::value_type;

// Whether this is a raw pointer to records that the fast kernels may move.
template <class Array>
constexpr bool holds_bytes = std::is_pointer_v<Array> &&moves_as_bytes<record_of<Array>>;

template <class In, class Out>
constexpr bool hold_the_same_bytes =
    holds_bytes<In> &&holds_bytes<Out> &&std::is_same_v<record_of<In>, record_of<Out>>;

template <class T>
T *simplest_array(T *records) {
    return records;
}

template <class T>
COALESCE_DEVICE const T &read_record(const T *records, size_t i) {
    return records[i];
}

// A record with a const member cannot be assigned, and is constructed in its place.
template <class T, class Value>
COALESCE_DEVICE void write_record(T *records, size_t i, Value &&value) {
    if constexpr (std::is_assignable_v<T &, Value>)
        records[i] = static_cast<Value &&>(value);
    else
        new (records + i) T(static_cast<Value &&>(value));
}

template <class T, class Visitor>
COALESCE_DEVICE void visit_record(T *records, size_t i, Visitor visit) {
    visit(records[i]);
}

// Calls functor(record) if that compiles, so that a defaulted parameter keeps its default.
// Otherwise it calls functor(record, i).
template <class Functor, class Record>
COALESCE_DEVICE auto call(Functor &functor, Record &record, size_t, int)
    -> decltype(void(functor(record))) {
    functor(record);
}

template <class Functor, class Record>
COALESCE_DEVICE void call(Functor &functor, Record &record, size_t i, long) {
    functor(record, i);
}

// ---- Functions of an index, for kernels with one thread per record.

struct same_index {
    __device__ size_t operator()(size_t i) const { return i; }
};

template <class Index>
struct index_in {
    const Index *map;
    __device__ size_t operator()(size_t i) const { return load_index(map + i); }
};

// functor(in[i])
template <class In, class Functor>
struct applied_to {
    In in;
    Functor functor;

    __device__ auto operator()(size_t i) {
        const auto &record = read_record(in, i);
        return functor(record);
    }
};

// out[i] = value(i)
template <class Out, class Value>
struct write_values {
    Out out;
    Value value;
    __device__ void operator()(size_t i) { write_record(out, i, value(i)); }
};

// out[target(i)] = in[source(i)]
template <class In, class Source, class Out, class Target>
struct copy_record {
    In in;
    Source source;
    Out out;
    Target target;
    __device__ void operator()(size_t i) {
        write_record(out, target(i), read_record(in, source(i)));
    }
};

// This is how records move that the fast kernels cannot take: one at a time, by assignment.
template <class In, class Source, class Out, class Target>
cudaError_t copy_records(In in, Source source, Out out, Target target, size_t n,
                         cudaStream_t stream) {
    return for_each_index(n, copy_record<In, Source, Out, Target>{in, source, out, target}, stream);
}

COALESCE_END
