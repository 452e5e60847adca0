// The kernel that transposes through a tile in shared memory.
//
// Of the two matrices, one has rows of `width` elements and the other of `length`, which is no
// less. Global memory is accessed in aligned words, whatever the rows' alignment. The narrow matrix
// moves word by word to or from the tile, and a word of the long one is gathered from its elements
// there.
#pragma once

#include "coalesce/detail/launch.cuh"

COALESCE_BEGIN(coalesce::detail)

template <class Item, unsigned Count>
struct blob_of {
    Item items[Count];
};

// x / divisor for x below 2^31, by a multiplication.
struct divisor {
    unsigned value, shift = 0, inverse;

    explicit divisor(size_t by = 1) : value(static_cast<unsigned>(by)) {
        while (size_t{1} << shift < by)
            shift++;
        inverse = static_cast<unsigned>(((size_t{1} << (31 + shift)) + by - 1) / by);
    }
    COALESCE_DEVICE unsigned quotient(unsigned x) const {
        return __umulhi(2 * x, inverse) >> shift;
    }
};

template <class Element>
struct words_of {
    static constexpr bool is_packed = sizeof(Element) < 4 && sizeof(Element) == alignof(Element);
    using word = std::conditional_t<is_packed, unsigned, Element>;
    static constexpr unsigned pack = sizeof(word) / sizeof(Element); // elements per word
    static constexpr unsigned depth = at_least(tuning::transpose_thread_bytes / sizeof(word), 1);
};

// How a block covers the segments of a tile. A thread takes a slot, which is `depth` words at equal
// steps, so that an address costs one addition. The kernel is otherwise bound by its instructions.
struct coverage {
    unsigned words = 0; // per segment
    unsigned segment_step = 0, word_step = 0, slots = 0;
    divisor slots_per_segment;

    coverage() = default;
    // Segments that are a multiple of `period` apart are aligned alike.
    coverage(unsigned segments, unsigned per_segment, unsigned depth, unsigned period)
        : words(per_segment) {
        if (words > (warp_lanes - 1) * depth)
            word_step = (words + depth - 1) / depth;
        else
            segment_step = (segments + depth * period - 1) / (depth * period) * period;
        slots_per_segment = divisor(word_step ? word_step : words);
        slots = slots_per_segment.value * (word_step ? segments : segment_step);
    }
};

template <class Element>
struct transposition : words_of<Element> {
    using words_of<Element>::pack, words_of<Element>::depth;

    Element *narrow, *wide;
    size_t width, length, total;
    unsigned tile_width, tile_length;
    divisor tiles_across, tiles_along;
    // A segment is a row of the tile. If the tile has whole rows, `pack` of them make one.
    bool has_whole_rows;
    bool is_aligned; // every segment is whole words
    coverage of_narrow, of_wide;
    // In words. `pack` rows are an odd number of them, so that a column is in all banks.
    unsigned pitch, skew;

    transposition(Element *narrow_matrix, Element *wide_matrix, size_t batches, size_t columns,
                  size_t rows)
        : narrow(narrow_matrix), wide(wide_matrix), width(columns), length(rows),
          total(batches * rows * columns) {
        constexpr unsigned widest = warp_lanes * pack;
        has_whole_rows = width <= widest;
        const size_t narrow_step = has_whole_rows ? (batches > 1 ? width * length : 0) : width;
        // A ragged segment reaches into one more word, and is that much shorter to make up for it.
        const bool narrow_is_ragged = (start_of(narrow) | narrow_step) % pack != 0,
                   wide_is_ragged = (start_of(wide) | length) % pack != 0;
        is_aligned = !narrow_is_ragged && !wide_is_ragged;
        tile_width =
            has_whole_rows ? static_cast<unsigned>(width) : widest - narrow_is_ragged * pack;
        const unsigned narrow_words =
            (has_whole_rows ? tile_width : tile_width / pack) + narrow_is_ragged;
        const unsigned most_words =
                           tuning::transpose_tile_bytes / sizeof(Element) / pack / tile_width,
                       step = warp_lanes * (most_words < warp_lanes * depth ? 1 : depth),
                       wide_words = at_least(most_words / step, 1) * step;
        tile_length = (wide_words - wide_is_ragged) * pack;
        tiles_across = divisor((width + tile_width - 1) / tile_width);
        tiles_along = divisor((length + tile_length - 1) / tile_length);
        of_narrow = {tile_length / (has_whole_rows ? pack : 1), narrow_words, depth, pack};
        of_wide = {tile_width, wide_words, depth, is_aligned ? 1 : pack};
        skew = !has_whole_rows && pack > 1;
        pitch = narrow_words | !skew;
    }

