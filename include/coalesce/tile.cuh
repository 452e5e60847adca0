// A block-wide load and store of structs, for your own kernel.
#pragma once

#include "coalesce/detail/rows.cuh"
#include "coalesce/detail/span_copy.cuh"

namespace coalesce {

// Shared memory for a tile of up to `Records` records.
template <class T, unsigned Records>
struct alignas(detail::LINE_BYTES) tile_memory {
    unsigned char bytes[Records * sizeof(T) + detail::LINE_BYTES];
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
// the next kernel. T may be const.
template <class T>
class tile {
    static_assert(detail::check_record<T>());
    static_assert(alignof(T) <= detail::LINE_BYTES, "A tile aligns records to 128 bytes at most.");
    using row = detail::banked_row<sizeof(T)>;

  public:
    // Whether get and set beat a reference: they move wider chunks, or avoid bank conflicts.
    static constexpr bool copies_faster =
        sizeof(T) <= 256 && (row::size > alignof(T) || row::ways > 1);

    template <class Record, unsigned Records>
    COALESCE_DEVICE tile(tile_memory<Record, Records> &memory, T *records, unsigned count)
        : tile(memory.bytes, records, count) {
        static_assert(sizeof(Record) >= sizeof(T), "This tile_memory is for smaller records.");
    }

    // `memory` is shared, aligned to 128 bytes, and 128 bytes larger than the records.
    COALESCE_DEVICE tile(unsigned char *memory, T *records, unsigned count)
        : global(records), shared(memory + detail::address_of(records) % detail::LINE_BYTES),
          bytes(count * sizeof(T)) {}

    COALESCE_DEVICE void load() const {
        detail::fence_bulk_copies();
        __syncthreads(); // the memory may still hold a tile that is being read
        load_first();
    }

    // The same, if no thread of this block has yet used the memory or written these records.
    COALESCE_DEVICE void load_first() const {
        const detail::ragged_span span(shared, global, bytes);
        span.copy_edges();
        detail::copy_spans_in(span.body, span);
    }

    COALESCE_DEVICE void store() const {
        const detail::ragged_span span(global, shared, bytes);
        detail::copy_spans_out(span);
        span.copy_edges();
        __syncthreads();
    }

    // A record where it lies in shared memory.
    COALESCE_DEVICE T &operator[](unsigned i) const { return reinterpret_cast<T *>(shared)[i]; }

    COALESCE_DEVICE auto get(unsigned i) const {
        if constexpr (copies_faster)
            if (has_aligned_rows()) {
                row chunks;
                chunks.load(shared, i);
                return detail::same_bytes<T>(chunks);
            }
        return (*this)[i];
    }

    COALESCE_DEVICE void set(unsigned i, const T &record) const {
        using plain = detail::blob<sizeof(T), detail::widest_access(alignof(T))>;
        if constexpr (copies_faster)
            if (has_aligned_rows())
                return detail::same_bytes<row>(record).store(shared, i);
        // Not an assignment, which a const member would forbid.
        reinterpret_cast<plain *>(shared)[i] = detail::same_bytes<plain>(record);
    }

  private:
    COALESCE_DEVICE bool has_aligned_rows() const {
        return row::size <= alignof(T) || detail::address_of(global) % row::size == 0;
    }

    T *global;
    unsigned char *shared;
    unsigned bytes;
};

} // namespace coalesce
