/* Input, and checks of whole outputs.
 *
 * Input is a hash of (seed, record, field), so it is equal across layouts and a check recomputes
 * what it expects: nothing is copied or kept. These work from the run-time layout and share no
 * code with the kernels that they check. A check waits for the GPU, and fails like any face. */
#ifndef COALESCE_KERNELS_VERIFY_VERIFY_H
#define COALESCE_KERNELS_VERIFY_VERIFY_H

#include "kernels/c_api.h"
#include "lib/model/layout.h"

struct records {
    const struct layout *layout;
    unsigned char *memory;
    size_t n;
    unsigned seed;
    enum place place;
};

enum content {
    CONTENT_BITS,      /* no two records share a four-byte field's value */
    CONTENT_POINTS,    /* floats in [-1, 1) */
    CONTENT_SUMMANDS,  /* odd whole numbers as floats, so small that any order of adding is exact */
    CONTENT_DENSITIES, /* floats in [1/32, 3/32] */
    CONTENT_ZEROS,
    CONTENT_POISON, /* what no output may still hold; as a float, NaN */
};

/* The records between n and the layout's capacity get poison, which every check expects there. */
KERNEL_FACE fill_records(struct records records, enum content content);

/* A permutation of 0..n-1, into records of one four-byte field. */
KERNEL_FACE fill_order(struct records indices, enum order order);

/* The same, shuffled within aligned windows of any size. */
KERNEL_FACE fill_order_within(struct records indices, size_t window);

/* Record i is input record order[i]; after a scatter, record order[i] is input record i. */
KERNEL_FACE check_gathered(struct records records, enum order order);
KERNEL_FACE check_scattered(struct records records, enum order order);

/* One pass of kernels/records/operations.cuh's Update.
 * `digests` is NULL unless it writes nothing. */
KERNEL_FACE check_updated(struct records records, const struct usage *usage,
                          const unsigned *digests);

KERNEL_FACE check_rotated(struct records points);

/* All the input records, whole, in the order of their first field as an int. */
KERNEL_FACE check_sorted(struct records records);

/* The sum of the first field of CONTENT_SUMMANDS. */
KERNEL_FACE check_sum(struct records records, float sum);

/* ORDER_RANDOM's indices, in stable order of the key that kernels/comparator.h describes. */
KERNEL_FACE check_ranked(struct records indices, const unsigned char table[10]);

/* One step of the lattice that kernels/stencil.h describes, from CONTENT_DENSITIES. */
KERNEL_FACE check_stepped(struct records cells);

/* What kernels/neighbours.h describes, for particles of CONTENT_POINTS. */
KERNEL_FACE check_neighbour_sums(struct records sums, size_t reach);

/* Cells of CONTENT_ZEROS, after so many particles have added what kernels/deposit.h describes. */
KERNEL_FACE check_deposited(struct records cells, size_t particles);

/* The `count` input records whose first field modulo 100 is below `percent`, and then poison. */
KERNEL_FACE check_kept(struct records records, unsigned percent, size_t count);

#endif
