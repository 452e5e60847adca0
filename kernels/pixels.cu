#include "kernels/pixels.h"

#include "coalesce/for_each.cuh"
#include "kernels/status.cuh"

namespace {

using Channel = unsigned char;

struct Fade {
    __device__ uchar3 operator()(uchar3 p) const {
        const unsigned grey = (77 * p.x + 150 * p.y + 29 * p.z) >> 8;
        return make_uchar3((p.x + grey) >> 1, (p.y + grey) >> 1, (p.z + grey) >> 1);
    }
};

// Three requests each way, which all span the same 3 sectors.
__global__ void fade_rgb_plain(const uchar3 *__restrict__ in, uchar3 *__restrict__ out, size_t n) {
    if (const size_t i = thread_index(); i < n)
        out[i] = Fade{}(in[i]);
}

// One request of 4 sectors, a quarter of which is not colour.
__global__ void fade_rgba_plain(const uchar4 *__restrict__ in, uchar4 *__restrict__ out, size_t n) {
    if (const size_t i = thread_index(); i < n) {
        const uchar4 old = in[i];
        const uchar3 p = Fade{}({old.x, old.y, old.z});
        out[i] = {p.x, p.y, p.z, old.w};
    }
}

// Three requests of 1 sector each.
__global__ void fade_planes_plain(const Channel *__restrict__ in, Channel *__restrict__ out,
                                  size_t n) {
    if (const size_t i = thread_index(), plane = coalesce_capacity(n); i < n) {
        const uchar3 p = Fade{}({in[i], in[plane + i], in[2 * plane + i]});
        out[i] = p.x, out[plane + i] = p.y, out[2 * plane + i] = p.z;
    }
}

__device__ float to_float(Channel value) {
    return static_cast<float>(value) * (1.0F / 255);
}

__global__ void to_floats_rgb_plain(const uchar3 *__restrict__ in, float *__restrict__ out,
                                    size_t n) {
    if (const size_t i = thread_index(), plane = coalesce_capacity(n); i < n) {
        const uchar3 p = in[i];
        out[i] = to_float(p.x), out[plane + i] = to_float(p.y), out[2 * plane + i] = to_float(p.z);
    }
}

// `Count` pixels of a thread, moved as three words or vectors.
template <unsigned Count, bool Planar>
struct Several {
    using Chunk = Bits<Count>;
    alignas(Chunk) Channel channels[3 * Count];

    __device__ static size_t chunk_at(size_t i, unsigned c, size_t n) {
        return Planar ? c * coalesce_capacity(n) / Count + i : 3 * i + c;
    }
    __device__ Channel &at(unsigned k, unsigned c) {
        return channels[Planar ? c * Count + k : 3 * k + c];
    }

    __device__ void load(const Channel *__restrict__ in, size_t i, size_t n) {
#pragma unroll
        for (unsigned c = 0; c < 3; c++) {
            const Chunk chunk = reinterpret_cast<const Chunk *>(in)[chunk_at(i, c, n)];
            memcpy(channels + c * Count, &chunk, Count);
        }
    }

    __device__ void store(Channel *__restrict__ out, size_t i, size_t n) const {
#pragma unroll
        for (unsigned c = 0; c < 3; c++) {
            Chunk chunk;
            memcpy(&chunk, channels + c * Count, Count);
            reinterpret_cast<Chunk *>(out)[chunk_at(i, c, n)] = chunk;
        }
    }
};

// A thread takes one of the pixels that are left over after the groups of `Count`.
template <unsigned Count, bool Planar>
__device__ void fade_the_rest(const Channel *in, Channel *out, size_t n) {
    const size_t pixel = n / Count * Count + thread_index();
    if (pixel >= n)
        return;
    const size_t red = Planar ? pixel : 3 * pixel;
    const size_t apart = Planar ? coalesce_capacity(n) : 1;
    const uchar3 p = Fade{}({in[red], in[red + apart], in[red + 2 * apart]});
    out[red] = p.x, out[red + apart] = p.y, out[red + 2 * apart] = p.z;
}

// A thread has `Depth` groups of `Count` pixels in flight.
template <unsigned Count, bool Planar, unsigned Depth>
__global__ void fade_several(const Channel *__restrict__ in, Channel *__restrict__ out, size_t n) {
    const size_t first = blockIdx.x * size_t{BLOCK_THREADS * Depth} + threadIdx.x;
    const auto for_groups = [&](auto body) {
#pragma unroll
        for (unsigned step = 0; step < Depth; step++)
            if (const size_t i = first + step * BLOCK_THREADS; i < n / Count)
                body(step, i);
    };
    Several<Count, Planar> groups[Depth] = {};
    for_groups([&](unsigned step, size_t i) { groups[step].load(in, i, n); });
    __syncwarp(); // Without this, the compiler waits for each group in turn.
    for_groups([&](unsigned step, size_t i) {
        Several<Count, Planar> &own = groups[step];
#pragma unroll
        for (unsigned k = 0; k < Count; k++) {
            const uchar3 p = Fade{}({own.at(k, 0), own.at(k, 1), own.at(k, 2)});
            own.at(k, 0) = p.x, own.at(k, 1) = p.y, own.at(k, 2) = p.z;
        }
        own.store(out, i, n);
    });
    if (blockIdx.x == 0)
        fade_the_rest<Count, Planar>(in, out, n);
}

__global__ void to_floats_by_fours(const Channel *__restrict__ in, float *__restrict__ out,
                                   size_t n) {
    const size_t i = thread_index();
    if (4 * i >= n)
        return;
    Several<4, false> own;
    own.load(in, i, n);
#pragma unroll
    for (unsigned c = 0; c < 3; c++) {
        float *const first = out + c * coalesce_capacity(n) + 4 * i, values[4];
#pragma unroll
        for (unsigned k = 0; k < 4; k++)
            values[k] = to_float(own.at(k, c));
        if (4 * i + 4 <= n) {
            *reinterpret_cast<float4 *>(first) = {values[0], values[1], values[2], values[3]};
            continue;
        }
#pragma unroll
        for (unsigned k = 0; k < 3; k++)
            if (4 * i + k < n)
                first[k] = values[k];
    }
}

template <class In, class Out>
error run(void (*kernel)(const In *, Out *, size_t), const pixel_job *job,
          unsigned per_thread = 1) {
    return launch_threads(kernel, (job->n + per_thread - 1) / per_thread,
                          reinterpret_cast<const In *>(job->in), reinterpret_cast<Out *>(job->out),
                          job->n);
}

} // namespace

C_API fade_plain(const pixel_job *job) {
    return job->layout == LAYOUT_AOS   ? run(fade_rgb_plain, job)
           : job->layout == LAYOUT_SOA ? run(fade_planes_plain, job)
                                       : run(fade_rgba_plain, job);
}

C_API fade_by_fours(const pixel_job *job) {
    constexpr unsigned depth = PIXEL_FOURS_DEPTH;
    return run(job->layout == LAYOUT_SOA ? fade_several<4, true, depth>
                                         : fade_several<4, false, depth>,
               job, 4 * depth);
}

C_API fade_tuned(const pixel_job *job) {
    if (job->layout == LAYOUT_SOA)
        return run(fade_several<16, true, 1>, job, 16);
    return problem(coalesce::transform(reinterpret_cast<const uchar3 *>(job->in),
                                       reinterpret_cast<uchar3 *>(job->out), job->n, Fade{}));
}

C_API to_floats_plain(const pixel_job *job) {
    return run(to_floats_rgb_plain, job);
}

C_API to_floats_tuned(const pixel_job *job) {
    return run(to_floats_by_fours, job, 4);
}
