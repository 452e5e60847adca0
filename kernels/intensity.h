/* The update of whole 64-byte records, with the job's multiply-adds on each field. */
#ifndef COALESCE_KERNELS_INTENSITY_H
#define COALESCE_KERNELS_INTENSITY_H

#include "harness/c_api.h"
#include "kernels/records/job.h"

enum { COMPUTED_WORDS = 16 };

C_API compute_plain(enum layout_kind layout, const struct record_job *job);
C_API compute_tuned(enum layout_kind layout, const struct record_job *job);

#endif
