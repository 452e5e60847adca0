// The built-in records as a user declares them, and the way from a count of fields to a type.
#pragma once

#include <utility>

#include "kernels/records/catalogue.h"
#include "kernels/records/operations.cuh"
#include "kernels/status.cuh"

// A host compiler does not know this pragma.
#ifdef __CUDA_ARCH__
#define UNROLL _Pragma("unroll")
#else
#define UNROLL
#endif

// The padding is spelled out, as in a float4: nvcc moves unnamed padding in pieces of its own.
template <unsigned Fields, unsigned Align = alignof(unsigned)>
struct alignas(Align) Struct {
    unsigned field[round_up(Fields, Align / sizeof(unsigned))];

    __host__ __device__ int key() const { return static_cast<int>(field[0]); }
};

// AoSoA: `Width` records, as one short array per field.
template <unsigned Fields, unsigned Width = WARP_LANES>
struct Tiled {
    unsigned field[Fields][Width];
};

// Makes every field depend on all of them, as Update does for a layout that is a table.
struct UpdateFields {
    template <unsigned Fields, unsigned Align>
    __host__ __device__ void operator()(Struct<Fields, Align> &record, unsigned digest = 0) const {
        UNROLL
        for (unsigned f = 0; f < Fields; f++)
            digest += record.field[f];
        UNROLL
        for (unsigned f = 0; f < Fields; f++)
            record.field[f] += step_of(digest);
    }
};

// Calls body(a constant that holds `value`), if that is one of these.
template <unsigned... Values, class Body>
error with_constant(unsigned value, Body body) {
    error result = no_such_kernel;
    ((value == Values ? void(result = body(Index<Values>{})) : void()), ...);
    return result;
}

// The same for a count of fields that makes one of these widths.
template <unsigned... Bytes, class Body>
error with_fields_among(unsigned fields, Body body) {
    return with_constant<Bytes / WORD_BYTES...>(fields, body);
}

template <class Body>
error with_fields(unsigned fields, Body body) {
    return with_fields_among<RECORD_WIDTHS>(fields, body);
}

// A job's buffers as arrays.
template <class Record>
const Record *source_of(const record_job *job) {
    return reinterpret_cast<const Record *>(job->in);
}

template <class Record>
Record *target_of(const record_job *job) {
    return reinterpret_cast<Record *>(job->out);
}
