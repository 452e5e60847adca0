// Moves bodies whose members have several widths. The kernel uses four of the members.
#include <cstdint>

#include "kernels/functions.h"
#include "kernels/status.cuh"

namespace {

// As it might have grown over the years. Alignment leaves 23 bytes of holes.
struct Declared {
    uint8_t flags;
    double position;
    uint16_t kind;
    double birth;
    float colour[4];
    uint8_t owner;
    double velocity;
    float history[8];
    uint32_t age;
    uint8_t level;
    double energy;
};

// The usual advice is the widest first. It closes the holes, and leaves the used members far apart.
struct ByAlignment {
    double position;
    double birth;
    double velocity;
    double energy;
    float colour[4];
    float history[8];
    uint32_t age;
    uint16_t kind;
    uint8_t flags;
    uint8_t owner;
    uint8_t level;
};

// This is as large, and its used members lie in one sector.
struct UsedTogether {
    double position;
    double velocity;
    uint32_t age;
    uint8_t flags;
    uint8_t owner;
    uint16_t kind;
    double birth;
    double energy;
    float colour[4];
    float history[8];
    uint8_t level;
};

static_assert(sizeof(Declared) == MIXED_DECLARED_BYTES);
static_assert(sizeof(ByAlignment) == 96 && sizeof(UsedTogether) == 96);

__device__ void advance(double &position, double velocity, uint32_t &age, uint8_t flags) {
    position += flags & 1 ? velocity : -velocity;
    age++;
}

template <class Body>
__global__ void advance_structs(Body *bodies, size_t n) {
    if (const size_t i = thread_index(); i < n)
        advance(bodies[i].position, bodies[i].velocity, bodies[i].age, bodies[i].flags);
}

__global__ void advance_columns(double *__restrict__ position, const double *__restrict__ velocity,
                                uint32_t *__restrict__ age, const uint8_t *__restrict__ flags,
                                size_t n) {
    if (const size_t i = thread_index(); i < n)
        advance(position[i], velocity[i], age[i], flags[i]);
}

template <class Body>
void time_structs(coalesce_trial *trial) {
    const size_t n = trial->n;
    Body *const bodies = coalesce_array<Body>(trial, n);
    coalesce_fill(trial, bodies, n, &Body::position);
    coalesce_fill(trial, bodies, n, &Body::velocity);
    coalesce_fill(trial, bodies, n, &Body::age);
    coalesce_fill(trial, bodies, n, &Body::flags);
    trial->useful_bytes = n * (MIXED_USED_BYTES + MIXED_WRITTEN_BYTES);
    while (coalesce_timed(trial))
        advance_structs<<<blocks_for(n, BLOCK_THREADS), BLOCK_THREADS>>>(bodies, n);
    coalesce_output(trial, bodies, n, &Body::position);
    coalesce_output(trial, bodies, n, &Body::velocity);
    coalesce_output(trial, bodies, n, &Body::age);
    coalesce_output(trial, bodies, n, &Body::flags);
}

} // namespace

VARIANT_FUNCTION(mixed_as_declared) {
    time_structs<Declared>(trial);
}

VARIANT_FUNCTION(mixed_by_alignment) {
    time_structs<ByAlignment>(trial);
}

VARIANT_FUNCTION(mixed_used_together) {
    time_structs<UsedTogether>(trial);
}

VARIANT_FUNCTION(mixed_as_columns) {
    const size_t n = trial->n;
    double *const position = coalesce_input<double>(trial, n);
    const double *const velocity = coalesce_input<double>(trial, n);
    uint32_t *const age = coalesce_input<uint32_t>(trial, n);
    const uint8_t *const flags = coalesce_input<uint8_t>(trial, n);
    trial->useful_bytes = n * (MIXED_USED_BYTES + MIXED_WRITTEN_BYTES);
    while (coalesce_timed(trial))
        advance_columns<<<blocks_for(n, BLOCK_THREADS), BLOCK_THREADS>>>(position, velocity, age,
                                                                         flags, n);
    coalesce_output(trial, position, n);
    coalesce_output(trial, velocity, n);
    coalesce_output(trial, age, n);
    coalesce_output(trial, flags, n);
}
