// One record in a thread's registers, and the compile-time table that describes it.
//
// A Table is a struct with a `static constexpr coalesce_layout fields` and a `static constexpr
// usage uses`. Every index below is a constant, so a Record never leaves registers and untouched
// fields cost nothing.
#pragma once

#include "kernels/bits.cuh"
#include "kernels/records/job.h"
#include "lib/model/pieces.h"

#define DEVICE __device__ __forceinline__

template <unsigned Value>
struct Index {
    static constexpr unsigned value = Value;
};

// Calls body(Index<0>), body(Index<1>) and so on: a loop whose counter is a constant expression.
template <unsigned Count, unsigned First = 0, class Body>
DEVICE void unrolled(Body &&body) {
    if constexpr (Count == 1) {
        body(Index<First>{});
    } else if constexpr (Count > 1) {
        unrolled<Count / 2, First>(body);
        unrolled<Count - Count / 2, First + Count / 2>(body);
    }
}

// What a kernel does to a Table with any of `Uses`, worked out once.
template <class Table, unsigned Uses>
struct Access {
    static constexpr byte_map bytes = used_bytes(&Table::fields, &Table::uses, Uses);
    static constexpr pieces plain = plain_pieces(&Table::fields, &Table::uses, Uses);
};

template <class Table>
class Record {
  public:
    static constexpr unsigned field_count = Table::fields.field_count;
    static constexpr unsigned group_count = Table::fields.group_count;

    // `Size` bytes at `Offset` in the struct of group `Group`.
    template <unsigned Group, unsigned Offset, unsigned Size>
    DEVICE Bits<Size> get() const {
        constexpr unsigned at = start(Group) + Offset, word = at / 4;
        if constexpr (Size == 16)
            return {words[word], words[word + 1], words[word + 2], words[word + 3]};
        else if constexpr (at % 4 + Size <= 4)
            return static_cast<Bits<Size>>(words[word] >> at % 4 * 8);
        else
            return get<Group, Offset, Size / 2>() |
                   static_cast<Bits<Size>>(get<Group, Offset + Size / 2, Size / 2>()) << Size * 4;
    }

    template <unsigned Group, unsigned Offset, unsigned Size>
    DEVICE void put(Bits<Size> value) {
        constexpr unsigned at = start(Group) + Offset, word = at / 4;
        if constexpr (Size == 16) {
            words[word] = value.x;
            words[word + 1] = value.y;
            words[word + 2] = value.z;
            words[word + 3] = value.w;
        } else if constexpr (at % 4 + Size <= 4) {
            constexpr unsigned mask = ~0U >> (32 - Size * 8) << at % 4 * 8;
            words[word] = (words[word] & ~mask) | static_cast<unsigned>(value) << at % 4 * 8;
        } else {
            put<Group, Offset, Size / 2>(static_cast<Bits<Size / 2>>(value));
            put<Group, Offset + Size / 2, Size / 2>(static_cast<Bits<Size / 2>>(value >> Size * 4));
        }
    }

    template <unsigned F>
    DEVICE auto field() const {
        constexpr coalesce_field scalar = Table::fields.fields[F];
        return get<scalar.group, scalar.offset, scalar.size>();
    }

    template <unsigned F>
    DEVICE void set_field(unsigned long long value) {
        constexpr coalesce_field scalar = Table::fields.fields[F];
        put<scalar.group, scalar.offset, scalar.size>(static_cast<Bits<scalar.size>>(value));
    }

    // One instruction each, on record `i` of the group whose array starts at `group`.
    template <unsigned Group, unsigned Offset, unsigned Size>
    DEVICE void load(const unsigned char *group, size_t i) {
        constexpr coalesce_group shape = Table::fields.groups[Group];
        const size_t at = group_address(shape, Offset, Size, i);
        put<Group, Offset, Size>(*reinterpret_cast<const Bits<Size> *>(group + at));
    }

    template <unsigned Group, unsigned Offset, unsigned Size>
    DEVICE void store(unsigned char *group, size_t i) const {
        constexpr coalesce_group shape = Table::fields.groups[Group];
        const size_t at = group_address(shape, Offset, Size, i);
        *reinterpret_cast<Bits<Size> *>(group + at) = get<Group, Offset, Size>();
    }

  private:
    // Each group's struct starts on a register.
    __host__ __device__ static constexpr unsigned start(unsigned group) {
        return (Table::fields.groups[group].earlier_bytes + 4 * group + 3) / 4 * 4;
    }

    static constexpr unsigned word_count =
        coalesce_record_bytes(&Table::fields) / 4 + group_count + 1;
    unsigned words[word_count] = {};
};

// Where a group's array starts in an allocation for `n` records.
template <class Table, unsigned Group, class Byte>
DEVICE Byte *group_start(Byte *base, size_t n) {
    constexpr unsigned before = Table::fields.groups[Group].earlier_bytes;
    // Otherwise nvcc tests n again for each column, which takes ten more registers.
    __builtin_assume(n > 0);
    return base + coalesce_capacity(n) * before;
}

// The records that thread `i` reads and writes.
struct Visit {
    size_t from, to;
};

template <route Route>
DEVICE Visit visit(const record_job &job, size_t i) {
    const size_t other = Route == ROUTE_STRAIGHT ? i : __ldg(job.order + i);
    return {Route == ROUTE_SCATTER ? i : other, Route == ROUTE_GATHER ? i : other};
}
