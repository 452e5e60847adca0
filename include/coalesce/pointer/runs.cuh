// Finds a struct's bytes in a layout, at compile time as far as that is possible.
//
// A Table is a type with a `static constexpr coalesce_layout fields`. Its scalars are taken in runs
// that one formula covers, so that an array member can be indexed at run time.
#pragma once

#include "coalesce/detail/hardware.cuh"
#include "coalesce/pointer/layout.h"

#include <cstring>
#include <utility>

namespace coalesce::drop_in {

using detail::at_least;
using detail::at_most;
using detail::only_if;
using detail::widest_access;

// One record of an array.
struct cursor {
    unsigned char *memory;
    size_t capacity_steps; // Each group has room for 256 records, and 512 more for each step.
    ptrdiff_t index;

    static COALESCE_HOST_DEVICE cursor first_of(void *memory, size_t n) {
        return {static_cast<unsigned char *>(memory), coalesce_capacity(n) / 512, 0};
    }
    COALESCE_HOST_DEVICE size_t capacity() const { return 256 + 512 * capacity_steps; }
    COALESCE_HOST_DEVICE cursor advanced(ptrdiff_t by) const {
        return {memory, capacity_steps, index + by};
    }
};

// Where one byte of the struct lies in any record.
struct location {
    unsigned earlier_bytes; // These three are its group's.
    unsigned stride;
    unsigned tile;
    unsigned offset; // These three are its scalar's.
    unsigned size;
    unsigned align;
    unsigned byte_in_scalar;
};

COALESCE_HOST_DEVICE unsigned char *address(cursor record, location where) {
    // The promise lets loads merge, but can cost registers, so it is made only where they can.
    unsigned char *const memory = where.align > where.size
                                      ? static_cast<unsigned char *>(__builtin_assume_aligned(
                                            record.memory, detail::vector_bytes))
                                      : record.memory;
    const size_t in_group = coalesce_offset_in_group(
        static_cast<size_t>(record.index), where.stride, where.tile, where.offset, where.size);
    // The offset is signed, as a pointer into the middle of an array of structs has negative
    // indices.
    unsigned char *const in_first_group = memory + static_cast<ptrdiff_t>(in_group);
    // Stepping through an array of two halves lets the compiler see that the capacity is odd.
    using capacity_step = unsigned char[2][256];
    auto *const stepped = reinterpret_cast<capacity_step *>(in_first_group) +
                          record.capacity_steps * where.earlier_bytes;
    return reinterpret_cast<unsigned char *>(stepped) +
           (size_t{256} * where.earlier_bytes + where.byte_in_scalar);
}

// This uses the widest access that both sides allow.
template <unsigned Size>
COALESCE_HOST_DEVICE void copy_bytes(void *to, const void *from, bool is_aligned) {
    if (is_aligned)
        memcpy(__builtin_assume_aligned(to, Size), __builtin_assume_aligned(from, Size), Size);
    else
        memcpy(to, from, Size);
}

// Scalars of one size that are neighbours in the struct, and either neighbours in one group or
// neighbouring columns.
struct run {
    coalesce_field first;
    coalesce_group group; // This is the first one's.
    unsigned count;

    COALESCE_HOST_DEVICE constexpr unsigned start() const { return first.in_struct; }
    COALESCE_HOST_DEVICE constexpr unsigned end() const { return start() + count * first.size; }
    COALESCE_HOST_DEVICE constexpr bool is_columns() const { return group.stride == first.size; }

    COALESCE_HOST_DEVICE constexpr bool overlaps(unsigned low, unsigned high) const {
        return start() < high && low < end();
    }
    COALESCE_HOST_DEVICE constexpr bool has_inside_a_scalar(unsigned boundary) const {
        return overlaps(boundary, boundary) && (boundary - start()) % first.size != 0;
    }

    constexpr bool goes_on_with(const run &next) const {
        const unsigned bytes = count * first.size;
        if (next.first.size != first.size || next.start() != end())
            return false;
        if (is_columns())
            return next.is_columns() && next.first.group == first.group + count;
        return next.first.group == first.group && next.first.offset == first.offset + bytes;
    }

    COALESCE_HOST_DEVICE constexpr location location_of(unsigned byte) const {
        const unsigned size = first.size;
        const unsigned skipped = (byte - start()) / size * size;
        const unsigned byte_in_scalar = (byte - start()) % size;
        if (is_columns())
            return {group.earlier_bytes + skipped, size, 1, 0, size, size, byte_in_scalar};
        const unsigned own_align =
            group.tile > 1 ? size : widest_access(first.offset | size | group.align);
        const unsigned align =
            group.tile == 1 && own_align >= size ? at_least(own_align, group.align) : own_align;
        return {group.earlier_bytes, group.stride, group.tile, first.offset + skipped, size, align,
                byte_in_scalar};
    }
};

struct run_list {
    unsigned count;
    run all[COALESCE_MOST_FIELDS];
};

constexpr run_list find_runs(const coalesce_layout &layout) {
    run_list runs = {};
    for (unsigned number = 0; number < layout.field_count; number++) {
        const coalesce_field field = layout.fields[number];
        const run alone = {field, layout.groups[field.group], 1};
        if (runs.count > 0 && runs.all[runs.count - 1].goes_on_with(alone))
            runs.all[runs.count - 1].count++;
        else
            runs.all[runs.count++] = alone;
    }
    return runs;
}

// A member that lies from byte `Start` to `End` of the struct. If it is inside an array, these are
// for the first element, and the last one's ends at `LastEnd`.
template <unsigned Start, unsigned End, unsigned LastEnd>
struct extent {
    static constexpr unsigned start = Start;
    static constexpr unsigned end = End;
    static constexpr unsigned last_end = LastEnd;

