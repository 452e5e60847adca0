/* Brings the touched fields of records from the host to the device. */
#ifndef COALESCE_KERNELS_TRANSFER_H
#define COALESCE_KERNELS_TRANSFER_H

#include "harness/c_api.h"
#include "lib/model/record_spec.h"

struct upload_job {
    struct record_spec records;
    size_t n;
    bool pinned;
    unsigned *host; /* the records, and then room for one column */
    unsigned *device;
};

/* Sets `host` until the next call, and gives it the records that are on the device at `original`.
 */
C_API create_host_records(struct upload_job *job, const void *original);

/* All the structs, or all the touched columns. */
C_API upload_at_once(const struct upload_job *job);
C_API upload_each_column(const struct upload_job *job);

/* The first field of each struct, into a column. */
C_API upload_field_by_2d_copy(const struct upload_job *job);
C_API upload_field_packed(const struct upload_job *job);

#endif
