/* The record experiments as Thrust and CUB calls. None allocates or waits. */
#ifndef COALESCE_KERNELS_RECORDS_PEERS_H
#define COALESCE_KERNELS_RECORDS_PEERS_H

#include "harness/c_api.h"
#include "kernels/records/job.h"
#include "lib/model/record_spec.h"

/* The first field of AoS or SoA records, by one and the same call. */
C_API thrust_update_field(struct record_spec records, const struct record_job *job);

/* Every field of AoS records. Before CCCL 2.8 CUB has no such call. */
C_API thrust_update_structs(struct record_spec records, const struct record_job *job);
C_API cub_update_structs(struct record_spec records, const struct record_job *job);
C_LINKAGE struct skip cub_transform_skip_reason(void);

/* Every field of SoA records, through a zip of their columns. */
enum { WIDEST_ZIP_BYTES = 64 };
C_API thrust_update_zipped(struct record_spec records, const struct record_job *job);
C_LINKAGE struct skip thrust_zip_skip_reason(unsigned columns);

/* thrust::gather or thrust::scatter: once for AoS, once per column for SoA. */
C_API thrust_permute(struct record_spec records, enum route route, const struct record_job *job);

#endif
