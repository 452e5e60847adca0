/* Each particle adds four floats to its cell, atomically. Nothing is loaded.
 *
 * Particles have the ranks 0..n-1, and cells take equal runs of them. Rank r adds 1 + f + r mod 7
 * to field f: whole numbers, so that every order of adding gives the same sums. */
#ifndef COALESCE_KERNELS_DEPOSIT_H
#define COALESCE_KERNELS_DEPOSIT_H

#include "harness/c_api.h"
#include "lib/model/layout.h"

struct deposit_job {
    enum layout_kind layout;
    float *cells;
    size_t cell_count, n;
    enum order order; /* of the ranks: sequential or random */
};

C_API deposit_plain(const struct deposit_job *job);

/* One atomic for a whole struct. */
C_API deposit_vectors(const struct deposit_job *job);
C_LINKAGE struct skip vector_atomics_skip_reason(void);

/* A warp first adds up its lanes of the same cell.
 * Structs then get vectors, where there are any. */
C_API deposit_tuned(const struct deposit_job *job);

#endif
