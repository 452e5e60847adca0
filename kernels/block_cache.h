/* Device memory that Thrust is handed again call after call. */
#ifndef COALESCE_KERNELS_BLOCK_CACHE_H
#define COALESCE_KERNELS_BLOCK_CACHE_H

#include <stdbool.h>

#include "harness/c_api.h"

/* Zeroed, it is empty. */
struct block_cache {
    struct cached_block {
        struct storage storage;
        bool in_use;
    } blocks[4];
};

C_API empty_block_cache(struct block_cache *cache);

#ifdef __cplusplus
/* For thrust::cuda::par. It throws, as Thrust expects. */
struct CachedAllocator {
    using value_type = char;
    block_cache *cache;

    char *allocate(ptrdiff_t bytes);
    void deallocate(char *memory, size_t bytes);
};
#endif

#endif
