// thrust::transform over a zip of every column. A warp's request touches 4 sectors of one.
#include "kernels/records/peers.h"

#include <thrust/execution_policy.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/transform.h>
#include <thrust/tuple.h>

#include "kernels/records/structs.cuh"

namespace {

constexpr unsigned most_columns = THRUST_VERSION >= 200300 ? WIDEST_ZIP_BYTES / WORD_BYTES : 10;

template <size_t... Columns>
struct UpdatedTuple {
    template <class Tuple>
    __host__ __device__ auto operator()(const Tuple &fields) const {
        Struct<sizeof...(Columns)> record = {{thrust::get<Columns>(fields)...}};
        UpdateFields{}(record);
        return thrust::make_tuple(record.field[Columns]...);
    }
};

template <size_t... Columns>
error update(const record_job *job, std::index_sequence<Columns...>) {
    if constexpr (sizeof...(Columns) > most_columns) {
        return no_such_kernel;
    } else {
        const auto zip = thrust::make_zip_iterator(
            thrust::make_tuple(target_of<unsigned>(job) + Columns * coalesce_capacity(job->n)...));
        return catching([&] {
            thrust::transform(thrust::cuda::par_nosync, zip, zip + static_cast<ptrdiff_t>(job->n),
                              zip, UpdatedTuple<Columns...>{});
        });
    }
}

} // namespace

C_LINKAGE skip thrust_zip_skip_reason(unsigned columns) {
    return {columns > most_columns ? "a zip of over 10 columns needs CCCL 2.3 (CUDA 12.4) or later"
                                   : nullptr};
}

C_API thrust_update_zipped(record_spec records, const record_job *job) {
    return with_fields(records.fields, [&](auto count) {
        return update(job, std::make_index_sequence<count.value>{});
    });
}
