// The tuned kernel for records that are used densely and in order, in several groups or in
// tiles. It does for those what coalesce::for_each does for an array of structs.
//
// In every layout a run of records is one contiguous span per group. A block copies those spans
// into shared memory, works there with one thread per record, and copies them back. No warp touches
// global memory: DRAM sees long bursts whatever the struct looks like.
#pragma once

#include "kernels/records/methods.cuh"
#include "kernels/records/per_thread.cuh"

// `Records` records in shared memory, laid out as in global memory less the untouched groups.
template <class Table, unsigned Records>
struct Tile {
    unsigned char *bytes;

    template <unsigned Group>
    static constexpr unsigned bytes_before = Records *
        streamed_bytes(&Table::fields, &Access<Table, USE_ANY>::bytes, Group);

    // Calls body(group, its start in the tile) for each group that has any of `Uses`.
    template <unsigned Uses, class Body>
    DEVICE void for_groups(Body &&body) const {
        unrolled<Record<Table>::group_count>([&](auto g) {
            constexpr bool used =
                group_is_used(&Access<Table, Uses>::bytes, Table::fields.groups[g.value]);
            if constexpr (used)
                body(g, bytes + bytes_before<g.value>);
        });
    }

    // Calls body(piece number) for the fields of a tiled group.
    template <unsigned Uses, unsigned Group, class Body>
    DEVICE static void for_tiled_pieces(Body &&body) {
        unrolled<Access<Table, Uses>::plain.count>([&](auto p) {
            constexpr unsigned group = Access<Table, Uses>::plain.at[p.value].group;
            if constexpr (group == Group)
                body(p);
        });
    }

    template <unsigned Group>
    using Row = library::banked_row<Table::fields.groups[Group].stride>;

    DEVICE Record<Table> load(unsigned i) const {
        Record<Table> record;
        for_groups<USE_ANY>([&](auto g, const unsigned char *start) {
            constexpr unsigned group = decltype(g)::value, tile = Table::fields.groups[group].tile;
            using R = Row<group>;
            if constexpr (tile > 1) {
                for_tiled_pieces<USE_READ, group>([&](auto p) {
                    constexpr auto piece = Access<Table, USE_READ>::plain.at[p.value];
                    record.template load<group, piece.offset, piece.size>(start, i);
                });
            } else {
                R row;
                row.load(start, i);
                unrolled<R::count>([&](auto c) {
                    record.template put<group, c.value * R::size, R::size>(row.chunks[c.value]);
                });
            }
        });
        return record;
    }

    DEVICE void store(const Record<Table> &record, unsigned i) const {
        for_groups<USE_WRITE>([&](auto g, unsigned char *start) {
            constexpr unsigned group = decltype(g)::value, tile = Table::fields.groups[group].tile;
            using R = Row<group>;
            if constexpr (tile > 1) {
                for_tiled_pieces<USE_WRITE, group>([&](auto p) {
                    constexpr auto piece = Access<Table, USE_WRITE>::plain.at[p.value];
                    record.template store<group, piece.offset, piece.size>(start, i);
                });
            } else {
                R row;
                unrolled<R::count>([&](auto c) {
                    row.chunks[c.value] = record.template get<group, c.value * R::size, R::size>();
                });
                row.store(start, i);
            }
        });
    }
};

template <class Table>
constexpr bool has_many_spans = spans_of(&Table::fields, &Table::uses) >= MANY_SPANS;

// With a Route, the order must keep each record within its ORDER_WINDOW, and so within its tile.
// The input and the output have the same layout, and take turns in one tile.
template <class Operation, route Route>
__global__ void __launch_bounds__(BLOCK_THREADS) records_streamed(const record_job job) {
    using In = typename Operation::In;
    using Out = typename Operation::Out;
    constexpr geometry shape = streamed_geometry(&In::fields, &In::uses, Route);
    constexpr unsigned records = shape.records, per_thread = records / shape.threads;

    const size_t first = blockIdx.x * size_t{records};
    if (first + records > job.n) {
#pragma unroll 1
        for (unsigned k = 0; k < per_thread; k++)
            if (const size_t i = first + k * shape.threads + threadIdx.x; i < job.n)
                process_record<Operation, Route>(job, i);
        return;
    }

    Visit visits[per_thread];
#pragma unroll
    for (unsigned k = 0; k < per_thread; k++)
        visits[k] = visit<Route>(job, first + k * shape.threads + threadIdx.x);

    const Tile<In, records> in{library::block_memory};
    const Tile<Out, records> out{library::block_memory};
    // Among many columns a block's spans are short for DRAM. So every second block fetches the next
    // two blocks' into L2, in one piece each.
    if constexpr (Route == ROUTE_STRAIGHT && has_many_spans<In>)
        if (blockIdx.x % 2 == 0 && threadIdx.x == shape.threads - 1 && first + 4 * records <= job.n)
            in.template for_groups<USE_ANY>([&](auto g, unsigned char *) {
                constexpr unsigned stride = In::fields.groups[g.value].stride;
                library::prefetch_span(group_start<In, g.value>(job.in, job.n) +
                                           (first + 2 * records) * stride,
                                       2 * records * stride);
            });
    library::copy_spans_in(shape.shared_bytes, [&](auto copy) {
        in.template for_groups<USE_ANY>([&](auto g, unsigned char *span) {
            constexpr unsigned stride = In::fields.groups[g.value].stride;
            copy(span, group_start<In, g.value>(job.in, job.n) + first * stride, records * stride);
        });
    });

    Record<Out> results[per_thread];
#pragma unroll
    for (unsigned k = 0; k < per_thread; k++)
        results[k] = Operation::apply(in.load(visits[k].from - first), job, visits[k].to);
    constexpr bool writes = Access<Out, USE_WRITE>::plain.count > 0;
    if constexpr (writes) {
        __syncthreads();
#pragma unroll
        for (unsigned k = 0; k < per_thread; k++)
            out.store(results[k], visits[k].to - first);
        library::copy_spans_out([&](auto copy) {
            out.template for_groups<USE_WRITE>([&](auto g, const unsigned char *span) {
                constexpr unsigned stride = Out::fields.groups[g.value].stride;
                copy(group_start<Out, g.value>(job.out, job.n) + first * stride, span,
                     records * stride);
            });
        });
    }
}
