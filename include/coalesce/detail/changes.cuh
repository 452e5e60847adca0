// Stores what a functor has changed in a copy, and nothing else. Another thread or stream may be
// writing the rest, and storing its old value back would lose that update.
//
// A change is stored in whole grains, of 4 bytes or of 1: see member_grain.
#pragma once

#include "coalesce/detail/span_copy.cuh"

namespace coalesce::detail {

template <unsigned Grain, class Chunk>
COALESCE_DEVICE bool all_grains_differ(const Chunk &before, const Chunk &after) {
    using words = blob<sizeof(Chunk), at_most(sizeof(Chunk), word_bytes)>;
    const words old_words = same_bytes<words>(before);
    const words new_words = same_bytes<words>(after);
    bool differ = true;
#pragma unroll
    for (unsigned k = 0; k < words::count; k++) {
        const unsigned changed_bits = old_words.chunks[k] ^ new_words.chunks[k];
        if constexpr (Grain == word_bytes)
            differ &= changed_bits != 0;
        else
            differ &= __popc(__vcmpne4(changed_bits, 0)) == 8 * sizeof(typename words::chunk);
    }
    return differ;
}

// One thread stores the changes of one chunk.
template <unsigned Grain, class Chunk>
COALESCE_DEVICE void store_changes(Chunk *to, const Chunk &before, const Chunk &after) {
    if (all_grains_differ<Grain>(before, after)) {
        *to = after;
        return;
    }
    using grains = blob<sizeof(Chunk), Grain>;
    const grains old_grains = same_bytes<grains>(before);
    const grains new_grains = same_bytes<grains>(after);
#pragma unroll
    for (unsigned k = 0; k < grains::count; k++)
        if (new_grains.chunks[k] != old_grains.chunks[k])
            reinterpret_cast<grains *>(to)->chunks[k] = new_grains.chunks[k];
}

// A tile on its way back to global memory, beside a copy of what was loaded. Blocks are whole
// warps.
template <unsigned Grain>
struct changed_tile {
    ragged_span span;
    unsigned char *before; // This lies at the same offset in a vector as the tile.

    COALESCE_DEVICE void remember() const {
        ragged_span(before, span.from, span.bytes).copy_edges();
#pragma unroll 4
        for (unsigned at = span.head + threadIdx.x * vector_bytes; at < span.head + span.body;
             at += blockDim.x * vector_bytes)
            *reinterpret_cast<uint4 *>(before + at) = vector_at(span.from + at);
        __syncthreads();
    }

    COALESCE_DEVICE void store() const {
        constexpr unsigned warp_bytes = warp_lanes * vector_bytes;
        const unsigned end = span.head + span.body;
        __syncthreads();
#pragma unroll 2
        for (unsigned first = span.head + threadIdx.x / warp_lanes * warp_bytes; first < end;
             first += blockDim.x * vector_bytes)
            store_vectors(first, at_most(first + warp_bytes, end));
        if (span.body < span.bytes && threadIdx.x < warp_lanes) {
            store_grains(0, span.head);
            store_grains(end, span.bytes);
        }
    }

  private:
    COALESCE_DEVICE static uint4 vector_at(const unsigned char *bytes) {
        return *reinterpret_cast<const uint4 *>(bytes);
    }

    // A warp stores a vector per lane, if each has changed wholly or not at all.
    COALESCE_DEVICE void store_vectors(unsigned first, unsigned end) const {
        const unsigned at = first + threadIdx.x % warp_lanes * vector_bytes;
        const uint4 old_vector = at < end ? vector_at(before + at) : uint4{};
        const uint4 new_vector = at < end ? vector_at(span.from + at) : uint4{};
        const bool is_same = ((old_vector.x ^ new_vector.x) | (old_vector.y ^ new_vector.y) |
                              (old_vector.z ^ new_vector.z) | (old_vector.w ^ new_vector.w)) == 0;
        const bool is_all_new = all_grains_differ<Grain>(old_vector, new_vector);
        if (!__all_sync(all_lanes, is_same || is_all_new))
            store_grains(first, end);
        else if (is_all_new)
            *reinterpret_cast<uint4 *>(span.to + at) = new_vector;
    }

    // A warp stores a grain per lane, so that each sector is still written by one request.
    COALESCE_DEVICE void store_grains(unsigned first, unsigned end) const {
        using grain = bits<Grain>;
        constexpr unsigned steps = vector_bytes / Grain;
        const unsigned own_first = first + threadIdx.x % warp_lanes * Grain;
        grain old_grains[steps];
        grain new_grains[steps];
#pragma unroll
        for (unsigned step = 0; step < steps; step++) {
            const unsigned at = own_first + step * warp_lanes * Grain;
            old_grains[step] = at < end ? *reinterpret_cast<const grain *>(before + at) : 0;
            new_grains[step] = at < end ? *reinterpret_cast<const grain *>(span.from + at) : 0;
        }
#pragma unroll
        for (unsigned step = 0; step < steps; step++)
            if (new_grains[step] != old_grains[step])
                reinterpret_cast<grain *>(span.to + own_first)[step * warp_lanes] =
                    new_grains[step];
    }
};

} // namespace coalesce::detail
