/* The plain kernels of the experiments on the built-in records. Each is in kernels/NAME.cu. */
#ifndef COALESCE_KERNELS_RECORDS_PLAIN_H
#define COALESCE_KERNELS_RECORDS_PLAIN_H

#include "harness/c_api.h"
#include "kernels/records/job.h"
#include "lib/model/record_spec.h"

/* In place: one field, some fields, or all. */
C_API stride_plain(struct record_spec records, const struct record_job *job);
C_API fields_plain(struct record_spec records, const struct record_job *job);
C_API width_plain(struct record_spec records, const struct record_job *job);

/* Into a second buffer. Buffers that overlap are refused. */
C_API gather_plain(struct record_spec records, const struct record_job *job);
C_API scatter_plain(struct record_spec records, const struct record_job *job);
C_API convert_plain(struct record_spec from, struct record_spec to, const struct record_job *job);

#endif
