/* How C calls code that nvcc has compiled. */
#ifndef COALESCE_HARNESS_C_API_H
#define COALESCE_HARNESS_C_API_H

#include <stddef.h>

/* Something went wrong, unless the message is NULL. It lasts until the next call. */
struct error {
    const char *message;
};

/* Nothing is wrong, but this machine or toolkit cannot do it, unless the reason is NULL. */
struct skip {
    const char *reason;
};

/* The GPU work of such a function goes to the default stream, and is not waited for unless it says
 * so. */
#ifdef __cplusplus
#define C_LINKAGE extern "C"
#else
#define C_LINKAGE
#define NO_ERROR ((struct error){NULL})

/* Returns a call's error from the function. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        const struct error tried = (call);                                                         \
        if (tried.message)                                                                         \
            return tried;                                                                          \
    } while (0)
#endif
#define C_API C_LINKAGE __attribute__((warn_unused_result)) struct error

enum place { ON_GPU, ON_HOST };

/* Where a function takes a library's temporary storage, a NULL `memory` asks it to do nothing but
 * set `bytes` to its need. */
struct storage {
    unsigned char *memory;
    size_t bytes;
};

#endif
