/* Every constant that was chosen by measuring, by architecture, with our reading of why.
 * docs/architecture.md says how to tune for a new card. This is in what C11 and constexpr C++ have
 * in common, so that a program which compiles kernels at run time can size their launches. */
#ifndef COALESCE_DETAIL_TUNING_H
#define COALESCE_DETAIL_TUNING_H

#include "coalesce/core/hardware.h"

/* A file is tuned for the oldest architecture that it is compiled for, unless this is defined. */
#ifndef COALESCE_ARCH
#define COALESCE_FIRST(first, ...) first
#define COALESCE_FIRST_OF(...) COALESCE_FIRST(__VA_ARGS__, 0)
#ifdef __CUDA_ARCH_LIST__
#define COALESCE_ARCH COALESCE_FIRST_OF(__CUDA_ARCH_LIST__)
#else
#define COALESCE_ARCH 900
#endif
#endif

/* Each column has a namespace, so that files tuned for different ones can be linked together. */
#if COALESCE_ARCH >= 1200
#define COALESCE_COLUMN(sm_75, sm_80, sm_90, sm_100, sm_120) (sm_120)
#define COALESCE_TUNED for_sm_120
#elif COALESCE_ARCH >= 1000
#define COALESCE_COLUMN(sm_75, sm_80, sm_90, sm_100, sm_120) (sm_100)
#define COALESCE_TUNED for_sm_100
#elif COALESCE_ARCH >= 900
#define COALESCE_COLUMN(sm_75, sm_80, sm_90, sm_100, sm_120) (sm_90)
#define COALESCE_TUNED for_sm_90
#elif COALESCE_ARCH >= 800
#define COALESCE_COLUMN(sm_75, sm_80, sm_90, sm_100, sm_120) (sm_80)
#define COALESCE_TUNED for_sm_80
#else
#define COALESCE_COLUMN(sm_75, sm_80, sm_90, sm_100, sm_120) (sm_75)
#define COALESCE_TUNED for_sm_75
#endif

/* A 0 has not been measured, and takes the value of sm_90. */
#define COALESCE_ROW(name, sm_75, sm_80, sm_90, sm_100, sm_120)                                    \
    name = COALESCE_COLUMN(sm_75, sm_80, sm_90, sm_100, sm_120) +                                  \
           (COALESCE_COLUMN(sm_75, sm_80, sm_90, sm_100, sm_120) == 0) * (sm_90)

