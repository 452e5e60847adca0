/* The tuned gather of SoA and AoSoA records, for an order with no locality. */
#ifndef COALESCE_KERNELS_RECORDS_COLUMNS_H
#define COALESCE_KERNELS_RECORDS_COLUMNS_H

#include "harness/c_api.h"
#include "kernels/records/job.h"
#include "lib/model/record_spec.h"

/* Into a second buffer of the same layout. Buffers that overlap are refused. */
C_API gather_by_columns(struct record_spec records, const struct record_job *job);

#endif
