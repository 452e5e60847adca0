// The kernel that turns structs into a layout, and back.
#pragma once

#include "coalesce/pointer/runs.cuh"

#ifdef __CUDACC__
#include "coalesce/detail/launch.cuh"
#include "coalesce/tile.cuh"

COALESCE_BEGIN(coalesce::drop_in)

enum class direction { from_structs, to_structs };

// The groups that are arrays of structs. Columns and tiles are coalesced as they are.
struct struct_groups {
    unsigned count;
    unsigned bytes; // A record has so many in all of them.
    unsigned numbers[COALESCE_MOST_FIELDS];
    unsigned earlier_bytes[COALESCE_MOST_FIELDS]; // A record has so many in those before each.
};

constexpr struct_groups find_struct_groups(const coalesce_layout &layout) {
    bool has_structs[COALESCE_MOST_FIELDS] = {};
    for (unsigned number = 0; number < layout.field_count; number++) {
        const coalesce_field field = layout.fields[number];
        const coalesce_group group = layout.groups[field.group];
        has_structs[field.group] = group.tile == 1 && group.stride != field.size;
    }
    struct_groups found = {};
    for (unsigned number = 0; number < layout.group_count; number++) {
        if (!has_structs[number])
            continue;
        found.earlier_bytes[found.count] = found.bytes;
        found.numbers[found.count++] = number;
        found.bytes += layout.groups[number].stride;
    }
    return found;
}

// Moves the scalars of one thread's record between its struct and global memory.
template <direction Way>
struct direct_mover {
    unsigned char *own_struct;
    cursor record;
    bool skips_struct_groups;

    template <unsigned Size>
    COALESCE_DEVICE void visit(run scalars) const {
        if (skips_struct_groups && scalars.group.tile == 1 && !scalars.is_columns())
            return;
#pragma unroll
        for (unsigned byte = scalars.start(); byte < scalars.end(); byte += Size) {
            const location where = scalars.location_of(byte);
            unsigned char *const in_layout = address(record, where);
            alignas(Size) unsigned char scalar[Size];
            if constexpr (Way == direction::from_structs) {
                memcpy(scalar, own_struct + byte, Size);
                copy_bytes<Size>(in_layout, scalar, where.align >= Size);
            } else {
                copy_bytes<Size>(scalar, in_layout, where.align >= Size);
                memcpy(own_struct + byte, scalar, Size);
            }
        }
    }
};

// Moves them between its struct and its part of one group, both in registers.
template <direction Way>
struct group_mover {
    unsigned char *own_struct;
    unsigned char *own_part;
    unsigned group;

    template <unsigned Size>
    COALESCE_DEVICE void visit(run scalars) const {
        if (scalars.first.group != group)
            return;
#pragma unroll
        for (unsigned byte = scalars.start(); byte < scalars.end(); byte += Size) {
            unsigned char *const in_part = own_part + scalars.location_of(byte).offset;
            if constexpr (Way == direction::from_structs)
                memcpy(in_part, own_struct + byte, Size);
            else
                memcpy(own_struct + byte, in_part, Size);
        }
    }
};

// One block's work. The structs go through a tile, and so does each group that is an array of
// structs. Records that are too wide for shared memory go straight from one array to the other.
template <direction Way, class Table>
class conversion {
    static constexpr unsigned struct_bytes = Table::fields.struct_bytes;
    static constexpr struct_groups groups = find_struct_groups(Table::fields);
    static constexpr unsigned group_count = groups.count;
    static constexpr unsigned staged_bytes = struct_bytes + groups.bytes;
    static constexpr unsigned spare_bytes = 2 * detail::line_bytes; // Each tile needs these.
    static constexpr unsigned all_spare_bytes = (1 + group_count) * spare_bytes;

    static constexpr bool fits(unsigned records) {
        return records * staged_bytes + all_spare_bytes <=
               detail::static_shared_bytes - detail::line_bytes;
    }
    static constexpr bool is_staged = fits(detail::warp_lanes);

  public:
    using record = detail::blob<struct_bytes, widest_access(Table::fields.struct_align)>;
    // A column's part of a block has to be this long to be a burst for DRAM.
    static constexpr unsigned threads = !is_staged || fits(128) ? 128 : fits(64) ? 64 : 32;
    static constexpr unsigned steps =
        is_staged ? at_least(detail::tuning::best_tile_bytes / (threads * staged_bytes), 1) : 1;
    static constexpr unsigned records = steps * threads;
    static constexpr unsigned shared_bytes =
        is_staged ? records * staged_bytes + all_spare_bytes : 0;

    cursor first;
    record *structs;
    unsigned count;

