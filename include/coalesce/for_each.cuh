// Calls that go through whole records in order, at the speed of a copy.
#pragma once

#include "coalesce/detail/transform_plan.cuh"

namespace coalesce {

// How a call reaches its records.
enum class method {
    // The call chooses by n, the record's size and what the compiler says that the functor uses.
    // It stores only what the functor changes.
    automatic,
    // Whole records go through shared memory and back, at the speed of a copy. So no other thread
    // or stream may write to any part of them meanwhile.
    staged,
    // One thread works on each record in global memory, as in Thrust.
    direct,
};

} // namespace coalesce

COALESCE_BEGIN(coalesce::detail)

template <class Array, class Functor>
struct visit_in_place {
    Array records;
    Functor functor;

    __device__ void operator()(size_t i) {
        visit_record(records, i, [&](auto &record) { call(functor, record, i, 0); });
    }
};

// Staging moves every byte. Direct access costs the lines that it touches, and its stores.
constexpr bool is_worth_staging(unsigned bytes, footprint use) {
    const bool uses_all = use.used_parts == footprint::parts;
    if (use.written_words == 0)
        return uses_all;
    const unsigned used_words = bytes * use.used_parts / footprint::parts / word_bytes;
    const unsigned stored_words = use.written_words < footprint::most_words
                                      ? use.written_words
                                      : at_least(used_words, footprint::most_words);
    const unsigned touched_bytes = uses_all ? bytes : at_most(bytes, line_bytes);
    const unsigned direct_cost = touched_bytes * 7 / 5 + tuning::direct_store_bytes * stored_words;
    return !use.depends_on_values && 2 * bytes < direct_cost;
}

template <class T, class Functor>
cudaError_t visit_directly(T *records, size_t n, Functor functor, cudaStream_t stream) {
    return for_each_record<sizeof(T)>(n, visit_in_place<T *, Functor>{records, functor}, stream);
}

template <class T, class Functor>
cudaError_t visit_whole(T *records, size_t n, Functor functor, cudaStream_t stream) {
    return launch(whole_records_kernel<T, Functor>, struct_geometry(sizeof(T)), n, stream, records,
                  n, functor);
}

template <class T, class Functor>
cudaError_t visit_as_is_fastest(T *records, size_t n, Functor functor, cudaStream_t stream) {
    // Lanes that each have one aligned vector are coalesced as they are.
    constexpr bool is_one_vector = sizeof(T) == vector_bytes && alignof(T) == vector_bytes;
    if (is_one_vector || is_too_little_to_stage(sizeof(T), n))
        return visit_directly(records, n, functor, stream);
    footprint use = {};
    COALESCE_TRY((find_footprint<T, Functor>(&use)));
    if (!is_worth_staging(sizeof(T), use))
        return visit_directly(records, n, functor, stream);
    if constexpr (std::is_const_v<T>) {
        // Only a mutable member can be written here, and a tile of const records is not stored.
        return use.written_words == 0 ? visit_whole(records, n, functor, stream)
                                      : visit_directly(records, n, functor, stream);
    } else {
        if (use.written_words == 0)
            return visit_whole<const T>(records, n, on_writable_copy<T, Functor>{functor}, stream);
        return launch(changes_kernel<T, Functor, T>, changes_geometry(sizeof(T)), n, stream,
                      records, n, functor);
    }
}

template <class In, class Out, class Functor>
cudaError_t transform_directly(In in, Out out, size_t n, Functor functor, cudaStream_t stream) {
    constexpr unsigned wider_bytes = at_least(sizeof(record_of<In>), sizeof(record_of<Out>));
    using results = applied_to<In, Functor>;
    return for_each_record<wider_bytes>(n, write_values<Out, results>{out, {in, functor}}, stream);
}

