// Transposes a matrix whose sides are both long, a tile at a time.
//
// A store to part of a sector makes L2 fetch the rest from DRAM. So each row of the output is cut
// at multiples of 32 bytes, wherever the row starts. A tile's columns then begin at different rows
// of the input, and the block loads a halo of earlier rows to have them all. Consecutive blocks go
// down the input, so that L2 still holds the halo.
#pragma once

#include "coalesce/detail/span_copy.cuh"
#include "coalesce/detail/transpose/words.cuh"

COALESCE_BEGIN(coalesce::detail)

// L2 fetches the whole line, whose rest the next tile will want. That gains 3% on odd rows.
template <class Word>
COALESCE_DEVICE Word load_with_its_line(const Word *address) {
#if __CUDA_ARCH__ >= 750
    if constexpr (sizeof(Word) == word_bytes && alignof(Word) == word_bytes) {
        unsigned loaded = 0;
        asm volatile("ld.global.L2::128B.b32 %0, [%1];" : "=r"(loaded) : "l"(address));
        return same_bytes<Word>(loaded);
    } else
#endif
        return *address;
}

// A tile has `Rows` rows of `RowWords` words of the input.
template <class Element, unsigned RowWords, unsigned Rows>
struct tile_shape {
    using element = Element;
    static constexpr unsigned row_words = RowWords;
    static constexpr unsigned rows = Rows;
    static constexpr unsigned threads = block_threads;
    static constexpr unsigned pack = per_word<Element>;

    static constexpr bool divides_a_sector =
        sizeof(Element) == alignof(Element) && sizeof(Element) < sector_bytes;
    static constexpr unsigned halo = divides_a_sector ? sector_bytes / sizeof(Element) : 0;

    // The lanes of a warp read every `pack`-th row. Those lie together in a plane of shared memory,
    // an odd number of words apart, so that the lanes use all the banks.
    static constexpr unsigned pitch = RowWords + 1;
    static constexpr unsigned plane = (Rows + halo) / pack * pitch;
    static constexpr unsigned shared_bytes = pack * plane * sizeof(word_of<Element>);

    COALESCE_DEVICE static unsigned word_of_row(unsigned row) {
        return row % pack * plane + row / pack * pitch;
    }

    // These keep a thread's alignment in a word the same at each of its steps.
    static_assert(threads / RowWords % pack == 0 && threads / warp_lanes % pack == 0);
    static_assert(Rows % (warp_lanes * pack) == 0);
};

template <class Shape, class Element = typename Shape::element>
struct tiled_job {
    const Element *in;
    Element *out;
    size_t rows;
    size_t columns;
    size_t total;
    bool needs_halo;
    unsigned tile_columns;
    divisor band_tiles; // A band is so many tiles wide, and the last may reach past the matrix.
    divisor tiles_down;
    divisor bands;

    tiled_job(const Element *from, Element *to, size_t batches, size_t in_rows, size_t in_columns,
              size_t cached_bytes)
        : in(from), out(to), rows(in_rows), columns(in_columns), total(batches * rows * columns) {
        needs_halo = Shape::halo > 0 && (phase_of(out) | rows) % at_least(Shape::halo, 1) != 0;
        // A row that starts inside a word reaches into one more, so the tile is a word narrower.
        const bool is_ragged = (phase_of(in) | columns) % Shape::pack != 0;
        tile_columns = (Shape::row_words - is_ragged) * Shape::pack;
        const size_t covered_rows = rows + (needs_halo ? Shape::halo - 1 : 0);
        tiles_down = divisor((covered_rows + Shape::rows - 1) / Shape::rows);
        // Rows that do not start on a line share lines with the next tile across. L2 loses them on
        // the way down a tall matrix, so there the blocks go down a band of several tiles.
        const bool shares_lines = (address_of(in) | columns * sizeof(Element)) % line_bytes != 0;
        const bool is_tall = rows > cached_bytes / (2 * tile_columns * sizeof(Element));
        const size_t widest_band = shares_lines && is_tall ? tuning::transpose_band_tiles : 1;
        const size_t tiles_across = (columns + tile_columns - 1) / tile_columns;
        bands = divisor((tiles_across + widest_band - 1) / widest_band);
        band_tiles = divisor((tiles_across + bands.value - 1) / bands.value);
    }
};

