// What seeded input is made from. Each of these can be inverted.
#pragma once

#include <cstddef>

#define ANYWHERE __host__ __device__ inline

// Each step of Newton's iteration doubles the correct low bits.
__host__ __device__ constexpr unsigned inverse_of(unsigned odd) {
    unsigned inverse = odd;
    for (int step = 0; step < 4; step++)
        inverse *= 2 - odd * inverse;
    return inverse;
}

constexpr unsigned first_factor = 0x9E3779B1;
constexpr unsigned second_factor = 0x85EBCA77;

ANYWHERE unsigned mix(unsigned x) {
    x = (x ^ x >> 16) * first_factor;
    x = (x ^ x >> 16) * second_factor;
    return x ^ x >> 16;
}

ANYWHERE unsigned unmix(unsigned x) {
    constexpr unsigned undo_first = inverse_of(first_factor);
    constexpr unsigned undo_second = inverse_of(second_factor);
    x = (x ^ x >> 16) * undo_second;
    x = (x ^ x >> 16) * undo_first;
    return x ^ x >> 16;
}

// This is a Feistel network over the next power of four, repeated until it lands below `count`.
ANYWHERE size_t shuffled(size_t i, size_t count, unsigned key, bool inverse) {
    constexpr unsigned rounds = 6;
    unsigned half = 1;
    while (size_t{1} << 2 * half < count)
        half++;
    const unsigned mask = (1U << half) - 1;
    do {
        auto left = static_cast<unsigned>(i >> half);
        unsigned right = i & mask;
        for (unsigned step = 0; step < rounds; step++) {
            const unsigned round = inverse ? rounds - 1 - step : step;
            unsigned &changed = round % 2 ? right : left;
            changed ^= mix((round % 2 ? left : right) + key + round * second_factor) & mask;
        }
        i = size_t{left} << half | right;
    } while (i >= count);
    return i;
}
