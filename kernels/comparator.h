/* Sorts indices, stably, by a key that depends on a table of ten bytes: the index's last four
 * decimal digits each look up a byte, and the last digit's byte is the most significant. */
#ifndef COALESCE_KERNELS_COMPARATOR_H
#define COALESCE_KERNELS_COMPARATOR_H

#include "harness/c_api.h"

enum { TABLE_BYTES = 10 };

struct comparator_job {
    unsigned *indices;
    size_t n;
    unsigned char table[TABLE_BYTES];
    unsigned char *device_table;
    unsigned *spare; /* three columns, for sort_by_computed_keys */
    struct storage storage;
};

/* Copies the table to `device_table` and to constant memory. */
C_API upload_table(const struct comparator_job *job);

C_API sort_with_global_table(struct comparator_job *job);
C_API sort_with_table_by_value(struct comparator_job *job);
C_API sort_with_constant_table(struct comparator_job *job);
C_API sort_by_computed_keys(struct comparator_job *job);

#endif
