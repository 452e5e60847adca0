// A merge sort that moves whole structs in every pass. Compiled once for each -DRECORD_BYTES.
#include <thrust/execution_policy.h>
#include <thrust/sort.h>

#include "kernels/sort/sort.h"
#include "kernels/status.cuh"
#include "kernels/words.cuh"

#define JOINED(a, b) a##b
#define SORT_FACE(bytes) JOINED(thrust_sort_, bytes)

namespace {

using Wide = Words<RECORD_BYTES / WORD_BYTES>;

struct ByFirstWord {
    __host__ __device__ bool operator()(const Wide &a, const Wide &b) const {
        return static_cast<int>(a.at[0]) < static_cast<int>(b.at[0]);
    }
};

} // namespace

KERNEL_FACE SORT_FACE(RECORD_BYTES)(sort_job *job) {
    Wide *const records = reinterpret_cast<Wide *>(job->records);
    return catching(
        [&] { thrust::sort(thrust::device, records, records + job->n, ByFirstWord{}); });
}
