/* Moves a trial's records through an order into a second buffer, as its variant would. */
#ifndef COALESCE_BENCH_PERMUTE_H
#define COALESCE_BENCH_PERMUTE_H

#include "bench/arrays.h"
#include "kernels/records/job.h"

enum { VIA_AOS = OTHER_METHODS }; /* it needs STAGING, as large as SOURCE */
enum { SOURCE, TARGET, STAGING, OTHER_BUFFERS };

const char *permute_records(const struct trial *trial, enum route route, enum order order,
                            const unsigned *indices);

/* Fills the source and poisons the target. */
trial_step prepare_source;

#endif
