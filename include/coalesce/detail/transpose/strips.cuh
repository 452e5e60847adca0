// Transposes a matrix that has few rows or few columns, a strip at a time.
//
// Of the two matrices, the narrow one has `length` rows of `width` elements, and the wide one
// `width` rows of `length`. A block's strip of the narrow one is contiguous, and moves word by word
// to or from shared memory. A word of the wide one is gathered from its elements there.
#pragma once

#include "coalesce/detail/transpose/words.cuh"

COALESCE_BEGIN(coalesce::detail)

template <class Element>
constexpr unsigned widest_strip = sizeof(Element) > vector_bytes ? warp_lanes / 2
                                                                 : warp_lanes *per_word<Element>;

// A thread has so many words in flight.
template <class Element>
constexpr unsigned slot_depth = at_least(tuning::transpose_thread_bytes / sizeof(word_of<Element>),
                                         1);

// A segment is a contiguous part of a strip: a row of the wide matrix, or as many rows of the
// narrow one as a word has elements. This is how a block covers them. A thread takes a slot, which
// is slot_depth words at equal steps, so that an address costs one addition.
struct coverage {
    unsigned segment_step = 0;
    unsigned word_step = 0;
    unsigned slots = 0;
    divisor slots_per_segment;

    coverage() = default;
    // Segments that are a multiple of `period` apart are aligned alike.
    coverage(unsigned segments, unsigned words, unsigned depth, unsigned period) {
        if (words > (warp_lanes - 1) * depth)
            word_step = (words + depth - 1) / depth;
        else
            segment_step = (segments + depth * period - 1) / (depth * period) * period;
        slots_per_segment = divisor(word_step ? word_step : words);
        slots = slots_per_segment.value * (word_step ? segments : segment_step);
    }
};

template <class Element>
struct strip_job {
    static constexpr unsigned pack = per_word<Element>;

    Element *narrow;
    Element *wide;
    unsigned width;
    size_t length;
    size_t total;
    unsigned strip_length;
    divisor strips;
    bool is_aligned; // Every segment is whole words.
    coverage of_narrow;
    coverage of_wide;
    unsigned pitch; // A narrow segment takes an odd number of words, so a column is in all banks.

    strip_job(Element *narrow_matrix, Element *wide_matrix, size_t batches, size_t narrow_columns,
              size_t narrow_rows)
        : narrow(narrow_matrix), wide(wide_matrix), width(static_cast<unsigned>(narrow_columns)),
          length(narrow_rows), total(batches * narrow_rows * narrow_columns) {
        constexpr unsigned depth = slot_depth<Element>;
        // A ragged segment reaches into one more word.
        const bool narrow_is_ragged = (phase_of(narrow) | width * length) % pack != 0;
        const bool wide_is_ragged = (phase_of(wide) | length) % pack != 0;
        is_aligned = !narrow_is_ragged && !wide_is_ragged;
        const unsigned narrow_words = width + narrow_is_ragged;
        const unsigned most_words =
            tuning::transpose_strip_bytes / sizeof(word_of<Element>) / width;
        const unsigned step = warp_lanes * (most_words < warp_lanes * depth ? 1 : depth);
        const unsigned wide_words = at_least(most_words / step, 1) * step;
        strip_length = (wide_words - wide_is_ragged) * pack;
        strips = divisor((length + strip_length - 1) / strip_length);
        of_narrow = {strip_length / pack, narrow_words, depth, pack};
        of_wide = {width, wide_words, depth, is_aligned ? 1 : pack};
        pitch = narrow_words | 1;
    }

    unsigned shared_bytes() const { return strip_length * pitch * sizeof(Element); }
};

// One word of a segment of `count` elements. A ragged segment's first word starts `shift` early.
template <class Element, bool Aligned>
struct segment_word {
    using word = word_of<Element>;
    static constexpr unsigned pack = per_word<Element>;

    Element *address;
    unsigned segment;
    unsigned number;
    unsigned shift;
    unsigned count;
    unsigned in_strip; // This is where it lies in shared memory.

    COALESCE_DEVICE bool has(unsigned k) const {
        return Aligned || number * pack + k - shift < count;
    }

    COALESCE_DEVICE word load_own_elements() const {
        unpacked<Element> parts = {};
#pragma unroll
        for (unsigned k = 0; k < pack; k++)
            if (has(k))
                parts.elements[k] = address[k];
        return same_bytes<word>(parts);
    }

    COALESCE_DEVICE void store(word value) const {
        if (has(0) && has(pack - 1)) {
            *reinterpret_cast<word *>(address) = value;
            return;
        }
        const auto parts = same_bytes<unpacked<Element>>(value);
#pragma unroll
        for (unsigned k = 0; k < pack; k++)
            if (has(k))
                address[k] = parts.elements[k];
    }
};

// A block's part of one matrix: `number` segments of `count` elements, but no more than `left` in
// all. in_strip(segment, word) has to be linear in both.
template <class Element, bool Aligned>
struct segments {
    using word = word_of<Element>;
    static constexpr unsigned pack = per_word<Element>;
    static constexpr unsigned depth = slot_depth<Element>;

    Element *start;
    size_t stride;
    unsigned number;
    unsigned count;
    unsigned left;
    coverage cover;

    COALESCE_DEVICE unsigned shift_of(unsigned segment) const {
        return Aligned ? 0 : (phase_of(start) + segment * static_cast<unsigned>(stride)) % pack;
    }

