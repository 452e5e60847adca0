/* Predicts what the requests of any kernel touch, from a function that gives each thread's address.
 * It looks at an even sample of a few hundred requests, or at all if there are no more. */
#ifndef COALESCE_LIB_MODEL_REQUESTS_H
#define COALESCE_LIB_MODEL_REQUESTS_H

#include <stddef.h>
#include <stdint.h>

#define NO_ACCESS SIZE_MAX

struct accesses {
    /* The element that a thread's k-th access is to, counted from an aligned address; or NO_ACCESS.
     */
    size_t (*element)(const void *context, size_t thread, size_t k);
    const void *context;
    size_t threads, per_thread;
    unsigned element_bytes;
};

struct request_counts {
    size_t requests, sectors;
    size_t bank_conflicts; /* the further passes that they would take as words of shared memory */
};

struct request_counts count_requests(const struct accesses *accesses);

#endif
