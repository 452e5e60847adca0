// coalesce::for_each's kernel on an array of structs that only a table describes.
#pragma once

#include "coalesce/detail/in_order.cuh"
#include "kernels/records/per_thread.cuh"

template <class Operation, route>
__global__ void __launch_bounds__(BLOCK_THREADS) records_by_library(const record_job job) {
    constexpr layout_group group = Operation::In::fields.groups[0];
    using Struct = library::blob<group.stride, widest_access(group.align)>;
    constexpr bool on_copies = coalesce::tile<Struct>::copies_faster;
    const auto update = [&](const Struct &record, size_t i) {
        record_job alone = job; // an array of one
        alone.in = alone.out = reinterpret_cast<unsigned char *>(const_cast<Struct *>(&record));
        process_at<Operation>(alone, {0, 0}, i);
    };
    if constexpr (Access<typename Operation::Out, USE_WRITE>::plain.count > 0)
        library::visit_tile<on_copies>(reinterpret_cast<Struct *>(job.out), job.n, update);
    else
        library::visit_tile<on_copies>(reinterpret_cast<const Struct *>(job.in), job.n, update);
}
