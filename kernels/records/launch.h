/* Launches a record kernel, built in or compiled at run time. */
#ifndef COALESCE_KERNELS_RECORDS_LAUNCH_H
#define COALESCE_KERNELS_RECORDS_LAUNCH_H

#include "kernels/c_api.h"
#include "kernels/records/job.h"

struct record_kernel {
    const void *function;
    struct geometry shape;
};

C_API launch_records(const struct record_kernel *kernel, const struct record_job *job);

/* A coalesce::v2::convert_kernel, between n structs and as many records. */
C_API launch_conversion(const void *function, unsigned char *records, void *structs, size_t n);

#endif