// One block's tile. Its rows count from the start of the halo.
template <class Shape, class Element = typename Shape::element>
class matrix_tile {
  public:
    COALESCE_DEVICE explicit matrix_tile(const tiled_job<Shape> &whole) : job(whole) {
        unsigned number = blockIdx.x;
        const unsigned in_band = job.band_tiles.take_digit(number);
        const size_t row = size_t{job.tiles_down.take_digit(number)} * Shape::rows;
        const unsigned across = job.bands.take_digit(number) * job.band_tiles.value + in_band;
        const size_t column = min(size_t{across} * job.tile_columns, job.columns);
        const unsigned batch = number;
        const size_t matrix = batch * job.rows * job.columns;
        source = job.in + static_cast<ptrdiff_t>(matrix + (row - halo) * job.columns + column);
        target = job.out + matrix + column * job.rows + row;
        columns = static_cast<unsigned>(min(job.columns - column, size_t{job.tile_columns}));
        first_row = job.needs_halo && row > 0 ? 0 : halo;
        end_row = static_cast<unsigned>(min(job.rows + halo - row, size_t{Shape::rows + halo}));
    }

    COALESCE_DEVICE bool is_empty() const { return columns == 0; }

    // A warp reads 32 neighbouring words of a row, and a thread has all its loads in flight.
    // Registers are up to 10% faster for that than cp.async, where rows are of odd lengths.
    COALESCE_DEVICE void load() const {
        if (pack > 1 && is_at_an_end())
            return load_by_elements();
        constexpr unsigned row_step = Shape::threads / Shape::row_words;
        constexpr unsigned steps = (Shape::rows + halo + row_step - 1) / row_step;
        const unsigned own_row = threadIdx.x / Shape::row_words;
        const unsigned own_word = threadIdx.x % Shape::row_words;
        const unsigned shift = shift_of(own_row);
        if (own_word * pack >= columns + shift)
            return;
        const Element *const first = source + own_row * job.columns + own_word * pack - shift;
        word *const own = words() + Shape::word_of_row(own_row) + own_word;
        const auto for_rows = [&](auto body) {
#pragma unroll
            for (unsigned step = 0; step < steps; step++)
                if (own_row + step * row_step - first_row < end_row - first_row)
                    body(step, own + step * (row_step / pack * Shape::pitch),
                         reinterpret_cast<const word *>(first + step * row_step * job.columns));
        };
        word loaded[steps];
        for_rows([&](unsigned step, word *, const word *from) {
            loaded[step] = load_with_its_line(from);
        });
        __syncwarp(__activemask()); // Without this, the compiler waits for each load in turn.
        for_rows([&](unsigned step, word *to, const word *) { *to = loaded[step]; });
    }

    // A warp takes a column of the tile, and writes it as whole sectors of a row of the output.
    COALESCE_DEVICE void store() const {
        const bool is_whole = end_row == Shape::rows + halo && (!job.needs_halo || first_row == 0);
        if (is_whole)
            store_columns<true>();
        else
            store_columns<false>();
    }

  private:
    using word = word_of<Element>;
    static constexpr unsigned pack = Shape::pack;
    static constexpr unsigned halo = Shape::halo;

    const tiled_job<Shape> &job;
    const Element *source; // This is row 0 of the tile, which may lie before the array.
    Element *target;       // This is where row `halo` goes.
    unsigned columns;
    unsigned first_row;
    unsigned end_row;

    COALESCE_DEVICE static word *words() {
        return reinterpret_cast<word *>(block_memory);
    }
    COALESCE_DEVICE static Element *elements() {
        return reinterpret_cast<Element *>(block_memory);
    }

    // A row starts so many elements into its first word, in both memories.
    COALESCE_DEVICE unsigned shift_of(unsigned row) const {
        return (phase_of(source) + row * static_cast<unsigned>(job.columns)) % pack;
    }

