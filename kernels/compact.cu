#include "kernels/compact.h"

#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#include <thrust/copy.h>
#include <thrust/execution_policy.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include "coalesce/copy_if.cuh"
#include "coalesce/for_each.cuh"
#include "kernels/library_parts.cuh"
#include "kernels/records/structs.cuh"

namespace {

using namespace library;

using Item = Struct<FILTERED_WORDS>;

struct Keep {
    unsigned percent;
    __host__ __device__ bool operator()(unsigned key) const { return key % 100 < percent; }
    __host__ __device__ bool operator()(const Item &record) const {
        return (*this)(record.field[0]);
    }
};

struct KeepAt {
    const unsigned *keys;
    size_t stride;
    Keep keep;
    __host__ __device__ unsigned operator()(size_t i) const { return keep(keys[i * stride]); }
};

KeepAt keep_at(const filter_job &job) {
    return {job.in, job.layout == LAYOUT_AOS ? size_t{FILTERED_WORDS} : 1, {job.percent}};
}

const Item *structs_in(const filter_job &job) {
    return reinterpret_cast<const Item *>(job.in);
}

Item *structs_out(const filter_job &job) {
    return reinterpret_cast<Item *>(job.out);
}

// `marks` counts the kept records up to each. Returns whether record i is one, and its place.
__device__ bool is_kept(const unsigned *marks, size_t i, size_t n, size_t *count, size_t *place) {
    if (i >= n)
        return false;
    *place = i ? marks[i - 1] : 0;
    if (i == n - 1)
        *count = marks[i];
    return marks[i] > *place;
}

// A warp's request touches one sector for each kept struct.
__global__ void compact_aos_plain(const Item *__restrict__ in, Item *__restrict__ out,
                                  const unsigned *marks, size_t n, size_t *count) {
    if (size_t i = thread_index(), place = 0; is_kept(marks, i, n, count, &place))
        out[place] = in[i];
}

// It touches 4 or 5 sectors of a column at most.
__global__ void compact_soa_plain(const unsigned *__restrict__ in, unsigned *__restrict__ out,
                                  const unsigned *marks, size_t n, size_t *count) {
    if (size_t i = thread_index(), place = 0; is_kept(marks, i, n, count, &place))
#pragma unroll
        for (unsigned f = 0; f < FILTERED_WORDS; f++)
            out[f * coalesce_capacity(n) + place] = in[f * coalesce_capacity(n) + i];
}

constexpr unsigned column_steps = COLUMN_FILTER_STEPS,
                   column_records = column_steps * BLOCK_THREADS;

// One pass. A warp reads the sectors that hold 32 kept records of a column, and writes 128 bytes.
__global__ void __launch_bounds__(BLOCK_THREADS)
    filter_columns(const unsigned *__restrict__ in, unsigned *__restrict__ out, size_t *count,
                   size_t n, Keep keep, progress *blocks) {
    const share own = block_share(n, column_records);
    const selection kept = select<column_steps>(
        own.count, [&](unsigned k) { return keep(in[own.first + k]); }, blocks, count);
    for (unsigned k = threadIdx.x; k < kept.count; k += BLOCK_THREADS) {
        Item record;
#pragma unroll
        for (unsigned f = 0; f < FILTERED_WORDS; f++)
            record.field[f] = in[f * coalesce_capacity(n) + own.first + kept.slots[k]];
#pragma unroll
        for (unsigned f = 0; f < FILTERED_WORDS; f++)
            out[f * coalesce_capacity(n) + kept.first + k] = record.field[f];
    }
}

// Calls body(in, out, a byte that says which to keep) for each column.
template <class Body>
error for_marked_columns(const filter_job &job, Body body) {
    unsigned char *const marks = reinterpret_cast<unsigned char *>(job.marks);
    TRY(coalesce::transform(job.in, marks, job.n, Keep{job.percent}));
    for (size_t f = 0; f < FILTERED_WORDS; f++)
        TRY(body(job.in + f * coalesce_capacity(job.n), job.out + f * coalesce_capacity(job.n),
                 marks));
    return {};
}

struct IsMarked {
    __host__ __device__ bool operator()(unsigned char mark) const { return mark != 0; }
};

} // namespace

C_API filter_plain(filter_job *job) {
    const auto kept =
        thrust::make_transform_iterator(thrust::counting_iterator<size_t>{0}, keep_at(*job));
    TRY(cub::DeviceScan::InclusiveSum(job->storage.memory, job->storage.bytes, kept, job->marks,
                                      static_cast<int>(job->n)));
    if (!job->storage.memory)
        return {};
    if (job->layout == LAYOUT_AOS)
        return launch_threads(compact_aos_plain, job->n, structs_in(*job), structs_out(*job),
                              job->marks, job->n, job->device_count);
    return launch_threads(compact_soa_plain, job->n, job->in, job->out, job->marks, job->n,
                          job->device_count);
}

C_API filter_tuned(filter_job *job) {
    storage &temporary = job->storage;
    if (job->layout == LAYOUT_AOS)
        return problem(coalesce::copy_if(temporary.memory, temporary.bytes, structs_in(*job),
                                         structs_out(*job), job->device_count, job->n,
                                         Keep{job->percent}));
    temporary.bytes = blocks_for(job->n, column_records) * sizeof(progress);
    if (!temporary.memory)
        return {};
    TRY(cudaMemsetAsync(temporary.memory, 0, temporary.bytes));
    return problem(launch(filter_columns, {BLOCK_THREADS, column_records}, job->n, nullptr, job->in,
                          job->out, job->device_count, job->n, Keep{job->percent},
                          reinterpret_cast<progress *>(temporary.memory)));
}

C_API filter_cub(filter_job *job) {
    storage &temporary = job->storage;
    const int n = static_cast<int>(job->n);
    if (job->layout == LAYOUT_AOS)
        return problem(cub::DeviceSelect::If(temporary.memory, temporary.bytes, structs_in(*job),
                                             structs_out(*job), job->device_count, n,
                                             Keep{job->percent}));
    const auto column = [&](const unsigned *in, unsigned *out, const unsigned char *marks) {
        return cub::DeviceSelect::Flagged(temporary.memory, temporary.bytes, in, marks, out,
                                          job->device_count, n);
    };
    return temporary.memory ? for_marked_columns(*job, column)
                            : problem(column(nullptr, nullptr, nullptr));
}

C_API filter_thrust(filter_job *job) {
    CachedAllocator allocator = {&job->cache};
    const auto policy = thrust::cuda::par(allocator);
    if (job->layout == LAYOUT_AOS)
        return catching([&] {
            job->count = thrust::copy_if(policy, structs_in(*job), structs_in(*job) + job->n,
                                         structs_out(*job), Keep{job->percent}) -
                         structs_out(*job);
        });
    return for_marked_columns(
        *job, [&](const unsigned *in, unsigned *out, const unsigned char *marks) {
            return catching([&] {
                job->count = thrust::copy_if(policy, in, in + job->n, marks, out, IsMarked{}) - out;
            });
        });
}

C_API fetch_count(filter_job *job) {
    return problem(
        cudaMemcpy(&job->count, job->device_count, sizeof job->count, cudaMemcpyDeviceToHost));
}
