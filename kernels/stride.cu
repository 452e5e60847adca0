// Updates one field, x, of records of any size.
#include "kernels/records/plain.h"
#include "kernels/records/structs.cuh"

namespace {

template <unsigned Fields, unsigned Align>
struct alignas(Align) Particle {
    unsigned x;
    unsigned others[Fields - 1];
};

// A warp's request touches up to 32 sectors, and uses 4 bytes of each.
template <unsigned Fields, unsigned Align = 4>
__global__ void stride_aos_plain(Particle<Fields, Align> *p, size_t n) {
    if (const size_t i = thread_index(); i < n)
        p[i].x += step_of(p[i].x);
}

// It touches 4 sectors, and uses all of them.
__global__ void stride_soa_plain(unsigned *x, size_t n) {
    if (const size_t i = thread_index(); i < n)
        x[i] += step_of(x[i]);
}

template <unsigned Fields>
struct ParticleTile {
    unsigned x[32];
    unsigned others[Fields - 1][32];
};

// The same 4 sectors, but the next warp's are a tile further on.
template <unsigned Fields>
__global__ void stride_aosoa_plain(ParticleTile<Fields> *tiles, size_t n) {
    if (const size_t i = thread_index(); i < n)
        tiles[i / 32].x[i % 32] += step_of(tiles[i / 32].x[i % 32]);
}

} // namespace

C_API stride_plain(record_spec records, const record_job *job) {
    const auto run = [&](auto kernel) {
        return launch_threads(kernel, job->n, target_of<void>(job), job->n);
    };
    return with_fields(records.fields, [&](auto fields) {
        switch (records.kind) {
        case LAYOUT_AOS: return run(stride_aos_plain<fields.value>);
        case LAYOUT_AOS_PADDED: return run(stride_aos_plain<fields.value, 16>);
        case LAYOUT_SOA: return run(stride_soa_plain);
        default: return run(stride_aosoa_plain<fields.value>);
        }
    });
}
