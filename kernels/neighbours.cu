#include "kernels/neighbours.h"

#include "coalesce/for_each.cuh"
#include "kernels/library_parts.cuh"
#include "kernels/status.cuh"

namespace {

using namespace library;

constexpr unsigned neighbours = 32;

// Where positions lie. A warp's neighbours are unrelated, so each request touches up to 32 sectors:
// one request per neighbour for a float4, and three otherwise,
// of which a struct's share their sectors.
template <unsigned Words>
struct InStructs {
    const float *words;
    __device__ float3 operator()(size_t i) const {
        return *reinterpret_cast<const float3 *>(words + i * Words);
    }
};

struct InVectors {
    const float4 *vectors;
    __device__ float3 operator()(size_t i) const {
        const float4 position = __ldg(vectors + i);
        return {position.x, position.y, position.z};
    }
};

struct InColumns {
    const float *x, *y, *z;
    __device__ float3 operator()(size_t i) const { return {x[i], y[i], z[i]}; }
};

struct Windows {
    unsigned n, size;

    __device__ unsigned first_of(unsigned i) const { return min(i - min(i, size / 2), n - size); }

    template <class Positions>
    __device__ float sum_around(unsigned i, Positions position_of) const {
        const float3 own = position_of(i);
        const unsigned first = first_of(i), seed = i * 0x9E3779B1;
        unsigned state = seed ^ seed >> 15;
        float sum = 0;
#pragma unroll 8
        for (unsigned k = 0; k < neighbours; k++) {
            state = state * 1664525 + 1013904223;
            const float3 other = position_of(first + __umulhi(state, size));
            const float x = other.x - own.x, y = other.y - own.y, z = other.z - own.z;
            sum += x * x + y * y + z * z;
        }
        return sum;
    }
};

// One thread per particle.
template <class Positions>
__global__ void sum_from_global(Positions positions, Windows windows, float *sums) {
    if (const unsigned i = blockIdx.x * BLOCK_THREADS + threadIdx.x; i < windows.n)
        sums[i] = windows.sum_around(i, positions);
}

constexpr unsigned staging_threads = NEIGHBOUR_THREADS, staged_particles = NEIGHBOUR_PARTICLES;

// A block reads all its particles' windows once, in order,
// and finds the neighbours in shared memory.
template <class Positions>
__global__ void __launch_bounds__(staging_threads)
    sum_from_shared(Positions positions, Windows windows, float *sums) {
    const share own = block_share(windows.n, staged_particles);
    const unsigned first = windows.first_of(own.first);
    const unsigned count = windows.first_of(own.first + own.count - 1) + windows.size - first;
    float3 *const staged = reinterpret_cast<float3 *>(block_memory);
#pragma unroll 4
    for (unsigned k = threadIdx.x; k < count; k += staging_threads)
        staged[k] = positions(first + k);
    __syncthreads();
    for (unsigned i = own.first + threadIdx.x; i < own.first + own.count; i += staging_threads)
        sums[i] = windows.sum_around(i, [&](unsigned other) { return staged[other - first]; });
}

template <class Positions>
struct AsVector {
    Positions positions;
    __device__ float4 operator()(size_t i) const {
        const float3 position = positions(i);
        return {position.x, position.y, position.z, 0};
    }
};

Windows windows_of(const neighbour_job &job) {
    return {static_cast<unsigned>(job.n), static_cast<unsigned>(std::min(job.reach, job.n))};
}

template <class Positions>
error sum_plainly(Positions positions, const neighbour_job &job) {
    return (
        launch_threads(sum_from_global<Positions>, job.n, positions, windows_of(job), job.sums));
}

// A window too large for shared memory is read from a packed copy: one sector per neighbour.
template <class Positions>
error sum_tuned(Positions positions, const neighbour_job &job) {
    const Windows windows = windows_of(job);
    if (windows.size <= WIDEST_STAGED_REACH) {
        const unsigned bytes = (staged_particles + windows.size) * unsigned{sizeof(float3)};
        const geometry shape = {staging_threads, staged_particles, bytes};
        return problem(launch(sum_from_shared<Positions>, shape, job.n, nullptr, positions, windows,
                              job.sums));
    }
    if constexpr (std::is_same_v<Positions, InVectors>) {
        return sum_plainly(positions, job);
    } else {
        float4 *const packed = static_cast<float4 *>(job.packed);
        TRY(coalesce::tabulate(packed, job.n, AsVector<Positions>{positions}));
        return sum_plainly(InVectors{packed}, job);
    }
}

template <class Body>
error with_positions(const neighbour_job &job, Body body) {
    const float *const words = job.positions;
    const size_t column = coalesce_capacity(job.n);
    if (job.particles.kind == LAYOUT_SOA)
        return body(InColumns{words, words + column, words + 2 * column});
    if (job.particles.kind == LAYOUT_AOS_PADDED)
        return body(InVectors{reinterpret_cast<const float4 *>(words)});
    return job.particles.fields == 3 ? body(InStructs<3>{words}) : body(InStructs<16>{words});
}

} // namespace

C_API sum_neighbours_plain(const neighbour_job *job) {
    return with_positions(*job, [&](auto positions) { return sum_plainly(positions, *job); });
}

C_API sum_neighbours_tuned(const neighbour_job *job) {
    return with_positions(*job, [&](auto positions) { return sum_tuned(positions, *job); });
}