#ifdef __cplusplus
namespace coalesce::detail {
using namespace v2;
#endif

enum { BLOCK_THREADS = 256 }; /* of a kernel with one thread per record; no constant to tune */

#ifdef __cplusplus
inline namespace COALESCE_TUNED {
#endif

/* clang-format off */
enum {
    /*                              sm_75, 80,       90, 100, 120 */
    /* An SM keeps DRAM busy with about this many bytes in flight. More resident blocks only scatter
     * the accesses over more DRAM pages. Each further span makes a block live longer. */
    COALESCE_ROW(IN_FLIGHT_BYTES,       0, 0,  52 << 10, 0, 0),
    COALESCE_ROW(IN_FLIGHT_PER_SPAN,    0, 0,   3 << 10, 0, 0),
    COALESCE_ROW(MOST_IN_FLIGHT,        0, 0, 128 << 10, 0, 0),
    /* Smaller tiles retire faster than an SM starts new blocks, and from 8 KiB an H200 loses 4%. */
    COALESCE_ROW(BEST_TILE_BYTES,       0, 0,   4 << 10, 0, 0),
    /* Staging a record of up to 16 bytes gains a little, and only on an array of this size. */
    COALESCE_ROW(NARROW_STAGED_FROM,    0, 0,  16 << 20, 0, 0),
    /* Without staging, each word that a thread stores takes as long as this many bytes of a copy. */
    COALESCE_ROW(DIRECT_STORE_BYTES,    0, 0,        50, 0, 0),
    /* It takes this many warps on an SM to hide what the functor of tabulate loads. */
    COALESCE_ROW(TABULATE_WARPS,        0, 0,        14, 0, 0),
    /* for_each_member: small blocks let the limit on bytes in flight be met closely, and a wider
     * member fills too many registers on its way through shared memory. */
    COALESCE_ROW(MEMBER_THREADS,        0, 0,       128, 0, 0),
    COALESCE_ROW(WIDEST_STAGED_MEMBER,  0, 0,       256, 0, 0),
    /* A gather needs this in flight per thread to hide the map's latency, in at most so many loads. */
    COALESCE_ROW(GATHER_BYTES,          0, 0,        32, 0, 0),
    COALESCE_ROW(GATHER_LOADS,          0, 0,         6, 0, 0),
    /* Its blocks per SM, on sm_90 alone. Unasked, nvcc takes 34 registers, which leaves room for 6. */
    COALESCE_ROW(PERMUTING_BLOCKS,      0, 0,         8, 0, 0),
    /* From this width on a struct is whole sectors enough that shuffling a tile gains nothing. */
    COALESCE_ROW(WIDEST_NEARBY_BYTES,   0, 0,       128, 0, 0),
    /* scatter: L2 keeps an output of this size until its sectors are whole, and one window of a
     * larger one. So many items per thread make a block's run in each window a sector or more. */
    COALESCE_ROW(CACHED_OUTPUT_BYTES,   0, 0,  16 << 20, 0, 0),
    COALESCE_ROW(WINDOW_BYTES,          0, 0,   2 << 20, 0, 0),
    COALESCE_ROW(GROUPED_PER_THREAD,    0, 0,        12, 0, 0),
    /* That pass's blocks per SM, on sm_90 alone. With 3, a large scatter takes 2 to 3% longer. */
    COALESCE_ROW(GROUPING_BLOCKS,       0, 0,         4, 0, 0),
    /* A GPU starts about one block per clock, which is all that a pass costs if it is not needed. */
    COALESCE_ROW(PLACING_THREADS,       0, 0,      1024, 0, 0),
    /* copy_if: tiles are large, as each has to hear from those before it. A wider record is not
     * staged, so that most of a rejected one is never read. */
    COALESCE_ROW(FILTER_TILE_BYTES,     0, 0,  34 << 10, 0, 0),
    COALESCE_ROW(WIDEST_STAGED_FILTER,  0, 0,       160, 0, 0),
    /* A block that waits for those before it loads nothing, so it has L2 fetch this far ahead. */
    COALESCE_ROW(FILTER_AHEAD_BYTES,    0, 0,   4 << 20, 0, 0),
    /* sort: beyond this many, the passes of a merge outnumber those of a radix sort. A narrow
     * record is merged itself, which saves two launches. */
    COALESCE_ROW(MOST_MERGED_RECORDS,   0, 0,  64 << 10, 0, 0),
    COALESCE_ROW(MOST_MERGED_NARROW,    0, 0, 160 << 10, 0, 0),
    /* transpose: a tile of this size makes both its sides bursts for DRAM. */
    COALESCE_ROW(TRANSPOSE_TILE_BYTES,  0, 0,  16 << 10, 0, 0),
    /* What a thread of it loads at once: with fewer, too little is in flight. */
    COALESCE_ROW(TRANSPOSE_THREAD_BYTES, 0, 0,       32, 0, 0),
    /* Its blocks per SM: with more, a thread has too few registers for those loads. sm_75 holds 4. */
    COALESCE_ROW(TRANSPOSE_BLOCKS,      4, 0,         6, 0, 0),
    /* Fewer where two tiles write into one sector, so that L2 has both halves before it evicts. */
    COALESCE_ROW(TRANSPOSE_SHARING_BLOCKS, 0, 0,      4, 0, 0),
    /* coalesce::par: on fewer bytes than this, launches outweigh what it can save. A record has to be
     * this wide for a comparison through an index to beat moving it in every pass of a merge. */
    COALESCE_ROW(POLICY_FROM_BYTES,     0, 0,   1 << 20, 0, 0),
    COALESCE_ROW(INDEX_SORT_FROM_BYTES, 0, 0,        64, 0, 0),

    /* The rest is for the suite's kernels on other layouts. */
    /* A wider record does not fit a thread's registers. */
    COALESCE_ROW(WIDEST_STREAMED_BYTES, 0, 0,       256, 0, 0),
    /* A column's span needs this many records to be a burst for DRAM; twice that among many. */
    COALESCE_ROW(SPAN_RECORDS,          0, 0,        64, 0, 0),
    COALESCE_ROW(MANY_SPANS,            0, 0,        16, 0, 0),
    /* Lanes that share structs: the block, and the row from which shared memory allows only a warp. */
    COALESCE_ROW(SHARING_THREADS,       0, 0,       128, 0, 0),
    COALESCE_ROW(WIDE_ROW_BYTES,        0, 0,       384, 0, 0),
    /* Loads in flight per thread that hide the latency of one column's gather, and of its filter. */
    COALESCE_ROW(COLUMN_GATHER_DEPTH,   0, 0,         4, 0, 0),
    COALESCE_ROW(COLUMN_FILTER_STEPS,   0, 0,         4, 0, 0),
    /* stencil: cells per block that make each stored span a burst, and the blocks per SM that keep
     * tiles on few DRAM pages. A patch of structs has long rows, and reuses each of many planes. */
    COALESCE_ROW(STENCIL_COLUMN_CELLS,  0, 0,       512, 0, 0),
    COALESCE_ROW(STENCIL_TILE_CELLS,    0, 0,       256, 0, 0),
    COALESCE_ROW(STENCIL_TILE_BLOCKS,   0, 0,         4, 0, 0),
    COALESCE_ROW(STENCIL_PATCH_WIDTH,   0, 0,       256, 0, 0),
    COALESCE_ROW(STENCIL_PLANES,        0, 0,        16, 0, 0),
    /* matrix and occupancy: the loads per thread that keep enough bytes in flight. */
    COALESCE_ROW(MATRIX_STRIP_ROWS,     0, 0,         8, 0, 0),
    COALESCE_ROW(FEW_WARPS_DEPTH,       0, 0,         4, 0, 0),
    /* neighbours: a block of this size pays for loading its window. */
    COALESCE_ROW(NEIGHBOUR_THREADS,     0, 0,       512, 0, 0),
    COALESCE_ROW(NEIGHBOUR_PARTICLES,   0, 0,      1024, 0, 0),
};
/* clang-format on */

#ifdef __cplusplus
} // namespace COALESCE_TUNED
} // namespace coalesce::detail
#endif

#endif