    static COALESCE_HOST_DEVICE bool holds(long low, long high) {
        return Start <= low && high <= End;
    }
};

// All of this is inlined at each access. So runs that cannot matter are left out by `if constexpr`,
// as leaving them to the optimiser makes a build several times as long.
template <class Table>
class layout {
    static constexpr run_list runs = find_runs(Table::fields);
    using run_numbers = std::make_index_sequence<runs.count>;

  public:
    static constexpr unsigned record_bytes = coalesce_record_bytes(&Table::fields);
    static constexpr unsigned first_group_align = Table::fields.groups[0].align;

    // Finds a byte that is known to lie from `Low` to `High`, which spares most of the comparisons.
    template <unsigned Low, unsigned High>
    static COALESCE_HOST_DEVICE location locate(unsigned byte) {
        return locate<Low, High>(Low, High, byte, run_numbers());
    }

    // Calls mover.move<Size>(location, offset in the member) for each scalar of the element of
    // `Member`, an extent, that starts at byte `start`.
    template <class Member, class Mover>
    static COALESCE_HOST_DEVICE void each_scalar(unsigned start, const Mover &mover) {
        each_scalar<Member>(start, mover, run_numbers());
    }

    // Calls visitor.visit<Size>(run) for each run.
    template <class Visitor>
    static COALESCE_HOST_DEVICE void each_run(const Visitor &visitor) {
        each_run(visitor, run_numbers());
    }

  private:
    // Device code cannot refer to the list. With -rdc it would load a constexpr struct from memory,
    // so each number is a constant of its own.
    template <size_t Number>
    static COALESCE_HOST_DEVICE constexpr run run_at() {
#define COALESCE_OF_RUN(member) std::integral_constant<unsigned, runs.all[Number].member>::value
        return {{COALESCE_OF_RUN(first.size), COALESCE_OF_RUN(first.group),
                 COALESCE_OF_RUN(first.offset), COALESCE_OF_RUN(first.in_struct)},
                {COALESCE_OF_RUN(group.stride), COALESCE_OF_RUN(group.tile),
                 COALESCE_OF_RUN(group.align), COALESCE_OF_RUN(group.earlier_bytes)},
                COALESCE_OF_RUN(count)};
#undef COALESCE_OF_RUN
    }

    template <class Visitor, size_t... Numbers>
    static COALESCE_HOST_DEVICE void each_run(const Visitor &visitor,
                                              std::index_sequence<Numbers...>) {
        (visitor.template visit<run_at<Numbers>().first.size>(run_at<Numbers>()), ...);
    }

    // `low` and `high` narrow the range further, and are constants once a loop is unrolled.
    template <unsigned Low, unsigned High, size_t... Numbers>
    static COALESCE_HOST_DEVICE location locate(unsigned low, unsigned high, unsigned byte,
                                                std::index_sequence<Numbers...>) {
        location found = {0, 0, 1, 0, 0, 0, 0};
        (look_in<Numbers, Low, High>(low, high, byte, found), ...);
        return found;
    }

    template <size_t Number, unsigned Low, unsigned High>
    static COALESCE_HOST_DEVICE void
    look_in([[maybe_unused]] unsigned low, [[maybe_unused]] unsigned high,
            [[maybe_unused]] unsigned byte, [[maybe_unused]] location &found) {
        if constexpr (run_at<Number>().overlaps(Low, High)) {
            const run scalars = run_at<Number>();
            const bool starts_early_enough = scalars.start() <= low || scalars.start() <= byte;
            const bool ends_late_enough = high <= scalars.end() || byte < scalars.end();
            if (scalars.overlaps(low, high) && starts_early_enough && ends_late_enough)
                found = scalars.location_of(byte);
        }
    }

    template <class Member, class Mover, size_t... Numbers>
    static COALESCE_HOST_DEVICE void each_scalar(unsigned start, const Mover &mover,
                                                 std::index_sequence<Numbers...>) {
        (move_run<Numbers, Member>(start, mover), ...);
    }

    template <size_t Number, class Member, class Mover>
    static COALESCE_HOST_DEVICE void move_run([[maybe_unused]] unsigned start,
                                              [[maybe_unused]] const Mover &mover) {
        if constexpr (run_at<Number>().overlaps(Member::start, Member::end)) {
            const run scalars = run_at<Number>();
            constexpr unsigned size = run_at<Number>().first.size;
            // A member of a union may have a part of a scalar.
            constexpr bool has_a_part = run_at<Number>().has_inside_a_scalar(Member::start) ||
                                        run_at<Number>().has_inside_a_scalar(Member::end);
            COALESCE_UNROLL
            for (unsigned first = scalars.start(); first < scalars.end(); first += size) {
                if (Member::holds(first, first + size)) {
                    move<size, Member>(scalars, first, start, mover);
                } else if constexpr (has_a_part) {
                    COALESCE_UNROLL
                    for (unsigned k = 0; k < size; k++)
                        if (Member::holds(first + k, first + k + 1))
                            move<1, Member>(scalars, first + k, start, mover);
                }
            }
        }
    }

    template <unsigned Size, class Member, class Mover>
    static COALESCE_HOST_DEVICE void move([[maybe_unused]] run scalars, unsigned byte,
                                          [[maybe_unused]] unsigned start, const Mover &mover) {
        constexpr unsigned repeated_bytes = Member::last_end - Member::end;
        const unsigned in_member = byte - Member::start;
        if constexpr (repeated_bytes == 0)
            mover.template move<Size>(scalars.location_of(byte), in_member);
        else
            mover.template move<Size>(
                locate<Member::start, Member::last_end>(byte, byte + Size + repeated_bytes,
                                                        start + in_member, run_numbers()),
                in_member);
    }
};

} // namespace coalesce::drop_in
