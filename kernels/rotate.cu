#include <thrust/execution_policy.h>

#include "coalesce/for_each.cuh"
#include "kernels/records/spec_table.cuh"
#include "kernels/rotation.cuh"
#include "kernels/status.cuh"

namespace {

// Each of a warp's three loads spans the same 12 sectors. L1 keeps them, so DRAM sends them once.
__global__ void rotate_aos_plain(float3 *points, size_t n) {
    if (const size_t i = thread_index(); i < n)
        points[i] = Rotation{}(points[i]);
}

// A warp's one load covers 16 sectors, a quarter of which is padding.
__global__ void rotate_padded_plain(float4 *points, size_t n) {
    if (const size_t i = thread_index(); i < n) {
        float4 p = points[i];
        Rotation{}.in_place(p.x, p.y, p.z);
        points[i] = {p.x, p.y, p.z, 0};
    }
}

// Each load covers 4 sectors of its own array.
__global__ void rotate_soa_plain(float *x, float *y, float *z, size_t n) {
    if (const size_t i = thread_index(); i < n)
        Rotation{}.in_place(x[i], y[i], z[i]);
}

struct PointTile {
    float x[WARP_LANES], y[WARP_LANES], z[WARP_LANES];
};

// Each load covers 4 sectors, and a warp's three loads are neighbours.
__global__ void rotate_aosoa_plain(PointTile *tiles, size_t n) {
    if (const size_t i = thread_index(); i < n) {
        PointTile &tile = tiles[i / WARP_LANES];
        const unsigned lane = i % WARP_LANES;
        Rotation{}.in_place(tile.x[lane], tile.y[lane], tile.z[lane]);
    }
}

struct RotateInPlace {
    __device__ void operator()(float3 &point) const { point = Rotation{}(point); }
};

// The same for records_streamed, which is the tuned kernel of the other layouts.
template <layout_kind Kind>
struct Rotate {
    using In = SpecTable<Kind, 3>;
    using Out = In;

    DEVICE static Record<Out> apply(Record<In> point, const record_job &, size_t) {
        const float3 q = Rotation{}(float3{__uint_as_float(point.template field<0>()),
                                           __uint_as_float(point.template field<1>()),
                                           __uint_as_float(point.template field<2>())});
        point.template set_field<0>(__float_as_uint(q.x));
        point.template set_field<1>(__float_as_uint(q.y));
        point.template set_field<2>(__float_as_uint(q.z));
        return point;
    }
};

} // namespace

C_API rotate_plain(layout_kind layout, float *points, size_t n) {
    const unsigned blocks = blocks_for(n, BLOCK_THREADS);
    const size_t column = coalesce_capacity(n);
    if (layout == LAYOUT_AOS)
        rotate_aos_plain<<<blocks, BLOCK_THREADS>>>(reinterpret_cast<float3 *>(points), n);
    else if (layout == LAYOUT_AOS_PADDED)
        rotate_padded_plain<<<blocks, BLOCK_THREADS>>>(reinterpret_cast<float4 *>(points), n);
    else if (layout == LAYOUT_SOA)
        rotate_soa_plain<<<blocks, BLOCK_THREADS>>>(points, points + column, points + 2 * column,
                                                    n);
    else
        rotate_aosoa_plain<<<blocks, BLOCK_THREADS>>>(reinterpret_cast<PointTile *>(points), n);
    return launch_problem();
}

C_API rotate_tuned(layout_kind layout, float *points, size_t n) {
    if (layout == LAYOUT_AOS)
        return problem(coalesce::for_each(reinterpret_cast<float3 *>(points), n, RotateInPlace{}));
    const record_kernel kernel = layout == LAYOUT_SOA
                                     ? kernel_of<METHOD_STREAMED, Rotate<LAYOUT_SOA>>()
                                     : kernel_of<METHOD_STREAMED, Rotate<LAYOUT_AOSOA>>();
    unsigned char *const bytes = reinterpret_cast<unsigned char *>(points);
    const record_job job = {bytes, bytes, nullptr, n, nullptr, 0, 0};
    return launch_records(&kernel, &job);
}

C_API rotate_thrust(layout_kind layout, float *points, size_t n) {
    return catching([&] { transform_points(thrust::cuda::par_nosync, layout, points, n); });
}
