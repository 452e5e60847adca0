// Copies an array with only so many warps on each SM.
#include "kernels/patterns.h"
#include "kernels/status.cuh"

namespace {

// A thread waits for each load before it issues the next, so the bytes in flight are those of one
// request per warp. If it is `Strided`, each lane has a line of its own in every 1024 items.
template <class Item, bool Strided>
__global__ void occupy_plain(const Item *in, Item *out, size_t n) {
#pragma unroll 1
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        const size_t at =
            Strided && i < n / 1024 * 1024 ? i / 1024 * 1024 + i % 32 * 32 + i / 32 % 32 : i;
        out[at] = in[at];
    }
}

// Several loads in flight per thread take the place of more warps.
__global__ void __launch_bounds__(1024) occupy_deeply(const uint4 *in, uint4 *out, size_t n) {
    constexpr unsigned depth = FEW_WARPS_DEPTH;
    for (size_t first = blockIdx.x * blockDim.x * depth + threadIdx.x; first < n;
         first += gridDim.x * blockDim.x * depth) {
        uint4 in_flight[depth];
#pragma unroll
        for (unsigned k = 0; k < depth; k++)
            in_flight[k] = in[min(first + k * blockDim.x, n - 1)];
#pragma unroll
        for (unsigned k = 0; k < depth; k++)
            if (first + k * blockDim.x < n)
                out[first + k * blockDim.x] = in_flight[k];
    }
}

// A grid of one block per SM, or of two, is spread evenly.
template <class Item>
error run(void (*kernel)(const Item *, Item *, size_t), const pattern_job *job) {
    int device = 0, sms = 0;
    TRY(cudaGetDevice(&device));
    TRY(cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, device));
    const unsigned blocks_per_sm = blocks_for(job->setting, 32);
    kernel<<<sms * blocks_per_sm, job->setting / blocks_per_sm * WARP_LANES>>>(
        reinterpret_cast<const Item *>(job->in), reinterpret_cast<Item *>(job->out),
        job->columns * sizeof(unsigned) / sizeof(Item));
    return launch_problem();
}

} // namespace

C_API occupy_with_words(const pattern_job *job) {
    return run(occupy_plain<unsigned, false>, job);
}

C_API occupy_with_vectors(const pattern_job *job) {
    return run(occupy_plain<uint4, false>, job);
}

C_API occupy_with_strided_words(const pattern_job *job) {
    return run(occupy_plain<unsigned, true>, job);
}

C_API occupy_with_strided_vectors(const pattern_job *job) {
    return run(occupy_plain<uint4, true>, job);
}

C_API occupy_tuned(const pattern_job *job) {
    return run(occupy_deeply, job);
}

// Blocks that an SM cannot hold would wait for the others, and the row would be that of fewer
// warps.
C_LINKAGE skip occupancy_skip_reason(unsigned warps) {
    int device = 0;
    int threads = 0;
    // A GPU that does not answer fails the launch, which names the cause.
    if (cudaGetDevice(&device) != cudaSuccess ||
        cudaDeviceGetAttribute(&threads, cudaDevAttrMaxThreadsPerMultiProcessor, device) !=
            cudaSuccess)
        return {};
    const bool fits = warps * WARP_LANES <= static_cast<unsigned>(threads);
    return {fits ? nullptr : "needs more warps than an SM of this GPU holds"};
}
