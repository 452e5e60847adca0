/* How C calls into kernels/. */
#ifndef COALESCE_KERNELS_FACE_H
#define COALESCE_KERNELS_FACE_H

#include <stddef.h>

/* Every face returns NULL, or says what went wrong in text that lasts until the next call. GPU
 * work goes to the default stream, and is not waited for unless the face says so. */
#ifdef __cplusplus
#define KERNEL_FACE extern "C" const char *
#else
#define KERNEL_FACE const char *
#endif

enum place { ON_GPU, ON_HOST };

/* Where a face takes a library's temporary storage, a NULL `memory` asks it to do nothing but set
 * `bytes` to its need. */
struct storage {
    unsigned char *memory;
    size_t bytes;
};

#endif
