// Copies with one load and one store per thread, and changes one thing about the request.
#include "kernels/patterns.h"
#include "kernels/records/structs.cuh"

namespace {

// A warp's request covers 32 items: 1 sector of bytes, 4 of words, 16 of vectors. From a start that
// is not a multiple of 32 bytes it covers one more.
template <class Item>
__global__ void copy_plain(const Item *__restrict__ in, Item *__restrict__ out, size_t n) {
    if (const size_t i = thread_index(); i < n)
        out[i] = in[i];
}

// Its load touches 4 * step sectors, up to 32.
__global__ void step_plain(const unsigned *__restrict__ in, unsigned *__restrict__ out, size_t n,
                           unsigned step) {
    if (const size_t i = thread_index(); i < n)
        out[i] = in[i * step];
}

// Only the first lanes take part, so it takes more requests to move the same bytes.
__global__ void active_plain(const unsigned *__restrict__ in, unsigned *__restrict__ out, size_t n,
                             unsigned active) {
    const unsigned lane = threadIdx.x % 32;
    if (const size_t i = thread_index() / 32 * active + lane; lane < active && i < n)
        out[i] = in[i];
}

// The same 4 sectors, with the lanes in another order.
__global__ void permuted_plain(const unsigned *__restrict__ in, unsigned *__restrict__ out,
                               size_t n) {
    if (const size_t i = thread_index() / 32 * 32 + threadIdx.x * 13 % 32; i < n)
        out[i] = in[i];
}

} // namespace

C_API access_ideal(const pattern_job *job) {
    return launch_threads(copy_plain<unsigned>, job->columns, job->in, job->out, job->columns);
}

C_API access_bytes(const pattern_job *job) {
    const size_t n = job->columns * sizeof(unsigned) / job->setting;
    return with_constant<1, 2, 4, 8, 16>(job->setting, [&](auto bytes) {
        return launch_threads(copy_plain<Bits<bytes.value>>, n, static_cast<const void *>(job->in),
                              static_cast<void *>(job->out), n);
    });
}

C_API access_offset(const pattern_job *job) {
    const size_t words = job->setting / sizeof(unsigned);
    return launch_threads(copy_plain<unsigned>, job->columns, job->in + words, job->out + words,
                          job->columns);
}

C_API access_step(const pattern_job *job) {
    return launch_threads(step_plain, job->columns, job->in, job->out, job->columns, job->setting);
}

C_API access_active(const pattern_job *job) {
    return launch_threads(active_plain, size_t{blocks_for(job->columns, job->setting)} * WARP_LANES,
                          job->in, job->out, job->columns, job->setting);
}

C_API access_permuted(const pattern_job *job) {
    return launch_threads(permuted_plain, round_up(job->columns, WARP_LANES), job->in, job->out,
                          job->columns);
}
