// The library's building blocks that the suite's tuned kernels borrow, to do for columns and tiles
// what the library does for structs. No other file outside the library reaches into its detail/.
#pragma once

#include "coalesce/detail/compaction.cuh"
#include "coalesce/detail/permute.cuh"
#include "coalesce/detail/warp_rows.cuh"
#include "kernels/tuning.h"

// Its definition comes with coalesce/sort.cuh, which takes long to compile.
COALESCE_BEGIN(coalesce::detail)
template <class Key>
class index_sorter;
COALESCE_END

namespace library {

using coalesce::detail::geometry;
using coalesce::detail::launch;
using coalesce::detail::launch_function;
using coalesce::detail::residency;
using coalesce::detail::tile_geometry;

using coalesce::detail::block_memory;
using coalesce::detail::block_share;
using coalesce::detail::share;

using coalesce::detail::banked_row;
using coalesce::detail::copy_spans_in;
using coalesce::detail::copy_spans_out;
using coalesce::detail::granule_of;
using coalesce::detail::prefetch_span;
using coalesce::detail::same_bytes;
using coalesce::detail::warp_rows;
#if __CUDA_ARCH__ >= 900
using coalesce::detail::start_bulk_load;
#endif

using coalesce::detail::move_items;
using coalesce::detail::progress;
using coalesce::detail::select;
using coalesce::detail::selection;
using coalesce::detail::transfer;

using coalesce::detail::carver;
using coalesce::detail::index_sorter;

} // namespace library
