// Reads shared memory with a fixed stride between the lanes of a warp.
#include "kernels/patterns.h"
#include "kernels/status.cuh"
#include "lib/model/record_spec.h"

namespace {

// Each row of 128 bytes has its elements in another order, so that a column is in all the banks.
__device__ unsigned swizzled(unsigned index, unsigned bytes) {
    const unsigned per_row = WARP_LANES * WORD_BYTES / bytes;
    return index ^ (index / per_row % per_row);
}

// Word w lies in bank w % 32, and a bank serves one word at a time. With an even stride several
// lanes want the same bank, and with 32 all do. Lanes that want the same word get it together.
// Accesses of 8 and 16 bytes are served for 16 and 8 lanes at a time.
template <unsigned Bytes, bool IsSwizzled>
__device__ void sum_table(unsigned *out, size_t n, unsigned stride) {
    constexpr unsigned words = Bytes / WORD_BYTES;
    struct alignas(Bytes) Element {
        unsigned parts[words];
    };
    __shared__ Element table[TABLE_WORDS / words];
    const auto at = [&](unsigned index) -> Element & {
        return table[IsSwizzled ? swizzled(index, Bytes) : index];
    };
    for (unsigned w = threadIdx.x; w < TABLE_WORDS; w += blockDim.x)
        at(w / words).parts[w % words] = w * w;
    __syncthreads();
    if (const size_t i = thread_index(); i < n) {
        unsigned sum = 0;
#pragma unroll 32
        for (unsigned k = 0; k < TABLE_READS / words; k++) {
            const Element element = at(threadIdx.x % WARP_LANES * stride + k);
            for (const unsigned part : element.parts)
                sum += part;
        }
        out[i] = sum;
    }
}

template <unsigned Bytes>
__global__ void banks_plain(unsigned *out, size_t n, unsigned stride) {
    sum_table<Bytes, false>(out, n, stride);
}

// A swizzle needs no padding, and costs some arithmetic for each address.
template <unsigned Bytes>
__global__ void banks_swizzled(unsigned *out, size_t n, unsigned stride) {
    sum_table<Bytes, true>(out, n, stride);
}

} // namespace

C_API read_banks(const pattern_job *job) {
    const auto kernel = job->setting == 4   ? banks_plain<4>
                        : job->setting == 8 ? banks_plain<8>
                                            : banks_plain<16>;
    return launch_threads(kernel, job->columns, job->out, job->columns, job->pitch);
}

C_API read_swizzled_banks(const pattern_job *job) {
    const auto kernel = job->setting == 4   ? banks_swizzled<4>
                        : job->setting == 8 ? banks_swizzled<8>
                                            : banks_swizzled<16>;
    return launch_threads(kernel, job->columns, job->out, job->columns, job->pitch);
}
