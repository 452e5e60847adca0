/* The tuned variants of an array of structs: calls into include/coalesce, as a user makes them. */
#ifndef COALESCE_KERNELS_RECORDS_LIBRARY_H
#define COALESCE_KERNELS_RECORDS_LIBRARY_H

#include "harness/c_api.h"
#include "kernels/records/job.h"
#include "lib/model/record_spec.h"

/* for_each, or for_each_member if only some fields are touched. A split's first group is an array
 * of structs too. */
C_API library_update(struct record_spec records, const struct record_job *job);

/* Unless the order is random, they are told that it is nearby. */
C_API library_gather(struct record_spec records, enum order order, const struct record_job *job);
C_API library_scatter(struct record_spec records, enum order order, const struct record_job *job,
                      struct storage *temporary);

C_API library_invert(const unsigned *order, unsigned *inverse, size_t n, struct storage *temporary);

#endif
