// The physics of the stencil: where each density of a cell comes from, and how they relax.
#pragma once

#include "kernels/records/record.cuh"
#include "kernels/stencil.h"

constexpr unsigned directions = LATTICE_DIRECTIONS, cell_bytes = directions * sizeof(float);

struct Direction {
    int x, y, z;
};

__host__ __device__ constexpr Direction direction(unsigned q) {
    constexpr Direction all[directions] = {
        {0, -1, -1}, {-1, 0, -1}, {0, 0, -1}, {1, 0, -1}, {0, 1, -1}, {-1, -1, 0}, {0, -1, 0},
        {1, -1, 0},  {-1, 0, 0},  {0, 0, 0},  {1, 0, 0},  {-1, 1, 0}, {0, 1, 0},   {1, 1, 0},
        {0, -1, 1},  {-1, 0, 1},  {0, 0, 1},  {1, 0, 1},  {0, 1, 1}};
    return all[q];
}

// sign * value, at no cost: the compiler may not drop a product with 0, but drops a sum with -0.
DEVICE float times(int sign, float value) {
    return sign == 0 ? -0.0F : sign > 0 ? value : -value;
}

DEVICE void collide(float (&f)[directions]) {
    constexpr float rate = 1.25F;
    float mass = -0.0F, u = mass, v = mass, w = mass;
    unrolled<directions>([&](auto q) {
        constexpr Direction c = direction(q.value);
        mass += f[q.value];
        u += times(c.x, f[q.value]), v += times(c.y, f[q.value]), w += times(c.z, f[q.value]);
    });
    const float volume = 1 / mass;
    u *= volume, v *= volume, w *= volume;
    const float at_rest = 1 - 1.5F * (u * u + v * v + w * w);
    unrolled<directions>([&](auto q) {
        constexpr Direction c = direction(q.value);
        constexpr int axes = c.x * c.x + c.y * c.y + c.z * c.z;
        constexpr float weight = axes == 0 ? 1.0F / 3 : 1.0F / (18 * at_least(axes, 1));
        const float along = times(c.x, u) + times(c.y, v) + times(c.z, w);
        f[q.value] += rate * (weight * mass * (at_rest + along * (3 + 4.5F * along)) - f[q.value]);
    });
}

struct Lattice {
    unsigned n, side = 1;
    unsigned upstream[directions]; // how far ahead, modulo n, each density comes from

    explicit Lattice(size_t cells) : n(cells) {
        while (size_t{side} * side * side < n)
            side *= 2;
        for (unsigned q = 0; q < directions; q++) {
            const Direction c = direction(q);
            const long long wide = side, ahead = -(c.x + wide * (c.y + wide * c.z));
            upstream[q] = (ahead % n + n) % n;
        }
    }

    DEVICE unsigned wrapped(unsigned i) const { return i < n ? i : i - n; }

    DEVICE unsigned source(unsigned i, unsigned q) const { return wrapped(i + upstream[q]); }
};
