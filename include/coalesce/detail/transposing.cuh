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

// x / divisor, for both below 2^16.
struct small_divisor {
    unsigned value, inverse;
    explicit small_divisor(unsigned divisor) : value(divisor), inverse(0x80000000 / divisor + 1) {}
    COALESCE_DEVICE unsigned quotient(unsigned x) const { return __umulhi(2 * x, inverse); }
};

template <class Element>
struct transposition {
    static constexpr bool is_packed = sizeof(Element) < 4 && sizeof(Element) == alignof(Element);
    using word = std::conditional_t<is_packed, unsigned, Element>;
    static constexpr unsigned pack = sizeof(word) / sizeof(Element); // elements per word

    Element *narrow, *wide;
    size_t width, length, total;
    unsigned tile_width, tile_length, tiles_across, tiles_along;
    // A segment is a row of the tile. If the tile has whole rows, `pack` of them make one.
    bool has_whole_rows;
    small_divisor narrow_words{1}, wide_words{1}; // per segment
    unsigned pitch; // in words, and odd so that a column is in all banks

    transposition(Element *of_narrow, Element *of_wide, size_t batches, size_t columns, size_t rows)
        : narrow(of_narrow), wide(of_wide), width(columns), length(rows),
          total(batches * rows * columns) {
        constexpr unsigned elements = TRANSPOSE_TILE_BYTES / sizeof(Element),
                           step = WARP_LANES * pack;
        constexpr unsigned widest = sizeof(Element) == 1         ? 128
                                    : sizeof(Element) <= 4       ? 64
                                    : elements / WARP_LANES < 32 ? elements / WARP_LANES
                                                                 : 32;
        has_whole_rows = width <= widest;
        tile_width = has_whole_rows ? static_cast<unsigned>(width) : widest;
        tile_length = at_least(elements / tile_width / step, 1) * step;
        tiles_across = static_cast<unsigned>((width + tile_width - 1) / tile_width);
        tiles_along = static_cast<unsigned>((length + tile_length - 1) / tile_length);
        const size_t narrow_step = has_whole_rows ? (batches > 1 ? width * length : 0) : width;
        narrow_words = small_divisor((has_whole_rows ? tile_width : tile_width / pack) +
                                     ((start_of(narrow) | narrow_step) % pack != 0));
        wide_words = small_divisor(tile_length / pack + ((start_of(wide) | length) % pack != 0));
        pitch = narrow_words.value | 1;
    }

    __host__ __device__ static size_t start_of(const Element *first) {
        return address_of(first) / sizeof(Element);
    }
    unsigned shared_bytes() const {
        return tile_length / (has_whole_rows ? pack : 1) * pitch * sizeof(word);
    }
};

// One word of a segment: the elements from `first` on, of which those from 0 to `count` are the
// segment's.
template <class Element>
struct segment_word {
    using word = typename transposition<Element>::word;
    static constexpr unsigned pack = transposition<Element>::pack;
    Element *at;
    unsigned segment, number;
    int first, count;

    COALESCE_DEVICE bool has(unsigned k) const {
        return static_cast<unsigned>(first) + k < static_cast<unsigned>(count);
    }
    COALESCE_DEVICE bool exists() const { return first < count; }

    // A word may reach into the next row, but not past either end of the array.
    COALESCE_DEVICE word load(const Element *array, size_t total) const {
        if (pack == 1 || static_cast<size_t>(at - array) <= total - pack)
            return *reinterpret_cast<const word *>(at);
        Element parts[pack] = {};
#pragma unroll
        for (unsigned k = 0; k < pack; k++)
            if (has(k))
                parts[k] = at[k];
        return same_bytes<word>(parts);
    }

