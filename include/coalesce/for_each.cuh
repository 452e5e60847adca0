// Calls that go through whole records in order, at the speed of a copy.
#pragma once

#include <new>

#include "coalesce/detail/in_order.cuh"
#include "coalesce/detail/launch.cuh"

COALESCE_BEGIN(coalesce::detail)

// For records too large for a tile.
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

template <class F>
cudaError_t for_each_index(size_t n, F f, cudaStream_t stream, geometry shape = one_thread_each) {
    return launch(index_kernel<F>, shape, n, stream, n, f);
}

COALESCE_END

COALESCE_BEGIN(coalesce)

// Calls f(record), or if only that compiles f(record, i), on each record. T may be const. f works
// on a copy, which is then written back whole, so the record's address means nothing.
//
//   coalesce::for_each(particles, n, [=] __device__(particle &p) { p.x += p.vx * dt; });
template <class T, class F>
cudaError_t for_each(T *records, size_t n, F f, cudaStream_t stream = nullptr) {
    using namespace detail;
    static_assert(check_record<T>());
    if (n == 0)
        return cudaSuccess;
    COALESCE_TRY(check_ranges({range_of(records, n)}));
    if constexpr (fits_a_tile<T>)
        return launch(for_each_kernel<T, F>, struct_geometry(sizeof(T)), n, stream, records, n, f);
    else
        return for_each_index(n, visit_in_place<T, F>{records, f}, stream);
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
    if constexpr (fits_a_tile<T>) {
        geometry shape = struct_geometry(sizeof(T));
        shape.resident =
            at_least(shape.resident, TABULATE_WARPS / at_least(shape.threads / WARP_LANES, 1));
        return launch(tabulate_kernel<T, F>, shape, n, stream, out, n, f);
    } else {
        return for_each_index(n, construct_in_place<T, F>{out, f}, stream);
    }
}

// out[i] = f(in[i]). To work in place, use for_each.
//
//   coalesce::transform(particles, energies, n,
//                       [] __device__(const particle &p) { return p.energy(); });
template <class In, class Out, class F>
cudaError_t transform(const In *in, Out *out, size_t n, F f, cudaStream_t stream = nullptr) {
    using namespace detail;
    static_assert(check_record<In>() && check_record<Out>());
    if (n == 0)
        return cudaSuccess;
    COALESCE_TRY(check_ranges({range_of(in, n), range_of(out, n)}));
    if constexpr (fits_a_tile<In> && fits_a_tile<Out>)
        return launch(transform_kernel<In, Out, F>, transform_shape<In, Out>::value, n, stream, in,
                      out, n, f);
    else
        return coalesce::tabulate(out, n, apply_to<In, F>{in, f}, stream);
}

COALESCE_END
