// Reads shared memory with the lanes of a warp a fixed number of words apart.
#include "kernels/patterns.h"
#include "kernels/status.cuh"

namespace {

// Word w lies in bank w % 32, and a bank serves one word at a time. With an even pitch several
// lanes want the same bank, and with 32 all do. Lanes that want the same word get it together.
__global__ void banks_plain(unsigned *out, size_t n, unsigned pitch) {
    __shared__ unsigned table[32 * WIDEST_TABLE_PITCH + TABLE_READS];
    for (unsigned w = threadIdx.x; w < sizeof table / sizeof *table; w += blockDim.x)
        table[w] = w * w;
    __syncthreads();
    if (const size_t i = thread_index(); i < n) {
        unsigned sum = 0;
#pragma unroll 32
        for (unsigned k = 0; k < TABLE_READS; k++)
            sum += table[threadIdx.x % 32 * pitch + k];
        out[i] = sum;
    }
}

} // namespace

C_API read_banks(const pattern_job *job) {
    return launch_threads(banks_plain, job->columns, job->out, job->columns, job->pitch);
}
