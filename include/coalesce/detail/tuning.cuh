// Every constant that was chosen by measuring, with our reading of why. All were measured on an
// H100, and most on an H200 too, unless they say otherwise. docs/architecture.md says how to tune
// for a new card.
#pragma once

#include "coalesce/detail/hardware.cuh"

namespace coalesce::detail::tuning {

// ---- What depends on the card, which is asked at run time.

// An SM keeps DRAM busy with about this many bytes in flight. More resident blocks only scatter the
// accesses over more DRAM pages.
COALESCE_HOST_DEVICE constexpr unsigned in_flight_bytes(int major_capability) {
    if (major_capability >= 10)
        return 64 << 10; // This is CUB's figure, and we have not measured it.
    if (major_capability == 9)
        return 52 << 10;
    if (major_capability == 8)
        return 16 << 10; // This is CUB's figure, and we have not measured it.
    return 12 << 10;     // This is CUB's figure, and we have not measured it.
}

// L2 keeps about this much of a kernel's output while its input streams through: the largest power
// of two within a third of its size.
constexpr size_t fewest_cached_bytes = 256 << 10;
COALESCE_HOST_DEVICE constexpr size_t cached_bytes(size_t l2_bytes) {
    size_t bytes = fewest_cached_bytes;
    while (2 * bytes <= l2_bytes / 3)
        bytes *= 2;
    return bytes;
}

// ---- Tiles.

// Each further span of a tile makes its block live longer, so more has to be in flight.
constexpr unsigned in_flight_per_span = 3 << 10;
constexpr unsigned most_in_flight = 128 << 10;
// Smaller tiles retire faster than an SM starts new blocks, and from 8 KiB an H200 loses 4%.
constexpr unsigned best_tile_bytes = 4 << 10;
// Staging a record of up to 16 bytes gains a little, and only on an array of this size.
constexpr unsigned narrow_staged_from = 16 << 20;
// Without staging, each word that a thread stores takes as long as this many bytes of a copy.
constexpr unsigned direct_store_bytes = 50;
// A thread spends so long on a wider record that an SM needs all the blocks that it can hold.
constexpr unsigned widest_quick_record = 256;
// Records under a word take many instructions too, so their blocks are small and not limited.
constexpr unsigned subword_threads = 128;
// Where a wider record just fails to fit the registers, ptxas can settle for 32 and spill it all,
// which triples the time. It does not if told that one block for each SM is enough.
constexpr unsigned widest_unbounded_record = 512;
// It takes this many warps on an SM to hide what the functor of tabulate loads.
constexpr unsigned tabulate_warps = 14;
// A tile of wide records has few threads, and this many keep up with looking for its changes.
constexpr unsigned comparing_threads = 64;

// ---- Direct access.

// Fewer records than this need a thread each to fill the GPU.
constexpr size_t several_steps_from = 256 << 10;
// Outside a loop, nvcc can leave a wider record in local memory, which doubles the time.
constexpr unsigned widest_unlooped_record = 128;

// ---- Conversion to structs.

// A block loads its fields one by one, so it lives longer than one that copies in bulk.
constexpr unsigned converting_extra_blocks = 2;

// ---- for_each_member.

// Small blocks let the limit on bytes in flight be met closely.
constexpr unsigned member_threads = 128;
// A wider member fills too many registers on its way through shared memory.
constexpr unsigned widest_staged_member = 256;

// ---- gather and scatter.

// A gather needs this much in flight per thread to hide the map's latency, in at most so many
// loads.
constexpr unsigned gather_bytes = 32;
constexpr unsigned gather_loads = 6;
// From this width on, a struct has so many whole sectors that shuffling a tile gains nothing.
constexpr unsigned widest_nearby_bytes = 128;
// A large scatter stores one window of its output at a time, and L2 holds this many of them.
constexpr unsigned cached_windows = 8;
// So many items per thread make a block's run in each window a sector or more.
constexpr unsigned grouped_per_thread = 12;
// A GPU starts about one block per clock, which is all that a pass costs if it is not needed. So
// the blocks are large, and each pass has only so many for each SM.
constexpr unsigned placing_threads = 1024;
constexpr unsigned placing_blocks = 2;
// With more values per thread, the stores of a pass spread over more windows. A map that is
// followed directly has no windows, and needs more in flight.
template <class Value>
constexpr unsigned placing_depth = sizeof(Value) <= word_bytes ? 2 : 1;
template <class Value>
constexpr unsigned direct_placing_depth = sizeof(Value) <= word_bytes ? 4 : 3;
// With one block fewer, a large scatter takes 2 to 8% longer.
template <class Value>
constexpr unsigned grouping_blocks = sizeof(Value) <= word_bytes ? 4 : 3;
// Unasked, nvcc leaves registers for 6 of these on an SM.
constexpr unsigned permuting_blocks = 8;

// ---- copy_if.

// Tiles are large, as each has to hear from those before it.
constexpr unsigned filter_tile_bytes = 34 << 10;
// A wider record is not staged, so that most of a rejected one is never read.
constexpr unsigned widest_staged_filter = 160;
// A block that waits for earlier ones loads nothing, so it has L2 fetch a later block's tile. That
// lies ahead by this part of cached_bytes.
constexpr unsigned filter_ahead_divisor = 4;
// Where each thread reads its own records, so many loads in flight hide their latency.
constexpr unsigned direct_filter_steps = 4;

// ---- sort.

// Beyond this many records, the passes of a merge outnumber those of a radix sort.
constexpr size_t most_merged_records = 64 << 10;
// A narrow record is merged itself, which saves two launches.
constexpr size_t most_merged_narrow = 160 << 10;

// ---- transpose.

// L1 holds a smaller matrix, so it needs no shared memory.
constexpr unsigned transpose_from_bytes = 1 << 10;

struct transpose_tile {
    unsigned row_words;
    unsigned rows;
};

// Both sides of a tile have to be bursts for DRAM.
constexpr transpose_tile transpose_tile_of(size_t element_bytes, unsigned per_word) {
    if (per_word > 1)
        return {32, 128};
    if (element_bytes <= word_bytes)
        return {64, 64};
    if (element_bytes <= 2 * word_bytes)
        return {32, 64};
    return {element_bytes <= vector_bytes ? 32U : 16U, 32};
}

// A band of so many tiles fetches few lines twice. A wider one scatters the stores.
constexpr unsigned transpose_band_tiles = 16;

// A strip of this size makes bursts of the rows of a matrix that has few.
constexpr unsigned transpose_strip_bytes = 16 << 10;
// A thread loads this much at once. With less, too little is in flight.
constexpr unsigned transpose_thread_bytes = 32;
// With more blocks per SM, a thread has too few registers for those loads.
template <class Element>
constexpr unsigned transpose_blocks = sizeof(Element) == word_bytes ? 8 : 6;

// ---- coalesce::par.

// On fewer bytes than this, launches outweigh what the policy can save.
constexpr size_t policy_from_bytes = 1 << 20;
// It keeps this much device memory between calls, as cudaMalloc takes longer than a small call.
constexpr size_t kept_bytes = 32 << 20;
// A record has to be this wide for a comparison through an index to beat moving it in every pass of
// a merge. Thrust moves an aligned one in vectors, which is quicker.
constexpr size_t index_sort_from_bytes = 64;
constexpr size_t aligned_index_sort_from_bytes = 128;
// A functor with a loop may need more warps than fit beside the tiles of a wider record.
constexpr size_t widest_looping_transform = 128;

} // namespace coalesce::detail::tuning
