/* What a record kernel is given. */
#ifndef COALESCE_KERNELS_RECORDS_JOB_H
#define COALESCE_KERNELS_RECORDS_JOB_H

#include "lib/model/layout.h"

struct record_job {
    const unsigned char *in;
    unsigned char *out; /* equal to `in` for an update */
    const unsigned *order;
    size_t n;
    /* A kernel that writes no field stores a record's digest here if it has no bit of the mask.
     * The check clears the mask and sees every digest. Timing sets every bit, so that next to
     * nothing is stored and yet no load can be dropped. */
    unsigned *digests;
    unsigned digest_mask;
    unsigned multiply_adds; /* on each field that is read, if the operation computes */
};

/* Which side of a kernel goes through `order`. */
enum route { ROUTE_STRAIGHT, ROUTE_GATHER, ROUTE_SCATTER, ROUTE_BOTH };

#endif