    __host__ __device__ static size_t start_of(const Element *first) {
        return address_of(first) / sizeof(Element);
    }
    unsigned shared_bytes() const {
        return tile_length / pack * ((has_whole_rows ? 1 : pack) * pitch + skew) * pack *
               sizeof(Element);
    }
};

// One word of a segment: its `number`-th, which starts `shift` elements early if the segment is
// ragged. The segment has `count` elements.
template <class Element, bool Aligned>
struct segment_word : words_of<Element> {
    using typename words_of<Element>::word;
    using words_of<Element>::pack;
    Element *at;
    unsigned segment, number, shift, count;
    unsigned in_tile; // where it is in shared memory

    COALESCE_DEVICE bool has(unsigned k) const {
        return Aligned || number * pack + k - shift < count;
    }

    COALESCE_DEVICE word load_own_elements() const {
        Element parts[pack] = {};
#pragma unroll
        for (unsigned k = 0; k < pack; k++)
            if (has(k))
                parts[k] = at[k];
        return same_bytes<word>(parts);
    }

    COALESCE_DEVICE void store(word value) const {
        if (has(0) && has(pack - 1)) {
            *reinterpret_cast<word *>(at) = value;
            return;
        }
        const auto parts = same_bytes<blob_of<Element, pack>>(value);
#pragma unroll
        for (unsigned k = 0; k < pack; k++)
            if (has(k))
                at[k] = parts.items[k];
    }
};

// A block's part of one matrix: segments of `count` elements, but no more than `left` in all.
// in_tile(segment, word) is linear in both for the steps that a slot takes.
template <class Element, bool Aligned>
struct segments : words_of<Element> {
    using typename words_of<Element>::word;
    using words_of<Element>::pack, words_of<Element>::depth;
    Element *start;
    size_t stride;
    unsigned number, count, left;
    coverage cover;

    COALESCE_DEVICE unsigned shift_of(unsigned segment) const {
        const auto first = static_cast<unsigned>(transposition<Element>::start_of(start));
        return Aligned ? 0 : (first + segment * static_cast<unsigned>(stride)) % pack;
    }

    // Calls body(k, word) for each word of a slot.
    template <class InTile, class Body>
    COALESCE_DEVICE void for_slot(unsigned slot, InTile in_tile, Body body) const {
        const unsigned segment = cover.slots_per_segment.quotient(slot),
                       within = slot - segment * cover.slots_per_segment.value,
                       shift = shift_of(segment);
        segment_word<Element, Aligned> at = {{},
                                             start + segment * stride + within * pack - shift,
                                             segment,
                                             within,
                                             shift,
                                             count,
                                             in_tile(segment, within)};
        const size_t step = cover.segment_step * stride + cover.word_step * pack;
        const unsigned step_in_tile = in_tile(cover.segment_step, cover.word_step);
#pragma unroll
        for (unsigned k = 0; k < depth; k++) {
            if (!Aligned)
                at.count = min(count, left - at.segment * count);
            if ((at.segment < number) & (at.number * pack < at.count + shift))
                body(k, at);
            at.at += step;
            at.in_tile += step_in_tile;
            at.segment += cover.segment_step;
            at.number += cover.word_step;
        }
    }

    // A word may reach into the next row, but not past either end of the array.
    template <class InTile, class Keep>
    COALESCE_DEVICE void load(const Element *array, size_t total, InTile in_tile, Keep keep) const {
        const auto offset = static_cast<size_t>(start - array);
        const bool is_inside =
            Aligned || (offset >= pack && offset + (number - 1) * stride + count + pack <= total);
#pragma unroll 1
        for (unsigned slot = threadIdx.x; slot < cover.slots; slot += block_threads) {
            word values[depth];
            if (!is_inside) {
                for_slot(slot, in_tile,
                         [&](unsigned, const auto &at) { keep(at, at.load_own_elements()); });
                continue;
            }
            for_slot(slot, in_tile, [&](unsigned k, const auto &at) {
                values[k] = *reinterpret_cast<const word *>(at.at);
            });
            __syncwarp(__activemask()); // or the compiler waits for each load before the next
            for_slot(slot, in_tile, [&](unsigned k, const auto &at) { keep(at, values[k]); });
        }
    }

