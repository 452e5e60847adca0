// Calls that go through whole records in order, at the speed of a copy.
#pragma once

#include <new>

#include "coalesce/detail/footprint.cuh"
#include "coalesce/detail/in_order.cuh"

namespace coalesce {

// How a call reaches its records. The result is the same in each.
enum class method {
    automatic, // by what the compiler says that the functor uses, n and the record's size
    staged,    // whole records through shared memory, at the speed of a copy
    direct,    // one thread per record in global memory, as Thrust does
};

} // namespace coalesce

COALESCE_BEGIN(coalesce::detail)

template <class T, class F>
struct visit_in_place {
    T *records;
    F f;
    __device__ void operator()(size_t i) { call(f, records[i], i, 0); }
};

template <class T, class F>
struct construct_in_place {
    T *out;
    F f;
    __device__ void operator()(size_t i) { new (out + i) T(f(i)); }
};

template <class In, class F>
struct apply_to {
    const In *in;
    F f;
    __device__ auto operator()(size_t i) { return f(in[i]); }
};

// For a probe of transform's functor: all of the result is kept.
template <class Out, class F>
struct keep_result {
    Out *out;
    F f;
    template <class In>
    __device__ void operator()(const In &record) {
        new (out) Out(f(record));
    }
};

template <class F>
cudaError_t for_each_index(size_t n, F f, cudaStream_t stream, geometry shape = one_thread_each) {
    return launch(index_kernel<1, F>, shape, n, stream, n, f);
}

// A thread takes two records if they are narrow, or blocks would end faster than an SM can start
// them, and if they are so wide that an SM may have registers for only one block.
template <unsigned Bytes, class F>
cudaError_t directly(size_t n, F f, cudaStream_t stream) {
    constexpr unsigned steps = Bytes <= 8 || Bytes > 512 ? 2 : 1;
    return launch(index_kernel<steps, F>, {BLOCK_THREADS, BLOCK_THREADS * steps, 0, 0}, n, stream,
                  n, f);
}

// A narrow record's direct accesses are nearly coalesced, and a thread of a tile has several in
// turn.
constexpr bool is_too_little_to_stage(size_t bytes, size_t n) {
    return bytes <= VECTOR_BYTES && n < NARROW_STAGED_FROM / bytes;
}

// Staging moves every byte in and out. Direct access costs the lines that it touches, and its
// stores.
constexpr bool is_worth_staging(unsigned bytes, footprint use) {
    if (use.written_words == 0)
        return use.used_parts == footprint::parts;
    const unsigned used_bytes = bytes * use.used_parts / footprint::parts;
    const unsigned words = use.written_words < footprint::most_words
                               ? use.written_words
                               : at_least(used_bytes / 4, footprint::most_words);
    const unsigned touched =
        use.used_parts == footprint::parts ? bytes : at_most(bytes, LINE_BYTES);
    return !use.depends_on_values && 2 * bytes < touched * 7 / 5 + DIRECT_STORE_BYTES * words;
}

COALESCE_END

COALESCE_BEGIN(coalesce)

// Calls f(record), or if only that compiles f(record, i), on each record. T may be const. f may
// work on a copy, which is then written back whole, so the record's address means nothing.
//
//   coalesce::for_each(particles, n, [=] __device__(particle &p) { p.x += p.vx * dt; });
template <class T, class F>
cudaError_t for_each(T *records, size_t n, F f, method how, cudaStream_t stream = nullptr) {
    using namespace detail;
    static_assert(check_record<T>());
    if (n == 0)
        return cudaSuccess;
    COALESCE_TRY(check_ranges({range_of(records, n)}));
    if constexpr (fits_a_tile<T>) {
        constexpr geometry shape = struct_geometry(sizeof(T));
        if constexpr (can_be_probed<T>)
            if (footprint use; how == method::automatic && !is_too_little_to_stage(sizeof(T), n)) {
                COALESCE_TRY((find_footprint<T, F>(&use)));
                how = is_worth_staging(sizeof(T), use) ? method::staged : method::direct;
                if constexpr (!std::is_const_v<T>)
                    if (how == method::staged && use.written_words == 0)
                        return launch(read_each_kernel<T, F>, shape, n, stream, records, n, f);
            }
        if (how == method::staged)
            return launch(for_each_kernel<T, F>, shape, n, stream, records, n, f);
    }
    return directly<sizeof(T)>(n, visit_in_place<T, F>{records, f}, stream);
}

template <class T, class F>
cudaError_t for_each(T *records, size_t n, F f, cudaStream_t stream = nullptr) {
    return coalesce::for_each(records, n, f, method::automatic, stream);
}

// out[i] = f(i)
//
//   coalesce::tabulate(points, n, [=] __device__(size_t i) { return float3{x[i], y[i], z[i]}; });
template <class T, class F>
cudaError_t tabulate(T *out, size_t n, F f, cudaStream_t stream = nullptr) {
    using namespace detail;
    static_assert(check_record<T>());
    if (n == 0)
        return cudaSuccess;
    COALESCE_TRY(check_ranges({range_of(out, n)}));
    if constexpr (fits_a_tile<T>)
        if (!is_too_little_to_stage(sizeof(T), n)) {
            geometry shape = struct_geometry(sizeof(T));
            shape.resident =
                at_least(shape.resident, TABULATE_WARPS / at_least(shape.threads / WARP_LANES, 1));
            return launch(tabulate_kernel<T, F>, shape, n, stream, out, n, f);
        }
    return directly<sizeof(T)>(n, construct_in_place<T, F>{out, f}, stream);
}

// out[i] = f(in[i]). To work in place, use for_each. `how` is about the input.
//
//   coalesce::transform(particles, energies, n,
//                       [] __device__(const particle &p) { return p.energy(); });
template <class In, class Out, class F>
cudaError_t transform(const In *in, Out *out, size_t n, F f, method how,
                      cudaStream_t stream = nullptr) {
    using namespace detail;
    static_assert(check_record<In>() && check_record<Out>());
    if (n == 0)
        return cudaSuccess;
    COALESCE_TRY(check_ranges({range_of(in, n), range_of(out, n)}));
    if constexpr (fits_a_tile<In> && fits_a_tile<Out>) {
        if (how == method::automatic &&
            is_too_little_to_stage(at_least(sizeof(In), sizeof(Out)), n))
            how = method::direct;
        // DRAM reads 64 bytes at a time, so of a narrower record nothing can be skipped.
        if constexpr (sizeof(In) > 2 * SECTOR_BYTES && can_be_probed<In>)
            if (footprint use; how == method::automatic) {
                COALESCE_TRY((find_footprint<const In, keep_result<Out, F>>(&use)));
                how = use.used_parts == footprint::parts ? method::staged : method::direct;
            }
        if (how != method::direct)
            return launch(transform_kernel<In, Out, F>, transform_shape<In, Out>::value, n, stream,
                          in, out, n, f);
    }
    const apply_to<In, F> result = {in, f};
    if constexpr (sizeof(Out) <= VECTOR_BYTES)
        return directly<at_least(sizeof(In), sizeof(Out))>(
            n, construct_in_place<Out, apply_to<In, F>>{out, result}, stream);
    else
        return coalesce::tabulate(out, n, result, stream);
}

template <class In, class Out, class F>
cudaError_t transform(const In *in, Out *out, size_t n, F f, cudaStream_t stream = nullptr) {
    return coalesce::transform(in, out, n, f, method::automatic, stream);
}

COALESCE_END
