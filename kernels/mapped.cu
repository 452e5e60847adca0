// Reads and writes the host's pinned memory from a kernel, over the link, beside a copy.
#include "kernels/functions.h"
#include "kernels/status.cuh"

namespace {

// The link carries whole sectors, and has a cost for each request. With a stride of 1, a warp's is
// one line of 128 bytes.
__global__ void copy_words(unsigned *to, unsigned to_stride, const unsigned *from,
                           unsigned from_stride, size_t n) {
    if (const size_t i = thread_index(); i < n)
        to[i * to_stride] = from[i * from_stride];
}

// Pinning takes far longer than any sample, so the memory is kept.
unsigned *pinned_words(coalesce_trial *trial, size_t count) {
    static unsigned *words = nullptr;
    static size_t room = 0;
    if (count <= room)
        return words;
    coalesce_require(trial, cudaFreeHost(words));
    words = nullptr;
    room = 0;
    if (cudaHostAlloc(&words, count * sizeof *words, cudaHostAllocMapped) != cudaSuccess)
        coalesce_skip(trial, "the host cannot pin that much memory");
    room = count;
    return words;
}

enum class Way { kernel, copy };

void move(coalesce_trial *trial, Way way, unsigned *to, unsigned to_stride, const unsigned *from,
          unsigned from_stride) {
    if (way == Way::copy)
        coalesce_require(trial,
                         cudaMemcpyAsync(to, from, trial->n * sizeof *to, cudaMemcpyDefault));
    else
        copy_words<<<blocks_for(trial->n, BLOCK_THREADS), BLOCK_THREADS>>>(to, to_stride, from,
                                                                           from_stride, trial->n);
}

void time_reads(coalesce_trial *trial, Way way, unsigned stride) {
    const size_t span = trial->n * stride;
    unsigned *const image = coalesce_array<unsigned>(trial, span);
    unsigned *const out = coalesce_array<unsigned>(trial, trial->n);
    unsigned *const host = pinned_words(trial, span);
    coalesce_fill(trial, image, trial->n, COALESCE_UNSIGNED, stride * sizeof *image);
    coalesce_require(trial, cudaMemcpy(host, image, span * sizeof *host, cudaMemcpyDefault));
    while (coalesce_timed(trial))
        move(trial, way, out, 1, host, stride);
    coalesce_output(trial, out, trial->n);
}

// The host's memory gets the poison of an array, and that array gets the result.
void time_writes(coalesce_trial *trial, Way way, unsigned stride) {
    const size_t span = trial->n * stride;
    unsigned *const image = coalesce_array<unsigned>(trial, span);
    const unsigned *const in = coalesce_input<unsigned>(trial, trial->n);
    unsigned *const host = pinned_words(trial, span);
    coalesce_require(trial, cudaMemcpy(host, image, span * sizeof *host, cudaMemcpyDefault));
    while (coalesce_timed(trial))
        move(trial, way, host, stride, in, 1);
    coalesce_require(trial, cudaMemcpy(image, host, span * sizeof *host, cudaMemcpyDefault));
    coalesce_strided_output(trial, image, trial->n, COALESCE_UNSIGNED, stride * sizeof *image);
}

} // namespace

VARIANT_FUNCTION(host_reads_strided) {
    time_reads(trial, Way::kernel, trial->setting);
}

VARIANT_FUNCTION(host_reads_coalesced) {
    time_reads(trial, Way::kernel, 1);
}

VARIANT_FUNCTION(host_copies_to_the_device) {
    time_reads(trial, Way::copy, 1);
}

VARIANT_FUNCTION(host_writes_strided) {
    time_writes(trial, Way::kernel, trial->setting);
}

VARIANT_FUNCTION(host_writes_coalesced) {
    time_writes(trial, Way::kernel, 1);
}

VARIANT_FUNCTION(host_copies_to_the_host) {
    time_writes(trial, Way::copy, 1);
}
