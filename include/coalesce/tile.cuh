// A block-wide load and store of structs, for your own kernel.
#pragma once

#include "coalesce/detail/banked_row.cuh"
#include "coalesce/detail/span_copy.cuh"
#include "coalesce/traits.cuh"

#include <new>

namespace coalesce {

// Shared memory for a tile of up to `Records` records.
template <class T, unsigned Records>
struct alignas(detail::line_bytes) tile_memory {
    unsigned char bytes[Records * sizeof(T) + detail::line_bytes];
};

// Neighbouring records, which a block moves between global and shared memory as one run of bytes.
// DRAM then sees long bursts whatever the struct looks like.
//
//   __shared__ coalesce::tile_memory<particle, 128> memory;
//   const coalesce::tile<particle> tile(memory, particles + first, count);
//   tile.load();
//   if (threadIdx.x < count) {
//       particle p = tile.get(threadIdx.x);
//       p.x += p.vx * dt;
//       tile.set(threadIdx.x, p);
//   }
//   tile.store();
//
// Every thread of the block calls load and store, which are barriers. What is stored is there for
// the next kernel. T may be const. Unless it moves_as_bytes, each record is copied by itself.
template <class T>
class tile {
    using value = std::remove_const_t<T>;
    using row = detail::banked_row<sizeof(T)>;
    static_assert(std::is_trivially_destructible_v<T>, "A tile never destroys its copies.");
    static_assert(alignof(T) <= detail::line_bytes, "A tile aligns records to 128 bytes at most.");

  public:
    // Whether get and set beat a reference: they move wider chunks, or avoid bank conflicts.
    static constexpr bool copies_faster =
        moves_as_bytes<value> && sizeof(T) <= 256 && (row::size > alignof(T) || row::ways > 1);

    template <class Record, unsigned Records>
    COALESCE_DEVICE tile(tile_memory<Record, Records> &memory, T *records, unsigned count)
        : tile(memory.bytes, records, count) {
        static_assert(sizeof(Record) >= sizeof(T), "This tile_memory is for smaller records.");
    }

    // `memory` is shared, aligned to 128 bytes, and 128 bytes larger than the records.
    COALESCE_DEVICE tile(unsigned char *memory, T *records, unsigned count)
        : global(records), shared(memory + detail::address_of(records) % detail::line_bytes),
          bytes(count * sizeof(T)) {}

    COALESCE_DEVICE void load() const {
        detail::fence_bulk_copies();
        __syncthreads(); // The memory may still hold a tile that is being read.
        load_first();
    }

    // The same, if no thread of this block has yet used the memory or written these records.
    COALESCE_DEVICE void load_first() const {
        if constexpr (moves_as_bytes<value>) {
            const detail::ragged_span span = inward();
            span.copy_edges();
            detail::copy_spans_in(span.body, span);
        } else {
            for_own_records([&](unsigned i) { set(i, global[i]); });
            __syncthreads();
        }
    }

    COALESCE_DEVICE void store() const {
        if constexpr (moves_as_bytes<value>) {
            const detail::ragged_span span = outward();
            detail::copy_spans_out(span);
            span.copy_edges();
        } else {
            __syncthreads();
            for_own_records([&](unsigned i) { global[i] = (*this)[i]; });
        }
        __syncthreads();
    }

    // A record where it lies in shared memory.
    COALESCE_DEVICE T &operator[](unsigned i) const { return reinterpret_cast<T *>(shared)[i]; }

    COALESCE_DEVICE value get(unsigned i) const {
        if constexpr (copies_faster) {
            if (has_aligned_rows()) {
                row chunks;
                chunks.load(shared, i);
                return detail::same_bytes<value>(chunks);
            }
        }
        return (*this)[i];
    }

    COALESCE_DEVICE void set(unsigned i, const T &record) const {
        if constexpr (copies_faster) {
            if (has_aligned_rows())
                return detail::same_bytes<row>(record).store(shared, i);
        }
        // The tile may not have been loaded, so there may be no record to assign to.
        using plain = detail::blob_like<T>;
        if constexpr (moves_as_bytes<value>)
            reinterpret_cast<plain *>(shared)[i] = detail::same_bytes<plain>(record);
        else
            new (shared + i * sizeof(T)) value(record);
    }

    // The tile's bytes, for a block that moves several tiles in one copy.
    COALESCE_DEVICE detail::ragged_span inward() const { return {shared, global, bytes}; }
    COALESCE_DEVICE detail::ragged_span outward() const { return {global, shared, bytes}; }

  private:
    COALESCE_DEVICE bool has_aligned_rows() const {
        return row::size <= alignof(T) || detail::address_of(global) % row::size == 0;
    }

    template <class Body>
    COALESCE_DEVICE void for_own_records(Body body) const {
        for (unsigned i = detail::thread_rank(); i < bytes / sizeof(T); i += detail::thread_count())
            body(i);
    }

    T *global;
    unsigned char *shared;
    unsigned bytes;
};

} // namespace coalesce