    // Calls body(k, word) for each word of a slot.
    template <class InStrip, class Body>
    COALESCE_DEVICE void for_slot(unsigned slot, InStrip in_strip, Body body) const {
        const unsigned segment = cover.slots_per_segment.quotient(slot);
        const unsigned within = slot - segment * cover.slots_per_segment.value;
        const unsigned shift = shift_of(segment);
        Element *const address = start + segment * stride + within * pack - shift;
        segment_word<Element, Aligned> at = {address, segment, within,
                                             shift,   count,   in_strip(segment, within)};
        const size_t step = cover.segment_step * stride + cover.word_step * pack;
        const unsigned step_in_strip = in_strip(cover.segment_step, cover.word_step);
#pragma unroll
        for (unsigned k = 0; k < depth; k++) {
            if (!Aligned)
                at.count = min(count, left - at.segment * count);
            if ((at.segment < number) & (at.number * pack < at.count + shift))
                body(k, at);
            at.address += step;
            at.in_strip += step_in_strip;
            at.segment += cover.segment_step;
            at.number += cover.word_step;
        }
    }

    // A word may reach into the next row, but not past either end of the array.
    template <class InStrip, class Keep>
    COALESCE_DEVICE void load(const Element *array, size_t total, InStrip in_strip,
                              Keep keep) const {
        const auto offset = static_cast<size_t>(start - array);
        const bool is_inside =
            Aligned || (offset >= pack && offset + (number - 1) * stride + count + pack <= total);
#pragma unroll 1
        for (unsigned slot = threadIdx.x; slot < cover.slots; slot += blockDim.x) {
            word values[depth];
            if (!is_inside) {
                for_slot(slot, in_strip,
                         [&](unsigned, const auto &at) { keep(at, at.load_own_elements()); });
                continue;
            }
            for_slot(slot, in_strip, [&](unsigned k, const auto &at) {
                values[k] = *reinterpret_cast<const word *>(at.address);
            });
            __syncwarp(__activemask()); // Without this, the compiler waits for each load in turn.
            for_slot(slot, in_strip, [&](unsigned k, const auto &at) { keep(at, values[k]); });
        }
    }

    template <class InStrip, class Make>
    COALESCE_DEVICE void store(InStrip in_strip, Make make) const {
#pragma unroll 1
        for (unsigned slot = threadIdx.x; slot < cover.slots; slot += blockDim.x)
            for_slot(slot, in_strip, [&](unsigned, const auto &at) { at.store(make(at)); });
    }
};

template <bool FromNarrow, bool Aligned, class Element>
__global__ void
__launch_bounds__(block_threads,
                  COALESCE_BLOCKS_PER_SM(Aligned ? tuning::transpose_blocks<Element> : 4))
    transpose_strips_kernel(const strip_job<Element> job) {
    using word = word_of<Element>;
    using side = segments<Element, Aligned>;
    using site = segment_word<Element, Aligned>;
    constexpr unsigned pack = per_word<Element>;
    const unsigned batch = job.strips.quotient(blockIdx.x);
    const size_t matrix = batch * job.length * job.width;
    const size_t row = (blockIdx.x - batch * job.strips.value) * size_t{job.strip_length};
    const auto rows = static_cast<unsigned>(min(job.length - row, size_t{job.strip_length}));
    const unsigned elements = rows * job.width;
    const side narrow = {job.narrow + matrix + row * job.width,
                         pack * job.width,
                         (rows + pack - 1) / pack,
                         pack * job.width,
                         elements,
                         job.of_narrow};
    const side wide = {job.wide + matrix + row, job.length, job.width, rows, elements, job.of_wide};

    const auto narrow_in_strip = [&](unsigned segment, unsigned number) {
        return segment * job.pitch + number;
    };
    const auto word_at = [&](const site &at) -> word & {
        return reinterpret_cast<word *>(block_memory)[at.in_strip];
    };
    const unsigned segment_elements = job.pitch * pack;
    const auto wide_in_strip = [&](unsigned segment, unsigned number) {
        return number * segment_elements + segment;
    };
    const auto element_at = [&](const site &at, unsigned k) -> Element & {
        const unsigned row_in_segment = (k - at.shift) % pack;
        const unsigned back = k < at.shift ? segment_elements : 0;
        const unsigned offset = row_in_segment * job.width + narrow.shift_of(0) - back;
        return reinterpret_cast<Element *>(block_memory)[at.in_strip + offset];
    };

    if constexpr (FromNarrow) {
        narrow.load(job.narrow, job.total, narrow_in_strip,
                    [&](const site &at, word value) { word_at(at) = value; });
        __syncthreads();
        wide.store(wide_in_strip, [&](const site &at) {
            unpacked<Element> parts = {};
#pragma unroll
            for (unsigned k = 0; k < pack; k++)
                if (at.has(k))
                    parts.elements[k] = element_at(at, k);
            return same_bytes<word>(parts);
        });
    } else {
        wide.load(job.wide, job.total, wide_in_strip, [&](const site &at, word value) {
            const auto parts = same_bytes<unpacked<Element>>(value);
#pragma unroll
            for (unsigned k = 0; k < pack; k++)
                if (at.has(k))
                    element_at(at, k) = parts.elements[k];
        });
        __syncthreads();
        narrow.store(narrow_in_strip, word_at);
    }
}

template <bool FromNarrow, class Element>
cudaError_t transpose_by_strips(Element *narrow, Element *wide, size_t batches, size_t width,
                                size_t length, cudaStream_t stream) {
    const strip_job<Element> job(narrow, wide, batches, width, length);
    const auto kernel = job.is_aligned
                            ? transpose_strips_kernel<FromNarrow, true, Element>
                            : transpose_strips_kernel<FromNarrow, !is_packed<Element>, Element>;
    return launch(kernel, {block_threads, 1, job.shared_bytes()}, batches * job.strips.value,
                  stream, job);
}

COALESCE_END
