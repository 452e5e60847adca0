/* The device memory of a variant's function. Each array lies between two guards, which are poisoned
 * as it is, so that a write out of bounds shows. */
#ifndef COALESCE_HARNESS_OWN_ARRAYS_H
#define COALESCE_HARNESS_OWN_ARRAYS_H

#include <stdint.h>

#include "harness/device.h"

enum { GUARD_BYTES = 64 << 10 };

struct array {
    unsigned char *first;
    size_t bytes;
    size_t element_bytes;
    uint16_t poison;
    unsigned number; /* Arrays count from 1, in the order in which the function got them. */
    bool is_from_cuda_malloc;

    bool has_checksum; /* It was there before the timed loop. */
    uint64_t checksum;
};

/* Two runs with different poisons agree only in what they have written. */
enum poisons { LARGE_NUMBERS, NOT_NUMBERS };

/* Starts a call of a function. The arrays of the last one are over, and their memory is reused. */
void start_arrays(const struct device *device, enum poisons poisons);

/* Both return NULL if the device has no room. The result lasts until the next array is added. */
struct array *add_array(size_t count, size_t element_bytes);
struct array *add_cuda_malloc_array(size_t bytes);

struct error poison_array(const struct array *array);

/* Returns false if cudaMalloc has given no array that starts there. */
bool free_cuda_malloc_array(void *first);

/* The array that holds this byte, or ends at it; or NULL. */
const struct array *array_at(const void *byte);

/* What the call has asked for so far. */
size_t bytes_of_arrays(void);

struct error take_checksums(void);
struct error has_changed(const struct array *array, bool *is_changed);

/* The error names the first element that was written outside an array. */
struct error check_guards(void);
struct error check_guards_of(const struct array *array);

/* Frees the memory that is kept for the next call. */
void release_arrays(void);

#endif
