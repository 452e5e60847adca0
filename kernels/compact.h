/* Copies the 64-byte records whose first field modulo 100 is below `percent`, in their order. */
#ifndef COALESCE_KERNELS_COMPACT_H
#define COALESCE_KERNELS_COMPACT_H

#include "kernels/block_cache.h"
#include "lib/model/layout.h"

enum { FILTERED_WORDS = 16 };

struct filter_job {
    enum layout_kind layout;
    const unsigned *in;
    unsigned *out;
    size_t n;
    unsigned percent;
    unsigned *marks; /* room for one word per record */
    struct storage storage;
    size_t *device_count;
    size_t count; /* Thrust's, or what fetch_count brings */
    struct block_cache cache;
};

C_API filter_plain(struct filter_job *job);
C_API filter_tuned(struct filter_job *job);
C_API filter_cub(struct filter_job *job);

/* These wait for the GPU. */
C_API filter_thrust(struct filter_job *job);
C_API fetch_count(struct filter_job *job);

#endif
