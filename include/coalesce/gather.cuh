// Reads records through a map.
#pragma once

#include "coalesce/detail/permute.cuh"

COALESCE_BEGIN(coalesce)

// out[i] = in[map[i]], where `in` has `in_count` records.
//
//   coalesce::gather(materials, 12, material_of_ray, ray_materials, n);
template <class T, class Index>
cudaError_t gather(const T *in, size_t in_count, const Index *map, T *out, size_t n,
                   reach hint = reach::anywhere, cudaStream_t stream = nullptr) {
    using namespace detail;
    if (n == 0)
        return cudaSuccess;
    COALESCE_TRY(check_ranges({range_of(in, in_count), range_of(map, n), range_of(out, n)}));
    return permute<mapped::source>(in, map, out, n, in_count < n ? reach::anywhere : hint, stream);
}

// The same where `in` has n records or more.
//
//   coalesce::gather(particles, order, sorted_particles, n);
template <class T, class Index>
cudaError_t gather(const T *in, const Index *map, T *out, size_t n, cudaStream_t stream = nullptr) {
    return coalesce::gather(in, n, map, out, n, reach::anywhere, stream);
}

template <class T, class Index>
cudaError_t gather(const T *in, const Index *map, T *out, size_t n, reach hint,
                   cudaStream_t stream = nullptr) {
    return coalesce::gather(in, n, map, out, n, hint, stream);
}

COALESCE_END
