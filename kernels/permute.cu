// Gathers and scatters whole records through an array of indices. `sort-wide` ends with this
// gather.
#include "kernels/records/plain.h"
#include "kernels/records/structs.cuh"

namespace {

// As *to = *from, which nvcc turns into a loop over bytes from 128 on, unless the struct is
// aligned.
template <unsigned Fields, unsigned Align>
__device__ void assign(Struct<Fields, Align> *to, const Struct<Fields, Align> *from) {
    if constexpr (Align == 16) {
        *to = *from;
    } else {
        unsigned field[Fields];
#pragma unroll
        for (unsigned f = 0; f < Fields; f++)
            field[f] = from->field[f];
#pragma unroll
        for (unsigned f = 0; f < Fields; f++)
            to->field[f] = field[f];
    }
}

// On the random side, each of a warp's requests touches 32 sectors in any layout. But a struct's
// fields share their sectors, and so one trip to DRAM.
template <class Record>
__global__ void gather_aos_plain(const Record *in, const unsigned *index, Record *out, size_t n) {
    if (const size_t i = thread_index(); i < n)
        assign(&out[i], &in[index[i]]);
}

template <class Record>
__global__ void scatter_aos_plain(const Record *in, const unsigned *index, Record *out, size_t n) {
    if (const size_t i = thread_index(); i < n)
        assign(&out[index[i]], &in[i]);
}

// Each column is a trip of its own.
template <unsigned Fields, bool Gathers>
__global__ void permute_soa_plain(const unsigned *in, const unsigned *index, unsigned *out,
                                  size_t n) {
    if (const size_t i = thread_index(); i < n) {
        const size_t from = Gathers ? index[i] : i, to = Gathers ? i : index[i],
                     pitch = coalesce_capacity(n);
        unsigned field[Fields];
#pragma unroll
        for (unsigned f = 0; f < Fields; f++)
            field[f] = in[f * pitch + from];
#pragma unroll
        for (unsigned f = 0; f < Fields; f++)
            out[f * pitch + to] = field[f];
    }
}

// So is each row of a tile.
template <unsigned Fields, bool Gathers>
__global__ void permute_aosoa_plain(const Tiled<Fields> *in, const unsigned *index,
                                    Tiled<Fields> *out, size_t n) {
    if (const size_t i = thread_index(); i < n) {
        const size_t from = Gathers ? index[i] : i, to = Gathers ? i : index[i];
        unsigned field[Fields];
#pragma unroll
        for (unsigned f = 0; f < Fields; f++)
            field[f] = in[from / 32].field[f][from % 32];
#pragma unroll
        for (unsigned f = 0; f < Fields; f++)
            out[to / 32].field[f][to % 32] = field[f];
    }
}

template <bool Gathers>
error permute(record_spec records, const record_job *job) {
    TRY(overlap_problem(records, records, *job));
    const auto run = [&](auto kernel) {
        return launch_threads(kernel, job->n, source_of<void>(job), job->order,
                              target_of<void>(job), job->n);
    };
    return with_fields(records.fields, [&](auto fields) {
        using Packed = Struct<fields.value>;
        using Padded = Struct<fields.value, 16>;
        switch (records.kind) {
        case LAYOUT_AOS: return run(Gathers ? gather_aos_plain<Packed> : scatter_aos_plain<Packed>);
        case LAYOUT_AOS_PADDED:
            return run(Gathers ? gather_aos_plain<Padded> : scatter_aos_plain<Padded>);
        case LAYOUT_SOA: return run(permute_soa_plain<fields.value, Gathers>);
        default: return run(permute_aosoa_plain<fields.value, Gathers>);
        }
    });
}

} // namespace

C_API gather_plain(record_spec records, const record_job *job) {
    return permute<true>(records, job);
}

C_API scatter_plain(record_spec records, const record_job *job) {
    return permute<false>(records, job);
}
