// Structs against columns, for a kernel that moves particles. Run: coalesce-bench own_pair.cu
#include <coalesce/bench.h>
#include <coalesce/transpose.cuh>

struct particle {
    float position[3], velocity[3], mass;
};
constexpr int floats = sizeof(particle) / sizeof(float);

__global__ void drift_structs(particle *p, size_t n, float dt) {
    const size_t i = blockIdx.x * size_t{blockDim.x} + threadIdx.x;
    if (i < n)
        for (int axis = 0; axis < 3; axis++)
            p[i].position[axis] += p[i].velocity[axis] * dt;
}

__global__ void drift_columns(float *__restrict__ position, const float *__restrict__ velocity,
                              size_t n, float dt) {
    const size_t i = blockIdx.x * size_t{blockDim.x} + threadIdx.x;
    if (i < n)
        for (int axis = 0; axis < 3; axis++)
            position[axis * n + i] += velocity[axis * n + i] * dt;
}

static void structs(coalesce_trial *t) {
    particle *p = coalesce_input<particle, float>(t, t->n);
    while (coalesce_timed(t))
        drift_structs<<<(t->n + 255) / 256, 256>>>(p, t->n, 0.5F);
    coalesce_output<float>(t, p, t->n);
}

// The conversions are outside the loop, so they are not timed.
static void columns(coalesce_trial *t) {
    float *p = coalesce_input<float>(t, t->n * floats);
    float *c = coalesce_array<float>(t, t->n * floats);
    coalesce_require(t, coalesce::transpose(p, c, t->n, floats));
    while (coalesce_timed(t))
        drift_columns<<<(t->n + 255) / 256, 256>>>(c, c + 3 * t->n, t->n, 0.5F);
    coalesce_require(t, coalesce::transpose(c, p, floats, t->n));
    coalesce_output(t, p, t->n * floats);
}

// Each particle has 24 bytes read and 12 written.
COALESCE_EXPERIMENT(drift, "Is drifting faster in structs or in columns?", 36, structs, columns);
