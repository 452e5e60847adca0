// The plain kernels of the built-in `rotate`, as a user would time them.
#include <coalesce/bench.h>

#include <initializer_list>

__device__ float3 rotated(float3 p) {
    return {0.36F * p.x + 0.48F * p.y - 0.80F * p.z, -0.80F * p.x + 0.60F * p.y,
            0.48F * p.x + 0.64F * p.y + 0.60F * p.z};
}

__global__ void rotate_structs(float3 *points, size_t n) {
    if (const size_t i = blockIdx.x * size_t{256} + threadIdx.x; i < n)
        points[i] = rotated(points[i]);
}

__global__ void rotate_columns(float *x, float *y, float *z, size_t n) {
    if (const size_t i = blockIdx.x * size_t{256} + threadIdx.x; i < n) {
        const float3 p = rotated({x[i], y[i], z[i]});
        x[i] = p.x;
        y[i] = p.y;
        z[i] = p.z;
    }
}

static void aos(coalesce_trial *t) {
    float3 *const points = coalesce_array<float3>(t, t->n);
    for (const auto axis : {&float3::x, &float3::y, &float3::z})
        coalesce_fill(t, points, t->n, axis);
    while (coalesce_timed(t))
        rotate_structs<<<(t->n + 255) / 256, 256>>>(points, t->n);
    for (const auto axis : {&float3::x, &float3::y, &float3::z})
        coalesce_output(t, points, t->n, axis);
}

static void soa(coalesce_trial *t) {
    float *const columns[] = {coalesce_input<float>(t, t->n), coalesce_input<float>(t, t->n),
                              coalesce_input<float>(t, t->n)};
    while (coalesce_timed(t))
        rotate_columns<<<(t->n + 255) / 256, 256>>>(columns[0], columns[1], columns[2], t->n);
    for (const float *const column : columns)
        coalesce_output(t, column, t->n);
}

COALESCE_EXPERIMENT(rotation, "Structs or columns?", 24, aos, soa);
