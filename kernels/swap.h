/* Exchanges the contents of two device vectors of words. */
#ifndef COALESCE_KERNELS_SWAP_H
#define COALESCE_KERNELS_SWAP_H

#include <stdbool.h>

#include "kernels/c_api.h"

struct vectors;

/* Makes the two vectors, and if asked a third of the same size to copy through. */
KERNEL_FACE create_vectors(struct vectors **vectors, size_t n, size_t capacity, bool with_third);
KERNEL_FACE destroy_vectors(struct vectors **vectors);

/* Where the first and the second lie now. */
C_LINKAGE void locate_vectors(struct vectors *vectors, unsigned char *addresses[2]);

KERNEL_FACE swap_vectors(struct vectors *vectors);
KERNEL_FACE swap_pointers(unsigned char *addresses[2]);
KERNEL_FACE swap_ranges(struct vectors *vectors);
KERNEL_FACE swap_by_copies(struct vectors *vectors);

#endif