template <class In, class Out, class Functor>
cudaError_t transform_structs(const In *in, Out *out, size_t n, Functor functor, method how,
                              cudaStream_t stream) {
    transform_needs needs;
    if (how == method::automatic) {
        if (is_too_little_to_stage(at_least(sizeof(In), sizeof(Out)), n))
            return transform_directly(in, out, n, functor, stream);
        COALESCE_TRY((find_transform_needs<const In, Out, Functor>(&needs)));
        // Vector stores are slow enough to be worth staging only if nothing else takes the time.
        const bool stores_vectors = alignof(Out) >= vector_bytes;
        if (needs.assigns || (needs.loops && stores_vectors))
            return transform_directly(in, out, n, functor, stream);
        how = needs.reads_all ? method::staged : method::direct;
    }
    if constexpr (fits_a_tile<In>) {
        if (how == method::staged)
            return launch(transform_kernel<const In, Out, Functor>,
                          fitted_to(transform_geometry(sizeof(In), sizeof(Out)), needs), n, stream,
                          in, out, n, functor);
    }
    if constexpr (sizeof(Out) > vector_bytes) {
        using results = applied_to<const In *, Functor>;
        return launch(tabulate_kernel<Out, results>,
                      fitted_to(tabulate_geometry(sizeof(Out)), needs), n, stream, out, n,
                      results{in, functor});
    } else {
        return transform_directly(in, out, n, functor, stream);
    }
}

COALESCE_END

COALESCE_BEGIN(coalesce)

// Calls functor(record), or if only that compiles functor(record, i), on each record. The records
// may be const. Unless `how` is direct, the functor may get a copy, whose changes are then stored.
//
//   coalesce::for_each(particles, n, [=] __device__(particle &p) { p.x += p.vx * dt; });
template <class Array, class Functor, detail::if_arrays<Array> = 0>
cudaError_t for_each(Array records, size_t n, Functor functor, method how,
                     cudaStream_t stream = nullptr) {
    using namespace detail;
    using record = record_of<Array>;
    auto all = simplest_array(records);
    if (n == 0)
        return cudaSuccess;
    COALESCE_TRY(check_ranges({written(all, n)}));
    if constexpr (std::is_pointer_v<decltype(all)>) {
        if constexpr (fits_a_tile<record>) {
            if (how == method::staged)
                return visit_whole(all, n, functor, stream);
            if constexpr (can_be_probed<record>) {
                if (how == method::automatic)
                    return visit_as_is_fastest(all, n, functor, stream);
            }
        }
        return visit_directly(all, n, functor, stream);
    } else {
        return for_each_index(n, visit_in_place<decltype(all), Functor>{all, functor}, stream);
    }
}

template <class Array, class Functor, detail::if_arrays<Array> = 0>
cudaError_t for_each(Array records, size_t n, Functor functor, cudaStream_t stream = nullptr) {
    return coalesce::for_each(records, n, functor, method::automatic, stream);
}

// out[i] = functor(i)
//
//   coalesce::tabulate(points, n, [=] __device__(size_t i) { return float3{x[i], y[i], z[i]}; });
template <class Out, class Functor, detail::if_arrays<Out> = 0>
cudaError_t tabulate(Out out, size_t n, Functor functor, cudaStream_t stream = nullptr) {
    using namespace detail;
    using record = record_of<Out>;
    auto to = simplest_array(out);
    if (n == 0)
        return cudaSuccess;
    COALESCE_TRY(check_ranges({written(to, n)}));
    if constexpr (std::is_pointer_v<decltype(to)> && fits_a_tile<record>) {
        if (!is_too_little_to_stage(sizeof(record), n))
            return launch(tabulate_kernel<record, Functor>, tabulate_geometry(sizeof(record)), n,
                          stream, to, n, functor);
    }
    return for_each_record<sizeof(record)>(n, write_values<decltype(to), Functor>{to, functor},
                                           stream);
}

// out[i] = functor(in[i]). To work in place, use for_each. `how` is about the input.
//
//   coalesce::transform(particles, energies, n,
//                       [] __device__(const particle &p) { return p.energy(); });
template <class In, class Out, class Functor, detail::if_arrays<In, Out> = 0>
cudaError_t transform(In in, Out out, size_t n, Functor functor, method how,
                      cudaStream_t stream = nullptr) {
    using namespace detail;
    auto from = simplest_array(in);
    auto to = simplest_array(out);
    if (n == 0)
        return cudaSuccess;
    COALESCE_TRY(check_ranges({read_only(from, n), written(to, n)}));
    if constexpr (std::is_pointer_v<decltype(from)> && std::is_pointer_v<decltype(to)> &&
                  fits_a_tile<record_of<Out>>)
        return transform_structs(from, to, n, functor, how, stream);
    else
        return transform_directly(from, to, n, functor, stream);
}

template <class In, class Out, class Functor, detail::if_arrays<In, Out> = 0>
cudaError_t transform(In in, Out out, size_t n, Functor functor, cudaStream_t stream = nullptr) {
    return coalesce::transform(in, out, n, functor, method::automatic, stream);
}

COALESCE_END