    // A word may reach into a neighbouring row, but not out of the array.
    COALESCE_DEVICE bool is_at_an_end() const {
        const Element *const first = source + first_row * job.columns;
        const Element *const end = source + (end_row - 1) * job.columns + columns;
        return first - phase_of(first) % pack < job.in ||
               end + (0 - phase_of(end)) % pack > job.in + job.total;
    }

    COALESCE_DEVICE void load_by_elements() const {
        constexpr unsigned warps = Shape::threads / warp_lanes;
        for (unsigned row = first_row + threadIdx.x / warp_lanes; row < end_row; row += warps)
            for (unsigned column = threadIdx.x % warp_lanes; column < columns; column += warp_lanes)
                elements()[Shape::word_of_row(row) * pack + shift_of(row) + column] =
                    source[row * job.columns + column];
    }

    // The output's row for this column starts so many elements past a sector.
    COALESCE_DEVICE unsigned lead_of(unsigned column) const {
        return (phase_of(target) + column * static_cast<unsigned>(job.rows)) % at_least(halo, 1);
    }

    template <bool IsWhole>
    COALESCE_DEVICE void store_columns() const {
        constexpr unsigned warps = Shape::threads / warp_lanes;
        const unsigned lane = threadIdx.x % warp_lanes;
        const unsigned warp = threadIdx.x / warp_lanes;
        // These are where a word's elements lie, but for the column and the whole words of its
        // lead.
        unsigned offsets[pack];
#pragma unroll
        for (unsigned k = 0; k < pack; k++) {
            const unsigned row = halo - lead_of(warp) % pack + lane * pack + k;
            offsets[k] = Shape::word_of_row(row) * pack + shift_of(row);
        }
#pragma unroll 4
        for (unsigned column = warp; column < columns; column += warps) {
            const unsigned lead = lead_of(column);
            const unsigned in_tile = column - lead / pack * (Shape::pitch * pack);
            Element *const to = target + column * job.rows - lead + lane * pack;
#pragma unroll
            for (unsigned early = 0; early < Shape::rows; early += warp_lanes * pack) {
                unpacked<Element> value;
#pragma unroll
                for (unsigned k = 0; k < pack; k++)
                    value.elements[k] = elements()[offsets[k] + in_tile + early * Shape::pitch];
                store_word<IsWhole>(to + early, value, halo - lead + lane * pack + early);
            }
        }
    }

    // The word's first element is of this `row` of the tile.
    template <bool IsWhole>
    COALESCE_DEVICE void store_word(Element *to, const unpacked<Element> &value,
                                    unsigned row) const {
        if (IsWhole || (row >= first_row && row + pack <= end_row)) {
            *reinterpret_cast<word *>(to) = same_bytes<word>(value);
        } else if constexpr (pack > 1) {
#pragma unroll
            for (unsigned k = 0; k < pack; k++)
                if (row + k >= first_row && row + k < end_row)
                    to[k] = value.elements[k];
        }
    }
};

template <class Shape>
__global__ void __launch_bounds__(Shape::threads)
    transpose_tiles_kernel(const tiled_job<Shape> job) {
    const matrix_tile<Shape> tile(job);
    if (tile.is_empty())
        return;
    tile.load();
    __syncthreads();
    tile.store();
}

template <class Shape, class Element>
cudaError_t transpose_by_tiles(const Element *in, Element *out, size_t batches, size_t rows,
                               size_t columns, cudaStream_t stream) {
    size_t cached_bytes = 0;
    COALESCE_TRY(find_cached_bytes(&cached_bytes));
    const tiled_job<Shape> job(in, out, batches, rows, columns, cached_bytes);
    const size_t tiles = batches * job.bands.value * job.tiles_down.value * job.band_tiles.value;
    return launch(transpose_tiles_kernel<Shape>, {Shape::threads, 1, Shape::shared_bytes}, tiles,
                  stream, job);
}

COALESCE_END
