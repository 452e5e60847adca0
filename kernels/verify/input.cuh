// The input as a function of (seed, record, field). Its hashes and permutations can be inverted,
// so a check can tell where a record came from.
#pragma once

#include "harness/hashing.cuh"
#include "kernels/verify/verify.h"

using Value = unsigned long long;
constexpr Value poison = ~Value{0};

struct Input {
    unsigned salt;
    size_t n;
    // Thrust 3.0's CPU radix sort puts negative ints in the wrong order, so there keys are not.
    unsigned barred_key_bits;

    explicit Input(const records &data)
        : salt(mix(data.seed + first_factor)), n(data.n),
          barred_key_bits(data.place == ON_HOST ? 1U << 31 : 0) {}

    ANYWHERE unsigned word(size_t i, unsigned stream) const {
        return mix(static_cast<unsigned>(i) ^ (salt + stream * second_factor)) +
               static_cast<unsigned>(i >> 32) * first_factor;
    }

    // The first field. Hashing again until no barred bit is set keeps keys distinct.
    ANYWHERE unsigned key(size_t i) const {
        unsigned value = word(i, 0);
        while (value & barred_key_bits)
            value = word(value, 0);
        return value;
    }

    // The record below 2^31 that has this key, if any does.
    ANYWHERE size_t record_with(unsigned value) const {
        if (value & barred_key_bits)
            return n;
        do
            value = unmix(value) ^ salt;
        while (value & barred_key_bits);
        return value;
    }

    ANYWHERE static Value cut(Value value, unsigned size) {
        return size < sizeof value ? value & ~(poison << 8 * size) : value;
    }

    ANYWHERE Value bits(size_t i, unsigned f, unsigned size) const {
        const Value high = size == 8 ? word(i, f + COALESCE_MOST_FIELDS) : 0;
        return cut(high << 32 | (f == 0 ? key(i) : word(i, f)), size);
    }

    ANYWHERE float coordinate(size_t i, unsigned f) const {
        return static_cast<float>(static_cast<int>(word(i, f)) >> 8) / (1 << 23);
    }

    ANYWHERE float density(size_t i, unsigned f) const { return (2 + coordinate(i, f)) / 32; }

    // Partial sums wander by about sqrt(n) times a summand, and have to stay below 2^24.
    ANYWHERE int summand(size_t i, unsigned f) const {
        const int shift = n <= 1 << 24 ? 23 : n <= 1 << 30 ? 26 : 30;
        return static_cast<int>(word(i, f)) >> shift | 1;
    }

    // order[i], or with `inverse` the place where the order holds i.
    ANYWHERE size_t permuted(order kind, size_t i, bool inverse,
                             size_t window = ORDER_WINDOW) const {
        if (kind == ORDER_SEQUENTIAL)
            return i;
        const size_t first = kind == ORDER_LOCAL ? i / window * window : 0;
        const size_t count = kind == ORDER_LOCAL && n - first > window ? window : n - first;
        return first +
               shuffled(i - first, count, mix(salt + static_cast<unsigned>(first)), inverse);
    }
};
