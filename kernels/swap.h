/* Exchanges the contents of two device vectors of words. */
#ifndef COALESCE_KERNELS_SWAP_H
#define COALESCE_KERNELS_SWAP_H

#include <stdbool.h>

#include "harness/c_api.h"

struct vectors;

/* Makes the two vectors, and if asked a third of the same size to copy through. */
C_API create_vectors(struct vectors **vectors, size_t n, size_t capacity, bool with_third);
C_API destroy_vectors(struct vectors **vectors);

/* Where the first and the second lie now. */
C_LINKAGE void locate_vectors(struct vectors *vectors, unsigned char *addresses[2]);

C_API swap_vectors(struct vectors *vectors);
C_API swap_pointers(unsigned char *addresses[2]);
C_API swap_ranges(struct vectors *vectors);
C_API swap_by_copies(struct vectors *vectors);

#endif
