// The two kernels of gaussian.h, on its structs and through the C names of an emitted header. It
// works with any layout:
//
//   coalesce-advise examples/gaussian.h --struct gaussian ... --emit gaussian_layout.h
//   coalesce-bench examples/splat.cu --n 6M -- -I.
#include <coalesce/bench.h>

#include "gaussian_layout.h"

constexpr unsigned threads = 256;

__device__ size_t thread_index() {
    return blockIdx.x * size_t{threads} + threadIdx.x;
}

// A kernel reads ordinary structs, or else a view, through these.
__device__ float opacity(const gaussian *splats, size_t i) {
    return splats[i].opacity;
}
__device__ float opacity(gaussian_view view, size_t i) {
    return gaussian_get_opacity(view, i);
}
__device__ float position(const gaussian *splats, size_t i, int axis) {
    return splats[i].position[axis];
}
__device__ float position(gaussian_view view, size_t i, int axis) {
    return gaussian_get_position(view, i, axis);
}
__device__ float color(const gaussian *splats, size_t i, int band, int channel) {
    return splats[i].color[band][channel];
}
__device__ float color(gaussian_view view, size_t i, int band, int channel) {
    return gaussian_get_color(view, i, band, channel);
}

template <class Splats>
__global__ void cull(Splats splats, size_t n, float *reach) {
    if (const size_t i = thread_index(); i < n)
        reach[i] = opacity(splats, i) + position(splats, i, 0) + position(splats, i, 1) +
                   position(splats, i, 2);
}

template <class Splats>
__global__ void shade(Splats splats, size_t n, const unsigned *queue, float *light) {
    const size_t slot = thread_index();
    if (slot >= n)
        return;
    const size_t i = queue[slot];
    float sum = 0;
#pragma unroll
    for (int band = 0; band < 16; band++)
#pragma unroll
        for (int channel = 0; channel < 3; channel++)
            sum += color(splats, i, band, channel) * position(splats, i, channel);
    light[slot] = sum;
}

template <class Splats>
static void render(coalesce_trial *t, Splats splats) {
    const unsigned *const queue = coalesce_permutation(t, t->n);
    float *const reach = coalesce_array<float>(t, t->n);
    float *const light = coalesce_array<float>(t, t->n);
    const auto blocks = static_cast<unsigned>((t->n + threads - 1) / threads);
    while (coalesce_timed(t)) {
        cull<<<blocks, threads>>>(splats, t->n, reach);
        shade<<<blocks, threads>>>(splats, t->n, queue, light);
    }
    coalesce_output(t, reach, t->n);
    coalesce_output(t, light, t->n);
}

static void structs(coalesce_trial *t) {
    render<const gaussian *>(t, coalesce_input<gaussian, float>(t, t->n));
}

static void emitted(coalesce_trial *t) {
    const gaussian *const splats = coalesce_input<gaussian, float>(t, t->n);
    const gaussian_view view =
        gaussian_make_view(coalesce_array<char>(t, gaussian_bytes(t->n)), t->n);
    coalesce_require(t, gaussian_from_structs_on_device(view, splats, nullptr));
    render(t, view);
}

COALESCE_EXPERIMENT(splat, "Is a frame faster in the emitted layout?", 232, structs, emitted);
