/* Input, and checks of whole outputs.
 *
 * Input is a hash of (seed, record, field), so it is equal across layouts and a check recomputes
 * what it expects: nothing is copied or kept. These work from the run-time layout and share no
 * code with the kernels that they check. A check waits for the GPU, and returns an error like any
 * other call. */
#ifndef COALESCE_KERNELS_VERIFY_VERIFY_H
#define COALESCE_KERNELS_VERIFY_VERIFY_H

#include "harness/c_api.h"
#include "lib/model/layout.h"

struct records {
    const struct coalesce_layout *layout;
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
C_API fill_records(struct records records, enum content content);

/* A permutation of 0..n-1, into records of one four-byte field. */
C_API fill_order(struct records indices, enum order order);

/* The same, shuffled within aligned windows of any size. */
C_API fill_order_within(struct records indices, size_t window);

/* Record i is input record order[i]; after a scatter, record order[i] is input record i. */
C_API check_gathered(struct records records, enum order order);
C_API check_scattered(struct records records, enum order order);

/* One pass of kernels/records/operations.cuh's Update.
 * `digests` is NULL unless it writes nothing. */
C_API check_updated(struct records records, const struct usage *usage, const unsigned *digests);

C_API check_rotated(struct records points);

/* All the input records, whole, in the order of their first field as an int. */
C_API check_sorted(struct records records);

/* The sum of the first field of CONTENT_SUMMANDS. */
C_API check_sum(struct records records, float sum);

/* ORDER_RANDOM's indices, in stable order of the key that kernels/comparator.h describes. */
C_API check_ranked(struct records indices, const unsigned char table[10]);

/* One step of the lattice that kernels/stencil.h describes, from CONTENT_DENSITIES. */
C_API check_stepped(struct records cells);

/* What kernels/neighbours.h describes, for particles of CONTENT_POINTS. */
C_API check_neighbour_sums(struct records sums, size_t reach);

/* Cells of CONTENT_ZEROS, after so many particles have added what kernels/deposit.h describes. */
C_API check_deposited(struct records cells, size_t particles);

/* The `count` input records whose first field modulo 100 is below `percent`, and then poison. */
C_API check_kept(struct records records, unsigned percent, size_t count);

/* What a kernel of kernels/patterns.h leaves in an array of words, from another of CONTENT_BITS.
 * The output has `rows` of `columns` words, `pitch` apart from word `first` on, and poison around
 * them. */
struct pattern {
    enum {
        PATTERN_COPY,       /* of word first + row * row_step + column * column_step */
        PATTERN_ROW_SUM,    /* of `length` such words, one for each column of the input */
        PATTERN_FIVE_POINT, /* the word and its four neighbours, of which an edge is its own */
        PATTERN_TABLE_SUM,  /* of the squares of `length` numbers, from lane * column_step on */
    } kind;
    size_t rows, columns, pitch, first;
    size_t row_step, column_step, length;
};

C_API check_pattern(struct records words, const struct pattern *pattern);

/* Three channels of CONTENT_BITS bytes: halfway to their grey, or as floats from 0 to 1. */
C_API check_faded(struct records pixels);
C_API check_as_floats(struct records pixels);

#endif
