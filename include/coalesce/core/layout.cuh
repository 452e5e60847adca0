// A layout as a type: where each byte of a struct lies. An emitted header has one, such as
//
//   layout<20, 4,                                      // a struct of 20 bytes, aligned to 4
//          group<0, 12, 1, 4, run<0, 3, 4, 0>>,        // bytes 0 to 11 stay together
//          columns<12, run<12, 2, 4, 0>>>              // and two more scalars have a column each
#ifndef COALESCE_V2_LAYOUT_CUH
#define COALESCE_V2_LAYOUT_CUH

#include "coalesce/core/bytes.cuh"

namespace coalesce {
namespace v2 {

// Record `index` of an array whose groups have room for 512 * pairs + 256 records each.
struct place {
    unsigned char *memory;
    size_t pairs;
    ptrdiff_t index;
};

// A byte of the struct, `inside` a scalar of `size` bytes at `offset` in its group's record.
struct spot {
    unsigned before, stride, tile, offset, size, inside;
    unsigned align; // of the scalar's address
};

COALESCE_HOST_DEVICE unsigned char *address(place at, spot where) {
    // The promise lets loads merge, but can cost registers, so it is made only where they can.
    unsigned char *const memory =
        where.align > where.size
            ? static_cast<unsigned char *>(__builtin_assume_aligned(at.memory, VECTOR_BYTES))
            : at.memory;
    // Signed, as a pointer into the middle of an array of structs has negative indices.
    unsigned char *const in_first_group =
        memory +
        static_cast<ptrdiff_t>(coalesce_v2_place(static_cast<size_t>(at.index), where.stride,
                                                 where.tile, where.offset, where.size));
    // Written as an array of halves, so that the compiler sees the odd multiple.
    using pair = unsigned char[2][256];
    return reinterpret_cast<unsigned char *>(reinterpret_cast<pair *>(in_first_group) +
                                             at.pairs * where.before) +
           (size_t{256} * where.before + where.inside);
}

// With the widest access that both sides allow.
template <unsigned Size>
COALESCE_HOST_DEVICE void copy_bytes(void *to, const void *from, bool is_aligned) {
    if (is_aligned)
        memcpy(__builtin_assume_aligned(to, Size), __builtin_assume_aligned(from, Size), Size);
    else
        memcpy(to, from, Size);
}

// Makes a statement of each element of a pack, in order.
#define COALESCE_FOR_PACK(...)                                                                     \
    const int coalesce_each[] = {0, (__VA_ARGS__, 0)...};                                          \
    (void)coalesce_each

// `Count` scalars of `Size` bytes, from byte `From` of the struct and `Offset` of their group.
template <unsigned From, unsigned Count, unsigned Size, unsigned Offset>
struct run {
    static constexpr unsigned from = From, to = From + Count * Size, size = Size, offset = Offset;
};

// `Stride` bytes per record, after groups that have `Before`.
template <unsigned Before, unsigned Stride, unsigned Tile, unsigned Align, class... Runs>
struct group {
    static constexpr unsigned before = Before, stride = Stride, align = Align;
    static constexpr bool has_structs = Tile == 1;

    template <class Run>
    static COALESCE_HOST_DEVICE spot spot_of(unsigned byte) {
        const unsigned offset = Run::offset + (byte - Run::from) / Run::size * Run::size;
        const unsigned align =
            Tile > 1 ? Run::size : widest_access(Run::offset | Run::size | Align);
        return {Before,
                Stride,
                Tile,
                offset,
                Run::size,
                (byte - Run::from) % Run::size,
                Tile == 1 && align >= Run::size ? at_least(align, Align) : align};
    }

    template <class F>
    static COALESCE_HOST_DEVICE void each_run(const F &f) {
        COALESCE_FOR_PACK(f.template visit<group, Runs>());
    }
};

// One group for each scalar of the run.
template <unsigned Before, class Run>
struct columns {
    static constexpr unsigned before = Before, stride = Run::to - Run::from, align = 1;
    static constexpr bool has_structs = false;

    template <class>
    static COALESCE_HOST_DEVICE spot spot_of(unsigned byte) {
        const unsigned into = byte - Run::from;
        return {Before + into / Run::size * Run::size,
                Run::size,
                1,
                0,
                Run::size,
                into % Run::size,
                Run::size};
    }

    template <class F>
    static COALESCE_HOST_DEVICE void each_run(const F &f) {
        f.template visit<columns, Run>();
    }
};

COALESCE_RULE unsigned sum_of() {
    return 0;
}

template <class... Rest>
COALESCE_RULE unsigned sum_of(unsigned first, Rest... rest) {
    return first + sum_of(rest...);
}

// Finds a byte that is known to lie from `low` to `high`, which spares most of the comparisons.
struct finder {
    unsigned low, high, byte;
    spot &found;

    template <class Group, class Run>
    COALESCE_HOST_DEVICE void visit() const {
        const unsigned from = at_least(Run::from, low);
        if (from < high && low < Run::to && (from == low || from <= byte) &&
            (high <= Run::to || byte < Run::to))
            found = Group::template spot_of<Run>(byte);
    }
};

// See layout::each_scalar.
template <class Layout, class F>
struct scalar_visitor {
    unsigned low, end, high, start;
    const F &f;

    template <class Group, class Run>
    COALESCE_HOST_DEVICE void visit() const {
        COALESCE_UNROLL
        for (unsigned first = Run::from; first < Run::to; first += Run::size) {
            if (first >= low && first + Run::size <= end) {
                move<Group, Run, Run::size>(first);
                continue;
            }
            COALESCE_UNROLL
            for (unsigned k = 0; k < Run::size;
                 k++) // a member of a union may have a part of a scalar
                if (first + k >= low && first + k < end)
                    move<Group, Run, 1>(first + k);
        }
    }

    template <class Group, class Run, unsigned Size>
    COALESCE_HOST_DEVICE void move(unsigned byte) const {
        f.template move<Size>(
            high == end ? Group::template spot_of<Run>(byte)
                        : Layout::locate(byte, byte + Size + (high - end), start + (byte - low)),
            byte - low);
    }
};

template <unsigned StructBytes, unsigned StructAlign, class... Groups>
struct layout {
    static constexpr unsigned struct_bytes = StructBytes, struct_align = StructAlign;
    static constexpr unsigned record_bytes = sum_of(Groups::stride...);
    static constexpr unsigned first_align =
        sum_of((Groups::before == 0 ? Groups::align : 0)...); // of the first group

    static COALESCE_HOST_DEVICE spot locate(unsigned low, unsigned high, unsigned byte) {
        spot found = {0, 0, 1, 0, 0, 0, 0};
        COALESCE_FOR_PACK(Groups::each_run(finder{low, high, byte, found}));
        return found;
    }

    // Calls f.move<Size>(spot, offset in the member) for each scalar of the member at `start`. It
    // is one of an array of them, of which the first is from `low` to `end` and the last ends at
    // `high`.
    template <class F>
    static COALESCE_HOST_DEVICE void each_scalar(unsigned low, unsigned end, unsigned high,
                                                 unsigned start, const F &f) {
        COALESCE_FOR_PACK(Groups::each_run(scalar_visitor<layout, F>{low, end, high, start, f}));
    }
};

} // namespace v2
} // namespace coalesce

#endif
