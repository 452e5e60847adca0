// The core pairs of rotate and sort on the CPU: OpenMP loops, and Thrust's OpenMP back end.
#include <thrust/system/omp/execution_policy.h>

#include "kernels/rotation.cuh"
#include "kernels/sort/thrust_calls.cuh"
#include "kernels/status.cuh"

C_API host_rotate_plain(layout_kind layout, float *points, size_t n) {
    if (layout == LAYOUT_AOS) {
        float3 *const structs = reinterpret_cast<float3 *>(points);
#pragma omp parallel for simd
        for (size_t i = 0; i < n; i++)
            Rotation{}.in_place(structs[i].x, structs[i].y, structs[i].z);
    } else {
        float *const x = points, *const y = x + coalesce_capacity(n),
                     *const z = y + coalesce_capacity(n);
#pragma omp parallel for simd
        for (size_t i = 0; i < n; i++)
            Rotation{}.in_place(x[i], y[i], z[i]);
    }
    return {};
}

C_API host_rotate_thrust(layout_kind layout, float *points, size_t n) {
    return catching([&] { transform_points(thrust::omp::par, layout, points, n); });
}

C_API host_sort_struct(sort_job *job) {
    return catching([&] { sort_structs(thrust::omp::par, *job); });
}

C_API host_sort_zip(sort_job *job) {
    return catching([&] { sort_zip(thrust::omp::par, *job); });
}

C_API host_sort_by_key(sort_job *job) {
    return catching([&] { sort_keyed(thrust::omp::par, *job); });
}