    COALESCE_DEVICE void store(word value) const {
        if (pack == 1 || (has(0) && has(pack - 1))) {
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
template <class Element>
struct segments {
    static constexpr unsigned pack = transposition<Element>::pack;
    Element *start;
    size_t stride;
    unsigned number, count, left;
    small_divisor words;

    COALESCE_DEVICE unsigned items() const { return number * words.value; }
    COALESCE_DEVICE unsigned shift_of(unsigned segment) const {
        return (static_cast<unsigned>(transposition<Element>::start_of(start)) +
                segment * static_cast<unsigned>(stride)) %
               pack;
    }
    COALESCE_DEVICE segment_word<Element> operator[](unsigned item) const {
        const unsigned segment = words.quotient(item), word = item - segment * words.value;
        const int first = static_cast<int>(word * pack - shift_of(segment));
        const unsigned own = pack == 1 ? count : min(count, left - segment * count);
        return {start + segment * stride + first, segment, word, first, static_cast<int>(own)};
    }
};

// Loads all of a thread's words of a round before it calls keep(word's place, value) on any.
template <class Element, class Keep>
COALESCE_DEVICE void load_words(const segments<Element> &side, const Element *array, size_t total,
                                Keep keep) {
    constexpr unsigned depth = at_least(32 / sizeof(typename transposition<Element>::word), 1);
    for (unsigned first = threadIdx.x; first < side.items(); first += depth * BLOCK_THREADS) {
        typename transposition<Element>::word values[depth];
        const auto for_round = [&](auto body) {
#pragma unroll
            for (unsigned k = 0; k < depth; k++)
                if (const unsigned item = first + k * BLOCK_THREADS;
                    item < side.items() && side[item].exists())
                    body(side[item], values[k]);
        };
        for_round(
            [&](const segment_word<Element> &at, auto &value) { value = at.load(array, total); });
        for_round(keep);
    }
}

template <class Element, class Make>
COALESCE_DEVICE void store_words(const segments<Element> &side, Make make) {
#pragma unroll 4
    for (unsigned item = threadIdx.x; item < side.items(); item += BLOCK_THREADS)
        if (const segment_word<Element> at = side[item]; at.exists())
            at.store(make(at));
}

template <bool FromNarrow, class Element>
__global__ void __launch_bounds__(BLOCK_THREADS)
    transpose_kernel(const transposition<Element> job) {
    using word = typename transposition<Element>::word;
    constexpr unsigned pack = transposition<Element>::pack;
    const unsigned along = blockIdx.x / job.tiles_across;
    const size_t matrix = along / job.tiles_along * job.width * job.length;
    const size_t column = blockIdx.x % job.tiles_across * size_t{job.tile_width},
                 row = along % job.tiles_along * size_t{job.tile_length};
    const auto columns = static_cast<unsigned>(min(job.width - column, size_t{job.tile_width}));
    const auto rows = static_cast<unsigned>(min(job.length - row, size_t{job.tile_length}));
    const unsigned joined = job.has_whole_rows ? pack : 1;
    const segments<Element> narrow = {job.narrow + matrix + row * job.width + column,
                                      joined * job.width,
                                      (rows + joined - 1) / joined,
                                      joined * columns,
                                      rows * columns,
                                      job.narrow_words};
    const segments<Element> wide = {job.wide + matrix + column * job.length + row,
                                    job.length,
                                    columns,
                                    rows,
                                    rows * columns,
                                    job.wide_words};

    // Rows are dealt into `pack` banks of slots, so that neighbouring lanes find theirs a pitch
    // apart.
    const unsigned bank = job.tile_length / pack * job.pitch;
    const auto word_at = [&](const segment_word<Element> &at) -> word & {
        const unsigned slot = job.has_whole_rows
                                  ? at.segment * job.pitch
                                  : at.segment % pack * bank + at.segment / pack * job.pitch;
        return reinterpret_cast<word *>(block_memory)[slot + at.number];
    };
    const unsigned apart = job.has_whole_rows ? columns : bank * pack;
    const auto element_at = [&](const segment_word<Element> &at, unsigned k) -> Element & {
        const unsigned own = at.first + k;
        return reinterpret_cast<Element *>(
            block_memory)[own / pack * job.pitch * pack + own % pack * apart +
                          narrow.shift_of(own % pack) + at.segment];
    };

    if constexpr (FromNarrow) {
        load_words(narrow, job.narrow, job.total,
                   [&](const segment_word<Element> &at, word value) { word_at(at) = value; });
        __syncthreads();
        store_words(wide, [&](const segment_word<Element> &at) {
            Element parts[pack] = {};
#pragma unroll
            for (unsigned k = 0; k < pack; k++)
                if (at.has(k))
                    parts[k] = element_at(at, k);
            return same_bytes<word>(parts);
        });
    } else {
        load_words(wide, job.wide, job.total, [&](const segment_word<Element> &at, word value) {
            const auto parts = same_bytes<blob_of<Element, pack>>(value);
#pragma unroll
            for (unsigned k = 0; k < pack; k++)
                if (at.has(k))
                    element_at(at, k) = parts.items[k];
        });
        __syncthreads();
        store_words(narrow, word_at);
    }
}

COALESCE_END
