/* Each particle adds up its squared distances to 32 others, drawn from the window of `reach`
 * records around it. A linear congruential generator draws them, so no list of indices is read. */
#ifndef COALESCE_KERNELS_NEIGHBOURS_H
#define COALESCE_KERNELS_NEIGHBOURS_H

#include "harness/c_api.h"
#include "lib/model/record_spec.h"

/* A wider window does not fit shared memory, and the tuned kernel packs the positions instead. */
enum { WIDEST_STAGED_REACH = 4096 };

struct neighbour_job {
    struct record_spec particles; /* their first three fields are the position */
    const float *positions;
    float *sums;
    size_t n, reach;
    void *packed; /* room for 16 bytes per particle, for the tuned kernel */
};

C_API sum_neighbours_plain(const struct neighbour_job *job);
C_API sum_neighbours_tuned(const struct neighbour_job *job);

#endif
