// Reads records through a map.
#pragma once

#include "coalesce/detail/permute.cuh"

COALESCE_BEGIN(coalesce)

// out[i] = in[map[i]], where `in` has `in_count` records.
//
//   coalesce::gather(materials, 12, material_of_ray, ray_materials, n);
template <class In, class Index, class Out, detail::if_arrays<In, Out> = 0>
cudaError_t gather(In in, size_t in_count, const Index *map, Out out, size_t n,
                   reach hint = reach::anywhere, cudaStream_t stream = nullptr) {
    using namespace detail;
    static_assert(std::is_integral_v<Index>, "A map's indices must be integers.");
    auto from = simplest_array(in);
    auto to = simplest_array(out);
    if (n == 0)
        return cudaSuccess;
    COALESCE_TRY(check_ranges({read_only(from, in_count), read_only(map, n), written(to, n)}));
    if constexpr (hold_the_same_bytes<decltype(from), decltype(to)>)
        return permute<mapped::source>(from, map, to, n, in_count < n ? reach::anywhere : hint,
                                       stream);
    else
        return copy_records(from, index_in<Index>{map}, to, same_index{}, n, stream);
}

// The same where `in` has n records or more.
//
//   coalesce::gather(particles, order, sorted_particles, n);
template <class In, class Index, class Out, detail::if_arrays<In, Out> = 0>
cudaError_t gather(In in, const Index *map, Out out, size_t n, cudaStream_t stream = nullptr) {
    return coalesce::gather(in, n, map, out, n, reach::anywhere, stream);
}

template <class In, class Index, class Out, detail::if_arrays<In, Out> = 0>
cudaError_t gather(In in, const Index *map, Out out, size_t n, reach hint,
                   cudaStream_t stream = nullptr) {
    return coalesce::gather(in, n, map, out, n, hint, stream);
}

COALESCE_END
