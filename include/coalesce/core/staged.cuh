// An array of structs that a block holds in shared memory.
#ifndef COALESCE_V2_STAGED_CUH
#define COALESCE_V2_STAGED_CUH

#include "coalesce/core/span_copy.cuh"

#ifdef __CUDACC__
namespace coalesce {
namespace v2 {

// Struct `i` of an array in shared memory, as chunks in registers. If it is 2, 4 or 8 chunks long,
// or a multiple, the lanes' chunks of the same number share banks. So lane `i` takes chunk
// c ^ key(i) at step c, and exchanges registers to put them in order.
template <unsigned Bytes>
struct banked_row {
    static constexpr unsigned size = widest_access(Bytes), count = Bytes / size;
    static constexpr unsigned ways = count % 8 == 0 ? 8 : widest_access(count);
    bits<size> chunks[count];

    COALESCE_DEVICE void load(const unsigned char *array, unsigned i) {
        const bits<size> *const row = reinterpret_cast<const bits<size> *>(array) + i * count;
#pragma unroll
        for (unsigned c = 0; c < count; c++)
            chunks[c] = row[c ^ key(i)];
        exchange(key(i));
    }

    // Leaves the chunks out of order.
    COALESCE_DEVICE void store(unsigned char *array, unsigned i) {
        bits<size> *const row = reinterpret_cast<bits<size> *>(array) + i * count;
        exchange(key(i));
#pragma unroll
        for (unsigned c = 0; c < count; c++)
            row[c ^ key(i)] = chunks[c];
    }

  private:
    COALESCE_DEVICE static unsigned key(unsigned i) {
        return i / (8 / ways) % ways;
    }

    COALESCE_DEVICE void exchange(unsigned key) {
#pragma unroll
        for (unsigned bit = 1; bit < ways; bit *= 2)
#pragma unroll
            for (unsigned c = 0; c < count; c++)
                if (!(c & bit)) {
                    const bits<size> low = chunks[c], high = chunks[c | bit];
                    chunks[c] = key & bit ? high : low;
                    chunks[c | bit] = key & bit ? low : high;
                }
    }
};

template <class T>
struct without_const {
    using type = T;
};
template <class T>
struct without_const<const T> : without_const<T> {};

template <bool>
struct when {};

// `count` neighbouring records of global memory. coalesce::tile has the manual.
template <class T>
class staged {
    using value = typename without_const<T>::type;
    using row = banked_row<sizeof(T)>;

  public:
    // Whether get and set beat a reference: they move wider chunks, or avoid bank conflicts.
    static constexpr bool copies_faster =
        sizeof(T) <= 256 && (row::size > alignof(T) || row::ways > 1);

    // `memory` is shared, aligned to 128 bytes, and 128 bytes larger than the records.
    COALESCE_DEVICE staged(unsigned char *memory, T *records, unsigned count)
        : global(records), shared(memory + address_of(records) % LINE_BYTES),
          bytes(count * sizeof(T)) {}

    COALESCE_DEVICE ragged_span inward() const { return {shared, global, bytes}; }
    COALESCE_DEVICE ragged_span outward() const { return {global, shared, bytes}; }

    COALESCE_DEVICE void load() const {
        fence_bulk_copies();
        __syncthreads(); // the memory may still hold a tile that is being read
        load_first();
    }

    // The same, if no thread of this block has yet used the memory or written these records.
    COALESCE_DEVICE void load_first() const {
        const ragged_span span = inward();
        span.copy_edges();
        copy_spans_in(span.body, span);
    }

    COALESCE_DEVICE void store() const {
        const ragged_span span = outward();
        copy_spans_out(span);
        span.copy_edges();
        __syncthreads();
    }

    // A record where it lies in shared memory.
    COALESCE_DEVICE T &operator[](unsigned i) const { return reinterpret_cast<T *>(shared)[i]; }

    COALESCE_DEVICE value get(unsigned i) const { return get(i, when<copies_faster>()); }
    COALESCE_DEVICE void set(unsigned i, const T &record) const {
        set(i, record, when<copies_faster>());
    }

  private:
    COALESCE_DEVICE bool has_aligned_rows() const {
        return row::size <= alignof(T) || address_of(global) % row::size == 0;
    }

    COALESCE_DEVICE value get(unsigned i, when<false>) const { return (*this)[i]; }
    COALESCE_DEVICE value get(unsigned i, when<true>) const {
        if (!has_aligned_rows())
            return (*this)[i];
        row chunks;
        chunks.load(shared, i);
        return same_bytes<value>(chunks);
    }

    // Not an assignment, which a const member would forbid.
    COALESCE_DEVICE void set(unsigned i, const T &record, when<false>) const {
        using plain = blob<sizeof(T), widest_access(alignof(T))>;
        reinterpret_cast<plain *>(shared)[i] = same_bytes<plain>(record);
    }
    COALESCE_DEVICE void set(unsigned i, const T &record, when<true>) const {
        if (has_aligned_rows())
            same_bytes<row>(record).store(shared, i);
        else
            set(i, record, when<false>());
    }

    T *global;
    unsigned char *shared;
    unsigned bytes;
};

} // namespace v2
} // namespace coalesce
#endif

#endif
