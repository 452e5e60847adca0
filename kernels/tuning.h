/* The constants of the suite's own tuned kernels, with our reading of why. All were measured on an
 * H100, and most on an H200 too. The library's are in include/coalesce/detail/tuning.cuh. */
#ifndef COALESCE_KERNELS_TUNING_H
#define COALESCE_KERNELS_TUNING_H

enum {
    /* A wider record does not fit a thread's registers. */
    WIDEST_STREAMED_BYTES = 256,
    /* A column's span needs this many records to be a burst for DRAM, and twice that among many. */
    SPAN_RECORDS = 64,
    MANY_SPANS = 16,
    /* Lanes that share structs run in blocks of this size. */
    SHARING_THREADS = 128,
    /* From a row of this size on, shared memory allows a block only one warp. */
    WIDE_ROW_BYTES = 384,
    /* So many loads in flight per thread hide the latency of one column's gather, and of its
       filter. */
    COLUMN_GATHER_DEPTH = 4,
    COLUMN_FILTER_STEPS = 4, /* With 2, keeping 95% gains 5%, and keeping 5% loses 30%. */

    /* intensity: from so many per field on, staging only adds instructions. */
    HIDING_MULTIPLY_ADDS = 256,

    /* stencil: so many cells per block make each stored span a burst. */
    STENCIL_COLUMN_CELLS = 512,
    STENCIL_TILE_CELLS = 256,
    /* A patch of structs has long rows, and reuses each of many planes. */
    STENCIL_PATCH_WIDTH = 256,
    STENCIL_PLANES = 16,

    /* matrix and occupancy: so many loads per thread keep enough bytes in flight. */
    MATRIX_STRIP_ROWS = 4,
    FEW_WARPS_DEPTH = 4,

    /* pixels: with one group of four in flight per thread, planes reach 0.86 of an H200's copy. */
    PIXEL_FOURS_DEPTH = 2,

    /* loads: an SM has so many tiles of 8 KiB on their way. */
    LOADS_TILES_IN_FLIGHT = 6,

    /* product: a thread has so many vectors in flight. A column-major block takes so many columns.
     */
    PRODUCT_DEPTH = 4,
    PRODUCT_BLOCK_COLUMNS = 32,

    /* neighbours: a block of this size pays for loading its window. */
    NEIGHBOUR_THREADS = 512,
    NEIGHBOUR_PARTICLES = 1024,
};

#endif
