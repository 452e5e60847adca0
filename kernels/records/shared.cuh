// The tuned kernel for records that are used in part, or out of order.
//
// Neighbouring lanes share a struct, as in the library's warp_rows. Columns and tiles are coalesced
// as they are, and go straight to registers.
#pragma once

#include "kernels/records/methods.cuh"
#include "kernels/records/per_thread.cuh"

// The chunks of one group's struct that have any of `Uses`, for the 32 records of a warp.
template <class Table, unsigned Group, unsigned Uses>
struct SharedRows {
    static constexpr coalesce_group group = Table::fields.groups[Group];
    static constexpr unsigned stride = group.stride, size = widest_access(stride);
    static constexpr unsigned count = used_chunks(&Access<Table, Uses>::bytes, group);
    using Rows = library::warp_rows<size, count>;

    struct List {
        unsigned chunks[count + 1];
    };
    __host__ __device__ static constexpr List make_list() {
        List list = {};
        for (unsigned chunk = 0, used = 0; chunk < stride / size; chunk++)
            if (chunk_is_used(&Access<Table, Uses>::bytes, Table::fields.groups[Group], chunk))
                list.chunks[used++] = chunk;
        return list;
    }
    static constexpr List list = make_list();

    // list.chunks[k] for a run-time k, as one comparison for each gap in the list.
    DEVICE static unsigned chunk_number(unsigned k) {
        unsigned chunk = k;
        unrolled<count>([&](auto j) {
            constexpr unsigned expected = j.value ? list.chunks[j.value - 1] + 1 : 0;
            constexpr unsigned gap = list.chunks[j.value] - expected;
            if constexpr (gap > 0)
                chunk += k + 1 > j.value ? gap : 0;
        });
        return chunk;
    }

    // Where chunk k of a lane's record lies, if this lane's is record `i`.
    template <class Byte>
    DEVICE static auto chunk_addresses(Byte *array, size_t i) {
        return [=](unsigned owner, unsigned k) {
            return array + __shfl_sync(~0U, i, static_cast<int>(owner)) * stride +
                   chunk_number(k) * size;
        };
    }

    DEVICE static void load(Record<Table> &record, const unsigned char *array, size_t i,
                            unsigned char *staging) {
        const Rows rows = {reinterpret_cast<Bits<size> *>(staging)};
        rows.fetch(chunk_addresses(array, i));
        unrolled<count>([&](auto k) {
            constexpr unsigned offset = list.chunks[k.value] * size;
            record.template put<Group, offset, size>(rows.own()[k.value]);
        });
    }

    DEVICE static void store(const Record<Table> &record, unsigned char *array, size_t i,
                             unsigned char *staging) {
        const Rows rows = {reinterpret_cast<Bits<size> *>(staging)};
        __syncwarp();
        unrolled<count>([&](auto k) {
            constexpr unsigned offset = list.chunks[k.value] * size;
            rows.own()[k.value] = record.template get<Group, offset, size>();
        });
        rows.put_back(chunk_addresses(array, i));
    }
};

template <class Table, unsigned Group>
constexpr bool is_shared = group_is_shared(&Access<Table, USE_ANY>::bytes,
                                           Table::fields.groups[Group]);

template <class Table>
DEVICE Record<Table> load_shared(const record_job &job, size_t i, unsigned char *staging) {
    Record<Table> record;
    unrolled<Access<Table, USE_READ>::plain.count>([&](auto p) {
        constexpr auto piece = Access<Table, USE_READ>::plain.at[p.value];
        if constexpr (!is_shared<Table, piece.group>)
            record.template load<piece.group, piece.offset, piece.size>(
                group_start<Table, piece.group>(job.in, job.n), i);
    });
    unrolled<Record<Table>::group_count>([&](auto g) {
        if constexpr (is_shared<Table, g.value>)
            SharedRows<Table, g.value, USE_ANY>::load(
                record, group_start<Table, g.value>(job.in, job.n), i, staging);
    });
    return record;
}

template <class Table>
DEVICE void store_shared(const Record<Table> &record, const record_job &job, size_t i,
                         unsigned char *staging) {
    unrolled<Access<Table, USE_WRITE>::plain.count>([&](auto p) {
        constexpr auto piece = Access<Table, USE_WRITE>::plain.at[p.value];
        if constexpr (!is_shared<Table, piece.group>)
            record.template store<piece.group, piece.offset, piece.size>(
                group_start<Table, piece.group>(job.out, job.n), i);
    });
    unrolled<Record<Table>::group_count>([&](auto g) {
        if constexpr (is_shared<Table, g.value>)
            if constexpr (SharedRows<Table, g.value, USE_WRITE>::count > 0)
                SharedRows<Table, g.value, USE_WRITE>::store(
                    record, group_start<Table, g.value>(job.out, job.n), i, staging);
    });
}

// The side that goes through the order is the one whose structs need sharing.
template <class Operation, route Route>
struct SharedLaunch {
    using In = typename Operation::In;
    using Out = typename Operation::Out;
    static constexpr geometry shape = Route == ROUTE_SCATTER
                                          ? shared_geometry(&Out::fields, &Out::uses, Route)
                                          : shared_geometry(&In::fields, &In::uses, Route);
};

template <class Operation, route Route>
__global__ void records_shared(const record_job job) {
    using In = typename Operation::In;
    using Out = typename Operation::Out;
    constexpr geometry shape = SharedLaunch<Operation, Route>::shape;
    constexpr unsigned per_thread = shape.records / shape.threads;

    const size_t first = blockIdx.x * size_t{shape.records};
    if (first + shape.records > job.n) {
        for (size_t i = first + threadIdx.x; i < job.n; i += shape.threads)
            process_record<Operation, Route>(job, i);
        return;
    }

    unsigned char *const rows =
        library::block_memory +
        threadIdx.x / WARP_LANES * (shape.shared_bytes / (shape.threads / WARP_LANES));
    Visit visits[per_thread];
    Record<In> records[per_thread];
#pragma unroll
    for (unsigned k = 0; k < per_thread; k++) {
        visits[k] = visit<Route>(job, first + k * shape.threads + threadIdx.x);
        records[k] = load_shared<In>(job, visits[k].from, rows);
    }
#pragma unroll
    for (unsigned k = 0; k < per_thread; k++)
        store_shared<Out>(Operation::apply(records[k], job, visits[k].to), job, visits[k].to, rows);
}