    template <class InTile, class Make>
    COALESCE_DEVICE void store(InTile in_tile, Make make) const {
#pragma unroll 1
        for (unsigned slot = threadIdx.x; slot < cover.slots; slot += block_threads)
            for_slot(slot, in_tile, [&](unsigned, const auto &at) { at.store(make(at)); });
    }
};

template <bool FromNarrow, bool Aligned, class Element>
__global__ void __launch_bounds__(block_threads,
                                  COALESCE_BLOCKS_PER_SM(Aligned ? tuning::transpose_blocks : 4))
    transpose_kernel(const transposition<Element> job) {
    using word = typename words_of<Element>::word;
    using side = segments<Element, Aligned>;
    using place = segment_word<Element, Aligned>;
    constexpr unsigned pack = words_of<Element>::pack;
    const unsigned along = job.tiles_across.quotient(blockIdx.x),
                   batch = job.tiles_along.quotient(along);
    const size_t matrix = batch * job.width * job.length;
    const size_t column = (blockIdx.x - along * job.tiles_across.value) * size_t{job.tile_width};
    const size_t row = (along - batch * job.tiles_along.value) * size_t{job.tile_length};
    const auto columns = static_cast<unsigned>(min(job.width - column, size_t{job.tile_width}));
    const auto rows = static_cast<unsigned>(min(job.length - row, size_t{job.tile_length}));
    const unsigned joined = job.has_whole_rows ? pack : 1;
    const side narrow = {{},
                         job.narrow + matrix + row * job.width + column,
                         joined * job.width,
                         job.has_whole_rows ? (rows + pack - 1) / pack : rows,
                         joined * columns,
                         rows * columns,
                         job.of_narrow};
    const side wide = {{},         job.wide + matrix + column * job.length + row,
                       job.length, columns,
                       rows,       rows * columns,
                       job.of_wide};

    // Every `pack` rows start a word further on, so that neighbouring lanes use neighbouring banks.
    const auto narrow_in_tile = [&](unsigned segment, unsigned number) {
        return segment * job.pitch + (pack == 1 ? 0 : segment / pack * job.skew) + number;
    };
    const auto word_at = [&](const place &at) -> word & {
        return reinterpret_cast<word *>(block_memory)[at.in_tile];
    };
    const unsigned row_apart = job.has_whole_rows ? columns : job.pitch * pack;
    const unsigned pack_apart =
        (job.has_whole_rows ? job.pitch : pack * job.pitch + job.skew) * pack;
    const auto wide_in_tile = [&](unsigned segment, unsigned number) {
        return number * pack_apart + segment;
    };
    const auto element_at = [&](const place &at, unsigned k) -> Element & {
        const unsigned part = (k - at.shift) % pack, offset = part * row_apart +
                                                              narrow.shift_of(part) -
                                                              (k < at.shift ? pack_apart : 0);
        return reinterpret_cast<Element *>(block_memory)[at.in_tile + offset];
    };

    if constexpr (FromNarrow) {
        narrow.load(job.narrow, job.total, narrow_in_tile,
                    [&](const place &at, word value) { word_at(at) = value; });
        __syncthreads();
        wide.store(wide_in_tile, [&](const place &at) {
            Element parts[pack] = {};
#pragma unroll
            for (unsigned k = 0; k < pack; k++)
                if (at.has(k))
                    parts[k] = element_at(at, k);
            return same_bytes<word>(parts);
        });
    } else {
        wide.load(job.wide, job.total, wide_in_tile, [&](const place &at, word value) {
            const auto parts = same_bytes<blob_of<Element, pack>>(value);
#pragma unroll
            for (unsigned k = 0; k < pack; k++)
                if (at.has(k))
                    element_at(at, k) = parts.items[k];
        });
        __syncthreads();
        narrow.store(narrow_in_tile, word_at);
    }
}

COALESCE_END
