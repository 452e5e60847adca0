/* Sorts records by their first field, an int. n is below 2^31. */
#ifndef COALESCE_KERNELS_SORT_SORT_H
#define COALESCE_KERNELS_SORT_SORT_H

#include "kernels/block_cache.h"
#include "lib/model/record_spec.h"

/* {int key, float value}, as structs or as two columns. The result ends in `records`. */
struct sort_job {
    unsigned char *records;
    size_t n;
    unsigned char *spare; /* as large as `records`, for the radix sorts */
    struct storage storage;
    struct block_cache *cache; /* for Thrust; with none it allocates on every call */
};

/* These wait. */
C_API thrust_sort_struct(struct sort_job *job);
C_API thrust_sort_zip(struct sort_job *job);
C_API thrust_sort_by_key(struct sort_job *job);
C_API host_sort_struct(struct sort_job *job);
C_API host_sort_zip(struct sort_job *job);
C_API host_sort_by_key(struct sort_job *job);

/* These use the job's storage. */
C_API cub_merge_struct(struct sort_job *job);
C_API cub_merge_zip(struct sort_job *job);
C_API cub_merge_pairs(struct sort_job *job);
C_API cub_radix_struct(struct sort_job *job);
C_API cub_radix_pairs(struct sort_job *job);
C_LINKAGE struct skip cub_decomposer_skip_reason(void);

#define SORTED_WIDTHS 16, 64, 236

/* thrust::sort on structs of `words` fields, in place. It waits. */
C_API thrust_sort_wide(unsigned words, struct sort_job *job);

/* coalesce::sort, from `records` into `spare`. */
C_API library_sort(unsigned words, struct sort_job *job);

/* Its first half, for any layout: radix-sorts (key, index) in the job's storage, and points `order`
 * at the indices. The records stay as they are. */
C_API sort_indices(struct record_spec records, struct sort_job *job, const unsigned **order);

#endif
