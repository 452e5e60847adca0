#include "kernels/deposit.h"

#include "kernels/library_parts.cuh"
#include "kernels/status.cuh"

#define TOOLKIT_HAS_VECTOR_ATOMICS (CUDART_VERSION >= 12010)

namespace {

constexpr unsigned fields = 4;
constexpr int targets[] = {__CUDA_ARCH_LIST__}, first_with_vector_atomics = 900;

struct Particle {
    unsigned cell;
    float amounts[fields];
};

struct Particles {
    unsigned n, in_a_cell, bits = 1; // that a rank has
    bool shuffled;

    explicit Particles(const deposit_job &job)
        : n(job.n), in_a_cell((job.n + job.cell_count - 1) / job.cell_count),
          shuffled(job.order == ORDER_RANDOM) {
        while ((n - 1) >> bits)
            bits++;
    }

    // Each step is a permutation of the numbers with so many bits.
    __device__ unsigned shuffle(unsigned rank) const {
        do
            for (int round = 0; round < 3; round++) {
                rank = (rank * 0x9E3779B1 + 1) & ((1U << bits) - 1);
                rank ^= rank >> (bits / 2 + 1);
            }
        while (rank >= n);
        return rank;
    }

    __device__ Particle operator[](unsigned i) const {
        const unsigned rank = shuffled ? shuffle(i) : i;
        const auto least = static_cast<float>(1 + rank % 7);
        return {rank / in_a_cell, {least, least + 1, least + 2, least + 3}};
    }
};

// L2 does the adding, a sector at a time. Four scalars are four requests in either layout, but a
// struct's all go to one sector, and a vector is one request.
struct InStructs {
    struct Cell {
        float amounts[fields];
    } * cells;

    __device__ void add(const Particle &particle) const {
#pragma unroll
        for (unsigned f = 0; f < fields; f++)
            atomicAdd(&cells[particle.cell].amounts[f], particle.amounts[f]);
    }
};

struct InColumns {
    float *columns;
    size_t pitch;

    __device__ void add(const Particle &particle) const {
#pragma unroll
        for (unsigned f = 0; f < fields; f++)
            atomicAdd(&columns[f * pitch + particle.cell], particle.amounts[f]);
    }
};

struct Vectors {
    float *cells;

    __device__ void add(const Particle &particle) const {
#if __CUDA_ARCH__ >= 900 && TOOLKIT_HAS_VECTOR_ATOMICS
        atomicAdd(reinterpret_cast<float4 *>(cells) + particle.cell,
                  library::same_bytes<float4>(particle.amounts));
#else
        InStructs{reinterpret_cast<InStructs::Cell *>(cells)}.add(particle);
#endif
    }
};

// Lanes of one cell queue up at its address.
template <class Cells>
__global__ void deposit_each(Particles particles, Cells cells) {
    if (const unsigned i = blockIdx.x * BLOCK_THREADS + threadIdx.x; i < particles.n)
        cells.add(particles[i]);
}

// Neighbouring lanes of one cell add up by shuffles, and the first of them goes to memory.
template <class Cells>
__global__ void deposit_runs(Particles particles, Cells cells) {
    constexpr unsigned no_cell = ~0U;
    const unsigned i = blockIdx.x * BLOCK_THREADS + threadIdx.x, lane = i % WARP_LANES;
    Particle own = i < particles.n ? particles[i] : Particle{no_cell, {}};
    const bool leads = __shfl_up_sync(~0U, own.cell, 1) != own.cell || lane == 0;
    const unsigned later_leaders = __ballot_sync(~0U, leads) >> lane >> 1;
    const unsigned rest_of_run =
        later_leaders ? __ffs(static_cast<int>(later_leaders)) : WARP_LANES - lane;
    for (unsigned step = 1; __any_sync(~0U, step < rest_of_run); step *= 2)
#pragma unroll
        for (float &amount : own.amounts) {
            const float further = __shfl_down_sync(~0U, amount, step);
            amount += step < rest_of_run ? further : 0;
        }
    if (leads && own.cell != no_cell)
        cells.add(own);
}

InColumns columns_of(const deposit_job &job) {
    return {job.cells, coalesce_capacity(job.cell_count)};
}

template <class Cells>
error deposit(void (*kernel)(Particles, Cells), const deposit_job &job, Cells cells) {
    return launch_threads(kernel, job.n, Particles(job), cells);
}

} // namespace

C_API deposit_plain(const deposit_job *job) {
    if (job->layout == LAYOUT_SOA)
        return deposit(deposit_each<InColumns>, *job, columns_of(*job));
    return deposit(deposit_each<InStructs>, *job,
                   InStructs{reinterpret_cast<InStructs::Cell *>(job->cells)});
}

C_API deposit_vectors(const deposit_job *job) {
    return deposit(deposit_each<Vectors>, *job, Vectors{job->cells});
}

C_LINKAGE skip vector_atomics_skip_reason() {
    const bool has_them = TOOLKIT_HAS_VECTOR_ATOMICS && targets[0] >= first_with_vector_atomics;
    return {has_them ? nullptr : "an atomic add of a float4 needs sm_90 and CUDA 12.1 or later"};
}

C_API deposit_tuned(const deposit_job *job) {
    if (job->layout == LAYOUT_SOA)
        return deposit(deposit_runs<InColumns>, *job, columns_of(*job));
    return deposit(deposit_runs<Vectors>, *job, Vectors{job->cells});
}
