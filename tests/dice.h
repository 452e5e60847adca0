/* Seeded random numbers that are the same on every machine. */
#ifndef COALESCE_TESTS_DICE_H
#define COALESCE_TESTS_DICE_H

#include <stdint.h>

/* From 0 to sides - 1. */
static inline unsigned roll(uint64_t *state, unsigned sides) {
    *state = *state * 6364136223846793005ULL + 1442695040888963407ULL;
    return (unsigned)(*state >> 33) % sides;
}

#endif
