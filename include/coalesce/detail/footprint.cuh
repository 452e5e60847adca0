// Asks the compiler how much of a record a functor uses. The answer only chooses between kernels
// that are all right, so a wrong one costs speed and never a result.
//
// A kernel that is never launched runs the functor on a record whose parts each come from a shared
// variable of their own, and stores what changes to others. The compiler drops the variables that
// are not needed, and the host reads the size of the rest.
#pragma once

#include <utility>

#include "coalesce/core/span_copy.cuh"
#include "coalesce/detail/launch.cuh"

COALESCE_BEGIN(coalesce::detail)

struct footprint {
    static constexpr unsigned parts = 4, most_words = 16;
    unsigned used_parts;    // quarters of the record that are read or written
    unsigned written_words; // up to most_words
    bool depends_on_values; // for some records it writes nothing
};

// A wider one would take long to compile.
template <class T>
constexpr bool can_be_probed = sizeof(T) <= 4096;

// The counts are the digits of a number of lines, as shared memory is sized in whole lines.
constexpr unsigned lines_per_trial = 1, lines_per_part = 3,
                   lines_per_word = lines_per_part * (footprint::parts + 1);

template <unsigned Lines, unsigned Number>
COALESCE_DEVICE unsigned *marker() {
    __shared__ unsigned words[Lines * LINE_BYTES / sizeof(unsigned)];
    return words + threadIdx.x;
}

template <class T>
struct probed_record {
    static constexpr unsigned count = (sizeof(T) + 3) / 4;
    unsigned words[count];

    template <class F>
    COALESCE_DEVICE probed_record after(F f, size_t i) const {
        alignas(T) unsigned char bytes[sizeof words];
        memcpy(bytes, words, sizeof words);
        call(f, *reinterpret_cast<T *>(bytes), i, 0);
        return same_bytes<probed_record>(bytes);
    }
};

// Runs f on constants, which the compiler can follow through its branches.
template <class T, unsigned Trial, class F>
COALESCE_DEVICE void try_constants(F &f) {
    asm volatile("" ::: "memory"); // or its stores would make those of the real run needless
    probed_record<T> before;
#pragma unroll
    for (unsigned k = 0; k < before.count; k++) // as floats, between 1/2 and 1 and of either sign
        before.words[k] = Trial << 31 | 0x3F000001 | (k + 1) * 0x9E3779B1 >> 9;
    const probed_record<T> after = before.after(f, 1234567);
#pragma unroll
    for (unsigned k = 0; k < before.count; k++)
        if (after.words[k] != before.words[k])
            *static_cast<volatile unsigned *>(marker<lines_per_trial, Trial>()) = 0;
}

template <class T, class F, unsigned... Parts, unsigned... Words>
COALESCE_DEVICE void probe(F &f, size_t i, std::integer_sequence<unsigned, Parts...>,
                           std::integer_sequence<unsigned, Words...>) {
    unsigned *const sources[] = {marker<lines_per_part, Parts>()...};
    volatile unsigned *const sinks[] = {marker<lines_per_word, Words>()...};
    probed_record<T> before;
#pragma unroll
    for (unsigned k = 0; k < before.count; k++) // not volatile, so that it can be dropped
        asm("ld.shared.u32 %0, [%1];"
            : "=r"(before.words[k])
            : "r"(shared_address(sources[k * footprint::parts / before.count]) + 4 * k));
    const probed_record<T> after = before.after(f, i);
#pragma unroll
    for (unsigned k = 0; k < before.count; k++)
        if (after.words[k] != before.words[k])
            *sinks[k % footprint::most_words] = after.words[k];
    try_constants<T, 0>(f);
    try_constants<T, 1>(f);
}

template <class T, class F>
__global__ void probe_kernel(F f, size_t i) {
    probe<T>(f, i, std::make_integer_sequence<unsigned, footprint::parts>(),
             std::make_integer_sequence<unsigned, footprint::most_words>());
}

constexpr footprint footprint_in(size_t shared_bytes) {
    const auto lines = static_cast<unsigned>(shared_bytes / LINE_BYTES);
    return {lines % lines_per_word / lines_per_part, lines / lines_per_word,
            lines % lines_per_part < 2};
}

template <class T, class F>
cudaError_t find_footprint(footprint *found) {
    static thread_local size_t known = SIZE_MAX;
    if (known == SIZE_MAX) {
        cudaFuncAttributes attributes;
        COALESCE_TRY(
            cudaFuncGetAttributes(&attributes, reinterpret_cast<const void *>(probe_kernel<T, F>)));
        known = attributes.sharedSizeBytes;
    }
    *found = footprint_in(known);
    return cudaSuccess;
}

COALESCE_END
