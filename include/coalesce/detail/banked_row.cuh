// Moves one struct between shared memory and registers, with no bank conflicts.
#pragma once

#include "coalesce/detail/bytes.cuh"

namespace coalesce::detail {

// Struct `i` of an array in shared memory, as chunks in registers. If it is 2, 4 or 8 chunks long,
// or a multiple, the lanes' chunks of the same number share banks. So lane `i` takes chunk
// c ^ swizzle(i) at step c, and exchanges registers to put them in order.
template <unsigned Bytes>
struct banked_row {
    static constexpr unsigned size = widest_access(Bytes);
    static constexpr unsigned count = Bytes / size;
    static constexpr unsigned ways = count % 8 == 0 ? 8 : widest_access(count);
    bits<size> chunks[count];

    COALESCE_DEVICE void load(const unsigned char *array, unsigned i) {
        const bits<size> *const row = reinterpret_cast<const bits<size> *>(array) + i * count;
#pragma unroll
        for (unsigned c = 0; c < count; c++)
            chunks[c] = row[c ^ swizzle(i)];
        exchange(swizzle(i));
    }

    // This leaves the chunks out of order.
    COALESCE_DEVICE void store(unsigned char *array, unsigned i) {
        bits<size> *const row = reinterpret_cast<bits<size> *>(array) + i * count;
        exchange(swizzle(i));
#pragma unroll
        for (unsigned c = 0; c < count; c++)
            row[c ^ swizzle(i)] = chunks[c];
    }

  private:
    COALESCE_DEVICE static unsigned swizzle(unsigned i) {
        return i / (8 / ways) % ways;
    }

    COALESCE_DEVICE void exchange(unsigned swapped_bits) {
#pragma unroll
        for (unsigned bit = 1; bit < ways; bit *= 2)
#pragma unroll
            for (unsigned c = 0; c < count; c++)
                if (!(c & bit)) {
                    const bits<size> low = chunks[c];
                    const bits<size> high = chunks[c | bit];
                    chunks[c] = swapped_bits & bit ? high : low;
                    chunks[c | bit] = swapped_bits & bit ? low : high;
                }
    }
};

} // namespace coalesce::detail
