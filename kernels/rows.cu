// Reads rows of a table at random, as an embedding does, and pages of a KV cache.
#include "coalesce/gather.cuh"
#include "coalesce/transpose.cuh"
#include "kernels/functions.h"
#include "kernels/status.cuh"

namespace {

struct Lookup {
    const uint4 *table;
    const unsigned *wanted;
    uint4 *out;
    size_t rows;
    unsigned row_vectors;
};

// A request touches 32 rows, and half a sector of each.
__global__ void look_up_by_threads(Lookup job) {
    const size_t i = thread_index();
    if (i >= job.rows)
        return;
    const uint4 *const row = job.table + size_t{job.wanted[i]} * job.row_vectors;
    for (unsigned k = 0; k < job.row_vectors; k++)
        job.out[i * job.row_vectors + k] = row[k];
}

// A request is contiguous, but a row under 512 bytes leaves lanes idle.
__global__ void look_up_by_warps(Lookup job) {
    const size_t i = thread_index() / WARP_LANES;
    if (i >= job.rows)
        return;
    const uint4 *const row = job.table + size_t{job.wanted[i]} * job.row_vectors;
    for (unsigned k = threadIdx.x % WARP_LANES; k < job.row_vectors; k += WARP_LANES)
        job.out[i * job.row_vectors + k] = row[k];
}

// Each lane has 16 bytes, so a warp takes as many rows as fill it.
__global__ void look_up_by_lanes(Lookup job) {
    const auto vector = static_cast<unsigned>(thread_index());
    const unsigned i = vector / job.row_vectors;
    if (i < job.rows)
        job.out[vector] =
            job.table[size_t{job.wanted[i]} * job.row_vectors + vector % job.row_vectors];
}

template <unsigned Bytes>
struct Row {
    uint4 vectors[Bytes / sizeof(uint4)];
};

// Calls body(Row<Bytes>*) with a null pointer, for the setting's size.
template <unsigned... Bytes, class Body>
void with_row(coalesce_trial *trial, Body body) {
    ((trial->setting == Bytes ? body(static_cast<Row<Bytes> *>(nullptr)) : void()), ...);
}

template <class Work>
void time_lookup(coalesce_trial *trial, Work work) {
    const unsigned row_vectors = trial->setting / sizeof(uint4);
    const size_t rows = multiple_above(trial->n, row_vectors) / row_vectors;
    const size_t vectors = rows * row_vectors;
    const Lookup job = {coalesce_input<uint4, unsigned>(trial, vectors),
                        coalesce_permutation(trial, rows), coalesce_array<uint4>(trial, vectors),
                        rows, row_vectors};
    trial->useful_bytes = 2 * vectors * sizeof(uint4) + rows * sizeof(unsigned);
    while (coalesce_timed(trial))
        work(job);
    coalesce_output<unsigned>(trial, job.out, vectors);
}

void launch(void (*kernel)(Lookup), const Lookup &job, size_t threads_per_row) {
    kernel<<<blocks_for(job.rows * threads_per_row, BLOCK_THREADS), BLOCK_THREADS>>>(job);
}

// ---- A page holds a row for each of its tokens and heads.

constexpr unsigned page_tokens = 16;
constexpr unsigned heads = 8;
constexpr unsigned sequence_pages = 32;

// A block has one head of one sequence, as in paged attention. A warp adds up a page at a time.
// With tokens outermost, that head's rows lie 8 rows apart, and otherwise together.
template <bool HeadsOutermost>
__global__ void attend(const uint4 *__restrict__ cache, const unsigned *__restrict__ pages,
                       size_t page_count, unsigned row_vectors, unsigned *__restrict__ sums) {
    const unsigned head = blockIdx.x % heads;
    const size_t first = size_t{blockIdx.x / heads} * sequence_pages;
    const size_t end = min(first + sequence_pages, page_count);
    for (size_t p = first + threadIdx.x / WARP_LANES; p < end; p += BLOCK_THREADS / WARP_LANES) {
        const uint4 *const page = cache + size_t{pages[p]} * page_tokens * heads * row_vectors;
        unsigned sum = 0;
#pragma unroll 4
        for (unsigned k = threadIdx.x % WARP_LANES; k < page_tokens * row_vectors;
             k += WARP_LANES) {
            const unsigned token = k / row_vectors;
            const unsigned row = HeadsOutermost ? head * page_tokens + token : token * heads + head;
            const uint4 value = page[row * row_vectors + k % row_vectors];
            sum += (value.x + value.y + value.z + value.w) * (2 * k + 1);
        }
        for (int distance = WARP_LANES / 2; distance > 0; distance /= 2)
            sum += __shfl_xor_sync(~0U, sum, distance);
        if (threadIdx.x % WARP_LANES == 0)
            sums[p * heads + head] = sum;
    }
}

template <bool HeadsOutermost>
void time_attention(coalesce_trial *trial) {
    const unsigned row_vectors = trial->setting / sizeof(uint4);
    const size_t page_vectors = size_t{page_tokens} * heads * row_vectors;
    const size_t vectors = multiple_above(trial->n, page_vectors);
    const size_t page_count = vectors / page_vectors;
    const uint4 *cache = coalesce_input<uint4, unsigned>(trial, vectors);
    const unsigned *const pages = coalesce_permutation(trial, page_count);
    unsigned *const sums = coalesce_array<unsigned>(trial, page_count * heads);
    if (HeadsOutermost)
        with_row<32, 64, 128, 256>(trial, [&](auto *type) {
            using row = std::remove_pointer_t<decltype(type)>;
            row *const turned = coalesce_array<row>(trial, vectors / row_vectors);
            coalesce_require(trial, coalesce::transpose(reinterpret_cast<const row *>(cache),
                                                        turned, page_count, page_tokens, heads));
            cache = turned->vectors;
        });
    trial->useful_bytes = vectors * sizeof(uint4) + page_count * (heads + 1) * sizeof(unsigned);
    const unsigned blocks = blocks_for(page_count, sequence_pages) * heads;
    while (coalesce_timed(trial))
        attend<HeadsOutermost>
            <<<blocks, BLOCK_THREADS>>>(cache, pages, page_count, row_vectors, sums);
    coalesce_output(trial, sums, page_count * heads);
}

} // namespace

VARIANT_FUNCTION(rows_by_threads) {
    time_lookup(trial, [](const Lookup &job) { launch(look_up_by_threads, job, 1); });
}

VARIANT_FUNCTION(rows_by_warps) {
    time_lookup(trial, [](const Lookup &job) { launch(look_up_by_warps, job, WARP_LANES); });
}

VARIANT_FUNCTION(rows_by_lanes) {
    time_lookup(trial, [](const Lookup &job) { launch(look_up_by_lanes, job, job.row_vectors); });
}

VARIANT_FUNCTION(rows_by_library) {
    time_lookup(trial, [&](const Lookup &job) {
        with_row<64, 128, 256, 512, 1024, 8192>(trial, [&](auto *type) {
            using row = std::remove_pointer_t<decltype(type)>;
            coalesce_require(trial,
                             coalesce::gather(reinterpret_cast<const row *>(job.table), job.wanted,
                                              reinterpret_cast<row *>(job.out), job.rows));
        });
    });
}

VARIANT_FUNCTION(rows_tokens_outermost) {
    time_attention<false>(trial);
}

VARIANT_FUNCTION(rows_heads_outermost) {
    time_attention<true>(trial);
}
