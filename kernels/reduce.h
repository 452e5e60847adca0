/* Sums floats. */
#ifndef COALESCE_KERNELS_REDUCE_H
#define COALESCE_KERNELS_REDUCE_H

#include "kernels/block_cache.h"

struct reduce_job {
    const float *floats;
    size_t count;
    float *device_sum;
    struct storage storage;
    float sum;
    struct block_cache cache; /* for reduce_thrust_cached */
};

/* These four bring the sum to the host, and so wait. */
C_API reduce_thrust(struct reduce_job *job);
C_API reduce_thrust_cached(struct reduce_job *job);
C_API reduce_cub_allocating(struct reduce_job *job);
C_API reduce_cub_reused(struct reduce_job *job);

/* These leave it on the device, for fetch_sum. The second adds every third float. */
C_API reduce_cub_on_device(struct reduce_job *job);
C_API reduce_cub_field(struct reduce_job *job);
C_API fetch_sum(struct reduce_job *job);

#endif
