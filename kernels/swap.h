/* Exchanges the contents of two device vectors of words. */
#ifndef COALESCE_KERNELS_SWAP_H
#define COALESCE_KERNELS_SWAP_H

#include <stdbool.h>

#include "kernels/face.h"

/* Makes the two vectors, and if asked a third of the same size to copy through. */
KERNEL_FACE create_vectors(size_t n, size_t capacity, bool with_third);
KERNEL_FACE destroy_vectors(void);

/* Where the first and the second lie now. */
KERNEL_FACE locate_vectors(unsigned char *addresses[2]);

KERNEL_FACE swap_vectors(void);
KERNEL_FACE swap_pointers(unsigned char *addresses[2]);
KERNEL_FACE swap_ranges(void);
KERNEL_FACE swap_by_copies(void);

#endif
