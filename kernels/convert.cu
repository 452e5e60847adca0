// Copies structs into columns or tiles, and back.
#include "kernels/records/plain.h"
#include "kernels/records/structs.cuh"

namespace {

// The loads touch up to 32 sectors each, which L1 serves, and the stores 4.
template <unsigned Fields, unsigned Align>
__global__ void aos_to_soa_plain(const Struct<Fields, Align> *p, unsigned *columns, size_t n) {
    if (const size_t i = thread_index(); i < n) {
        const Struct<Fields, Align> record = p[i];
#pragma unroll
        for (unsigned f = 0; f < Fields; f++)
            columns[f * coalesce_capacity(n) + i] = record.field[f];
    }
}

// Here it is the stores that touch 32, and each of those goes on to L2.
template <unsigned Fields, unsigned Align>
__global__ void soa_to_aos_plain(const unsigned *columns, Struct<Fields, Align> *p, size_t n) {
    if (const size_t i = thread_index(); i < n) {
        Struct<Fields, Align> record = {};
#pragma unroll
        for (unsigned f = 0; f < Fields; f++)
            record.field[f] = columns[f * coalesce_capacity(n) + i];
        p[i] = record;
    }
}

template <unsigned Fields>
__global__ void aos_to_aosoa_plain(const Struct<Fields> *p, Tiled<Fields> *tiles, size_t n) {
    if (const size_t i = thread_index(); i < n) {
        const Struct<Fields> record = p[i];
#pragma unroll
        for (unsigned f = 0; f < Fields; f++)
            tiles[i / 32].field[f][i % 32] = record.field[f];
    }
}

template <unsigned Fields>
__global__ void aosoa_to_aos_plain(const Tiled<Fields> *tiles, Struct<Fields> *p, size_t n) {
    if (const size_t i = thread_index(); i < n) {
        Struct<Fields> record;
#pragma unroll
        for (unsigned f = 0; f < Fields; f++)
            record.field[f] = tiles[i / 32].field[f][i % 32];
        p[i] = record;
    }
}

} // namespace

C_API convert_plain(record_spec from, record_spec to, const record_job *job) {
    TRY(overlap_problem(from, to, *job));
    const auto run = [&](auto kernel) {
        return launch_threads(kernel, job->n, source_of<void>(job), target_of<void>(job), job->n);
    };
    return with_fields(from.fields, [&](auto fields) {
        constexpr unsigned count = fields.value;
        if (to.kind == LAYOUT_SOA)
            return from.kind == LAYOUT_AOS ? run(aos_to_soa_plain<count, 4>)
                                           : run(aos_to_soa_plain<count, 16>);
        if (from.kind == LAYOUT_SOA)
            return to.kind == LAYOUT_AOS ? run(soa_to_aos_plain<count, 4>)
                                         : run(soa_to_aos_plain<count, 16>);
        return to.kind == LAYOUT_AOSOA ? run(aos_to_aosoa_plain<count>)
                                       : run(aosoa_to_aos_plain<count>);
    });
}
