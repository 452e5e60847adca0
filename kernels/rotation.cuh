// The arithmetic of every rotate variant, and Thrust's way of applying it on any back end.
#pragma once

#include <thrust/iterator/zip_iterator.h>
#include <thrust/transform.h>
#include <thrust/tuple.h>

#include "kernels/rotate.h"

struct Rotation {
    using Tuple = thrust::tuple<float, float, float>;

    __host__ __device__ float3 operator()(float3 p) const {
        return {0.36F * p.x + 0.48F * p.y - 0.80F * p.z, -0.80F * p.x + 0.60F * p.y,
                0.48F * p.x + 0.64F * p.y + 0.60F * p.z};
    }

    __host__ __device__ Tuple operator()(const Tuple &p) const {
        const float3 q = (*this)(float3{thrust::get<0>(p), thrust::get<1>(p), thrust::get<2>(p)});
        return {q.x, q.y, q.z};
    }

    __host__ __device__ void in_place(float &x, float &y, float &z) const {
        const float3 q = (*this)(float3{x, y, z});
        x = q.x, y = q.y, z = q.z;
    }
};

template <class Policy>
void transform_points(const Policy &policy, layout_kind layout, float *points, size_t n) {
    if (layout == LAYOUT_AOS) {
        float3 *const structs = reinterpret_cast<float3 *>(points);
        thrust::transform(policy, structs, structs + n, structs, Rotation{});
    } else {
        const size_t column = coalesce_capacity(n);
        const auto zip = thrust::make_zip_iterator(points, points + column, points + 2 * column);
        thrust::transform(policy, zip, zip + static_cast<ptrdiff_t>(n), zip, Rotation{});
    }
}
