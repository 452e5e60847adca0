/* The record experiments as Thrust and CUB calls. None allocates or waits. */
#ifndef COALESCE_KERNELS_RECORDS_PEERS_H
#define COALESCE_KERNELS_RECORDS_PEERS_H

#include "kernels/records/launch.h"
#include "lib/model/record_spec.h"

/* The first field of AoS or SoA records, by one and the same call. */
KERNEL_FACE thrust_update_field(struct sweep records, const struct record_job *job);

/* Every field of AoS records. Before CCCL 2.8 CUB has no such call. */
KERNEL_FACE thrust_update_structs(struct sweep records, const struct record_job *job);
KERNEL_FACE cub_update_structs(struct sweep records, const struct record_job *job);
C_LINKAGE struct skip cub_transform_obstacle(void);

/* Every field of SoA records, through a zip of their columns. */
enum { WIDEST_ZIP_BYTES = 64 };
KERNEL_FACE thrust_update_zipped(struct sweep records, const struct record_job *job);
C_LINKAGE struct skip thrust_zip_obstacle(unsigned columns);

/* thrust::gather or thrust::scatter: once for AoS, once a column for SoA. */
KERNEL_FACE thrust_permute(struct sweep records, enum route route, const struct record_job *job);

#endif
