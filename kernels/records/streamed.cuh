// The tuned kernel for records that are used densely and in order, in any layout.
//
// In every layout a run of records is one contiguous span per group. A block copies those spans
// into shared memory, works there with a thread a record, and copies them back. No warp touches
// global memory: DRAM sees long bursts whatever the struct looks like.
#pragma once

#include "kernels/records/plain.cuh"
#include "kernels/records/tile_copy.cuh"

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

    // A struct as an array of chunks. If it is 2, 4 or 8 vectors long, or a multiple, the lanes'
    // chunks of the same number share banks. So lane `i` takes chunk c ^ key(i) at step c, and
    // exchanges registers to put them in order.
    template <unsigned Group>
    struct Row {
        static constexpr unsigned stride = Table::fields.groups[Group].stride;
        static constexpr unsigned size = widest_access(stride), count = stride / size;
        static constexpr unsigned ways = count % 8 == 0 ? 8 : widest_access(count);
        Bits<size> chunks[count];

        DEVICE static unsigned key(unsigned i) { return i / (8 / ways) % ways; }

        DEVICE void exchange(unsigned key) {
#pragma unroll
            for (unsigned bit = 1; bit < ways; bit *= 2)
#pragma unroll
                for (unsigned c = 0; c < count; c++)
                    if (!(c & bit)) {
                        const Bits<size> low = chunks[c], high = chunks[c | bit];
                        chunks[c] = key & bit ? high : low;
                        chunks[c | bit] = key & bit ? low : high;
                    }
        }
    };

    DEVICE Record<Table> load(unsigned i) const {
        Record<Table> record;
        for_groups<USE_ANY>([&](auto g, const unsigned char *start) {
            constexpr unsigned group = decltype(g)::value, tile = Table::fields.groups[group].tile;
            using R = Row<group>;
            if constexpr (tile > 1) {
                for_tiled_pieces<USE_READ, group>([&](auto p) {
                    constexpr layout_field piece = Access<Table, USE_READ>::plain.at[p.value];
                    record.template load<group, piece.offset, piece.size>(start, i);
                });
            } else {
                const auto *chunks = reinterpret_cast<const Bits<R::size> *>(start) + i * R::count;
                R row;
#pragma unroll
                for (unsigned c = 0; c < R::count; c++)
                    row.chunks[c] = chunks[c ^ R::key(i)];
                row.exchange(R::key(i));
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
                    constexpr layout_field piece = Access<Table, USE_WRITE>::plain.at[p.value];
                    record.template store<group, piece.offset, piece.size>(start, i);
                });
            } else {
                auto *chunks = reinterpret_cast<Bits<R::size> *>(start) + i * R::count;
                R row;
                unrolled<R::count>([&](auto c) {
                    row.chunks[c.value] = record.template get<group, c.value * R::size, R::size>();
                });
                row.exchange(R::key(i));
#pragma unroll
                for (unsigned c = 0; c < R::count; c++)
                    chunks[c ^ R::key(i)] = row.chunks[c];
            }
        });
    }
};

// With a Route, the order must keep each record within its ORDER_WINDOW, and so within its tile.
// The input and the output must be equally wide, as they take turns in one tile.
template <class Operation, route Route>
__global__ void __launch_bounds__(BLOCK_THREADS) records_streamed(const record_job job) {
    using In = typename Operation::In;
    using Out = typename Operation::Out;
    constexpr geometry shape = streamed_geometry(&In::fields, &Out::fields, &In::uses, Route);
    constexpr unsigned records = shape.records, per_thread = records / shape.threads;

    const size_t first = blockIdx.x * size_t{records};
    if (first + records > job.n) {
        for (size_t i = first + threadIdx.x; i < job.n; i += shape.threads)
            process_record<Operation, Route>(job, i);
        return;
    }

    Visit visits[per_thread];
#pragma unroll
    for (unsigned k = 0; k < per_thread; k++)
        visits[k] = visit<Route>(job, first + k * shape.threads + threadIdx.x);

    const Tile<In, records> in{block_memory};
    const Tile<Out, records> out{block_memory};
    copy_tile_in<shape.shared_bytes>([&](auto copy) {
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
        copy_tile_out([&](auto copy) {
            out.template for_groups<USE_WRITE>([&](auto g, const unsigned char *span) {
                constexpr unsigned stride = Out::fields.groups[g.value].stride;
                copy(group_start<Out, g.value>(job.out, job.n) + first * stride, span,
                     records * stride);
            });
        });
    }
}
