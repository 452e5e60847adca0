// One thread per record of any layout, straight from global memory: the advisor's plain kernel, and
// how the tuned ones finish a last, short tile.
//
// One warp's request for one field touches 4 sectors of an SoA column or an AoSoA tile, and up to
// 32 sectors of an array of structs, one for each lane.
#pragma once

#include "kernels/records/record.cuh"

// Reads record `at.from` of the job's input and writes record `at.to` of its output. The operation
// knows the record as number `i`.
template <class Operation>
DEVICE void process_at(const record_job &job, Visit at, size_t i) {
    using In = typename Operation::In;
    using Out = typename Operation::Out;
    Record<In> record;
    unrolled<Access<In, USE_READ>::plain.count>([&](auto p) {
        constexpr auto piece = Access<In, USE_READ>::plain.at[p.value];
        record.template load<piece.group, piece.offset, piece.size>(
            group_start<In, piece.group>(job.in, job.n), at.from);
    });
    [[maybe_unused]] const Record<Out> result = Operation::apply(record, job, i);
    unrolled<Access<Out, USE_WRITE>::plain.count>([&](auto p) {
        constexpr auto piece = Access<Out, USE_WRITE>::plain.at[p.value];
        result.template store<piece.group, piece.offset, piece.size>(
            group_start<Out, piece.group>(job.out, job.n), at.to);
    });
}

template <class Operation, route Route>
DEVICE void process_record(const record_job &job, size_t i) {
    const Visit at = visit<Route>(job, i);
    process_at<Operation>(job, at, at.to);
}
