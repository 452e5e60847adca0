/* The experiments on how threads are mapped to plain arrays. Each has its kernels in
 * kernels/NAME.cu. They move and add 32-bit integers, so that memory alone sets the time and the
 * checks are exact. */
#ifndef COALESCE_KERNELS_PATTERNS_H
#define COALESCE_KERNELS_PATTERNS_H

#include "harness/c_api.h"

/* The input is `rows` of `columns` words, `pitch` apart. A flat array is one row. */
struct pattern_job {
    const unsigned *in;
    unsigned *out;
    size_t rows, columns, pitch;
    unsigned setting; /* the series' */
    struct storage *temporary;
};

#define PATTERN(name) C_API name(const struct pattern_job *job)

/* The library's copy of an array with no gaps: the cure wherever only the mapping is at fault. */
PATTERN(copy_by_library);

/* The setting is the width of a block of 256 threads. */
PATTERN(matrix_along);
PATTERN(matrix_down);
PATTERN(five_point_along);
PATTERN(five_point_down);
PATTERN(five_point_by_tiles);
PATTERN(five_point_tuned);

PATTERN(sum_by_threads);
PATTERN(sum_column_major);
PATTERN(sum_by_warps);
PATTERN(sum_by_cub);
PATTERN(sum_tuned);

enum { TILE_SIDE = 32, TILE_THREAD_ROWS = 8 };
PATTERN(transpose_loading_in_order);
PATTERN(transpose_storing_in_order);
PATTERN(transpose_by_tiles);
PATTERN(transpose_by_padded_tiles);
PATTERN(transpose_by_library);

/* The setting is the items per thread. */
enum { MOST_CUB_ITEMS = 32 };
PATTERN(chunk_blocked);
PATTERN(chunk_striped);
PATTERN(chunk_grid_stride);
PATTERN(chunk_by_cub);

/* Each differs from access_ideal in the one way that it is named after, by the setting. */
PATTERN(access_ideal);
PATTERN(access_bytes);
PATTERN(access_offset);
PATTERN(access_step);
PATTERN(access_active);
PATTERN(access_permuted);

/* The setting is the warps per SM. */
PATTERN(occupy_with_words);
PATTERN(occupy_with_vectors);
PATTERN(occupy_with_strided_words);
PATTERN(occupy_with_strided_vectors);
PATTERN(occupy_tuned);
C_LINKAGE struct skip occupancy_skip_reason(unsigned warps);

/* One thread per column, which adds up TABLE_READS words of a table in shared memory. The setting
 * is the bytes of an access, and the pitch the stride between lanes, in those. It is at most 36
 * words. */
enum { TABLE_READS = 512, TABLE_WORDS = 32 * 36 + TABLE_READS };
PATTERN(read_banks);
PATTERN(read_swizzled_banks);

#undef PATTERN

#endif
