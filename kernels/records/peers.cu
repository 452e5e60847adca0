#include "kernels/records/peers.h"

#include <cub/version.cuh>
#include <thrust/execution_policy.h>
#include <thrust/gather.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/permutation_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/scatter.h>
#include <thrust/transform.h>

#define HAS_CUB_TRANSFORM (CUB_VERSION >= 200800)
#if HAS_CUB_TRANSFORM
#include <cub/device/device_transform.cuh>
#endif

#include "kernels/records/structs.cuh"

namespace {

struct UpdateWord {
    __host__ __device__ unsigned operator()(unsigned word) const { return word + step_of(word); }
};

struct Updated {
    template <class Record>
    __host__ __device__ Record operator()(Record record) const {
        UpdateFields{}(record);
        return record;
    }
};

struct Times {
    size_t factor;
    __host__ __device__ size_t operator()(size_t i) const { return i * factor; }
};

template <class Iterator>
void update_field(Iterator field, size_t n) {
    thrust::transform(thrust::cuda::par_nosync, field, field + n, field, UpdateWord{});
}

// One thread per record, or a word of one column: a warp touches 32 places on the random side.
template <class Item>
void permute_items(route through, const record_job &job, size_t first) {
    const Item *const in = reinterpret_cast<const Item *>(job.in) + first;
    Item *const out = reinterpret_cast<Item *>(job.out) + first;
    if (through == ROUTE_GATHER)
        thrust::gather(thrust::cuda::par_nosync, job.order, job.order + job.n, in, out);
    else
        thrust::scatter(thrust::cuda::par_nosync, in, in + job.n, job.order, out);
}

} // namespace

// A warp touches 4 sectors of the column, and up to 32 of the structs.
C_API thrust_update_field(record_spec records, const record_job *job) {
    unsigned *const words = reinterpret_cast<unsigned *>(job->out);
    const auto strided = thrust::make_transform_iterator(thrust::counting_iterator<size_t>{0},
                                                         Times{records.fields});
    return catching([&] {
        if (records.kind == LAYOUT_SOA)
            update_field(words, job->n);
        else
            update_field(thrust::make_permutation_iterator(words, strided), job->n);
    });
}

C_API thrust_update_structs(record_spec records, const record_job *job) {
    return with_fields(records.fields, [&](auto count) {
        constexpr unsigned words = count.value;
        auto *const first = reinterpret_cast<Struct<words> *>(job->out);
        return catching([&] {
            thrust::transform(thrust::cuda::par_nosync, first, first + job->n, first, Updated{});
        });
    });
}

C_LINKAGE skip cub_transform_skip_reason() {
    return {HAS_CUB_TRANSFORM ? nullptr
                              : "cub::DeviceTransform needs CCCL 2.8 (CUDA 12.9) or later"};
}

C_API cub_update_structs([[maybe_unused]] record_spec records,
                         [[maybe_unused]] const record_job *job) {
#if HAS_CUB_TRANSFORM
    return with_fields(records.fields, [&](auto count) {
        auto *const first = reinterpret_cast<Struct<count.value> *>(job->out);
        return problem(cub::DeviceTransform::Transform(first, first, static_cast<long long>(job->n),
                                                       Updated{}));
    });
#else
    return no_such_kernel;
#endif
}

C_API thrust_permute(record_spec records, route through, const record_job *job) {
    TRY(overlap_problem(records, records, *job));
    if (records.kind == LAYOUT_SOA)
        return catching([&] {
            for (unsigned column = 0; column < records.fields; column++)
                permute_items<unsigned>(through, *job, column * coalesce_capacity(job->n));
        });
    return with_fields(records.fields, [&](auto count) {
        using Item = Struct<count.value>;
        return catching([&] { permute_items<Item>(through, *job, 0); });
    });
}
