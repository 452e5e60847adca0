/* The tuned variants of an array of structs: calls into include/coalesce, as a user makes them. */
#ifndef COALESCE_KERNELS_RECORDS_LIBRARY_H
#define COALESCE_KERNELS_RECORDS_LIBRARY_H

#include "kernels/records/launch.h"
#include "lib/model/record_spec.h"

/* for_each, or for_each_member if only some fields are touched. A split's first group is an array
 * of structs too. */
KERNEL_FACE library_update(struct sweep records, const struct record_job *job);

/* Unless the order is random, they are told that it is nearby. */
KERNEL_FACE library_gather(struct sweep records, enum order order, const struct record_job *job);
KERNEL_FACE library_scatter(struct sweep records, enum order order, const struct record_job *job,
                            struct storage *temporary);

KERNEL_FACE library_invert(const unsigned *order, unsigned *inverse, size_t n,
                           struct storage *temporary);

#endif