    COALESCE_DEVICE void run() const {
        constexpr auto each_group = std::make_index_sequence<group_count>();
        if constexpr (!is_staged)
            for_own([&](unsigned, unsigned k) { move_directly(structs[k], k, false); });
        else if constexpr (Way == direction::from_structs)
            from_structs(each_group);
        else
            to_structs(each_group);
    }

  private:
    // The block's records of the struct group of this rank.
    template <size_t Rank>
    COALESCE_DEVICE auto tile_of() const {
        constexpr coalesce_group group = Table::fields.groups[groups.numbers[Rank]];
        constexpr unsigned earlier_staged = struct_bytes + groups.earlier_bytes[Rank];
        constexpr unsigned offset = (records * earlier_staged + (1 + Rank) * spare_bytes) /
                                    detail::line_bytes * detail::line_bytes;
        constexpr unsigned earlier_bytes = group.earlier_bytes;
        using part = detail::blob<group.stride, widest_access(group.align)>;
        auto *const parts =
            reinterpret_cast<part *>(first.memory + first.capacity() * earlier_bytes);
        return tile<part>(detail::block_memory + offset, parts + first.index, count);
    }

    // Calls body(step, k) for each of this thread's records, which is number k of the block's.
    template <class Body>
    COALESCE_DEVICE void for_own(Body body) const {
#pragma unroll
        for (unsigned step = 0; step < steps; step++)
            if (const unsigned k = step * threads + threadIdx.x; k < count)
                body(step, k);
    }

    COALESCE_DEVICE void move_directly(record &own, unsigned k, bool skips_struct_groups) const {
        layout<Table>::each_run(direct_mover<Way>{reinterpret_cast<unsigned char *>(&own),
                                                  first.advanced(k), skips_struct_groups});
    }

    template <size_t Rank>
    COALESCE_DEVICE void move_through_tile(record &own, unsigned k) const {
        constexpr unsigned group = groups.numbers[Rank];
        const auto parts = tile_of<Rank>();
        decltype(parts.get(0)) part = {};
        if constexpr (Way == direction::to_structs)
            part = parts.get(k);
        layout<Table>::each_run(group_mover<Way>{reinterpret_cast<unsigned char *>(&own),
                                                 reinterpret_cast<unsigned char *>(&part), group});
        if constexpr (Way == direction::from_structs)
            parts.set(k, part);
    }

    template <size_t... Ranks>
    COALESCE_DEVICE void from_structs(std::index_sequence<Ranks...>) const {
        const tile<record> source(detail::block_memory, structs, count);
        source.load_first();
        for_own([&](unsigned, unsigned k) {
            record own = source.get(k);
            move_directly(own, k, true);
            (move_through_tile<Ranks>(own, k), ...);
        });
        if constexpr (group_count > 0) {
            detail::copy_spans_out([&](auto copy) { (tile_of<Ranks>().outward()(copy), ...); });
            (tile_of<Ranks>().outward().copy_edges(), ...);
        }
    }

    template <size_t... Ranks>
    COALESCE_DEVICE void to_structs(std::index_sequence<Ranks...>) const {
        record own[steps] = {};
        for_own([&](unsigned step, unsigned k) { move_directly(own[step], k, true); });
        if constexpr (group_count > 0) {
            (tile_of<Ranks>().inward().copy_edges(), ...);
            detail::copy_spans_in((tile_of<Ranks>().inward().body + ...),
                                  [&](auto copy) { (tile_of<Ranks>().inward()(copy), ...); });
        }
        const tile<record> target(detail::block_memory, structs, count);
        for_own([&](unsigned step, unsigned k) {
            (move_through_tile<Ranks>(own[step], k), ...);
            target.set(k, own[step]);
        });
        target.store();
    }
};

template <direction Way, class Table>
__global__ void __launch_bounds__(conversion<Way, Table>::threads)
    convert_kernel(cursor first, void *structs, size_t n) {
    using work = conversion<Way, Table>;
    const detail::share own = detail::block_share(n, work::records);
    auto *const own_structs = static_cast<typename work::record *>(structs) + own.first;
    work{first.advanced(static_cast<ptrdiff_t>(own.first)), own_structs, own.count}.run();
}

// Converts between n structs and as many records from `first` on. Both are in device memory.
template <direction Way, class Table>
cudaError_t convert(cursor first, const void *structs, size_t n, cudaStream_t stream) {
    using work = conversion<Way, Table>;
    const unsigned extra_blocks =
        Way == direction::to_structs ? detail::tuning::converting_extra_blocks : 0;
    const detail::residency resident = {work::records * Table::fields.struct_bytes,
                                        Table::fields.group_count, extra_blocks};
    const detail::geometry shape = {work::threads, work::records, work::shared_bytes, resident};
    return detail::launch(convert_kernel<Way, Table>, shape, n, stream, first,
                          const_cast<void *>(structs), n);
}

COALESCE_END
#endif
