/* Fills, sums up and compares arrays of numbers. These run on the host too, for the tests. */
#ifndef COALESCE_HARNESS_OWN_ELEMENTS_H
#define COALESCE_HARNESS_OWN_ELEMENTS_H

#include <stdint.h>

#include "coalesce/bench.h"
#include "harness/c_api.h"

struct elements {
    enum place place;
    unsigned char *first;
    size_t count;
    size_t stride; /* This is in bytes. */
    coalesce_type type;
};

C_LINKAGE size_t bytes_of_type(coalesce_type type);

/* Each `key` gives other values. */
C_API fill_seeded(struct elements elements, unsigned key);
C_API fill_indices(struct elements indices, size_t bound, unsigned key);
C_API fill_permutation(struct elements indices, unsigned key);

/* A poison is two bytes that repeat. The memory has a multiple of 16 bytes, and is aligned so. */
C_API fill_poison(enum place place, unsigned char *memory, size_t bytes, uint16_t poison);

/* The elements that a search has found. `first` means nothing if there are none. */
struct found {
    size_t count;
    size_t first;
};

C_API find_unpoisoned_bytes(struct elements bytes, uint16_t poison, struct found *found);

C_API take_checksum(enum place place, const unsigned char *memory, size_t bytes,
                    uint64_t *checksum);

/* Copies elements to others of the same type and count. */
C_API copy_elements(struct elements to, struct elements from);

/* Copies the elements, which are on the host, to others that are packed. */
C_API upload_elements(struct elements to, struct elements from);

/* The mean of the finite elements' absolute values. */
C_API find_mean_size(struct elements elements, double *mean);

/* Floats agree within `relative` times the larger of `floor` and the expected one's size. A NaN
 * agrees with nothing. */
struct tolerance {
    double relative;
    double floor;
};

C_API find_differences(struct elements got, struct elements expected, struct tolerance tolerance,
                       struct found *found);

struct element {
    uint64_t bits;
    double value;
};

C_API read_element(struct elements elements, size_t index, struct element *element);

/* Whether a pointer is into a GPU's memory, or memory that is managed. */
C_LINKAGE bool is_device_pointer(enum place place, const void *pointer);

/* Returns and clears the error of the last launch or call. */
C_API take_last_error(enum place place);

C_API error_of_status(int status);

#endif
