/* Tuned gathers and scatters of the built-in records, for an order with no locality. */
#ifndef COALESCE_KERNELS_RECORDS_PERMUTE_H
#define COALESCE_KERNELS_RECORDS_PERMUTE_H

#include "kernels/records/launch.h"
#include "layout/sweep.h"

/* Into a second buffer of the same layout. Buffers that overlap are refused. */
KERNEL_FACE permute_tuned(struct sweep records, enum route route, const struct record_job *job);

#endif
