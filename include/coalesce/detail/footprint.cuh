// Asks the compiler what a functor does with a record.
//
// A kernel that is never launched runs the functor on a record whose parts each come from a shared
// variable of their own, and stores what changes to others. The compiler drops the variables that
// it can prove needless, and the host reads the size of the rest. So "writes nothing" is a proof,
// and every other answer is a hint that chooses between kernels which are all right.
#pragma once

#include "coalesce/detail/arrays.cuh"
#include "coalesce/detail/span_copy.cuh"

#include <utility>

COALESCE_BEGIN(coalesce::detail)

struct footprint {
    static constexpr unsigned parts = 4;
    static constexpr unsigned most_words = 16;
    unsigned used_parts;    // These are the quarters of the record that it reads or writes.
    unsigned written_words; // The count stops at most_words.
    bool depends_on_values; // For some records it writes nothing.
};

// A wider record would take long to compile.
template <class T>
constexpr bool can_be_probed = sizeof(T) <= 4096;

// The counts are the digits of a number of lines, as shared memory is sized in whole lines.
constexpr unsigned lines_per_trial = 1;
constexpr unsigned lines_per_part = 3;
constexpr unsigned lines_per_word = lines_per_part * (footprint::parts + 1);

template <unsigned Lines, unsigned Number>
COALESCE_DEVICE unsigned *marker() {
    __shared__ unsigned words[Lines * line_bytes / word_bytes];
    return words + threadIdx.x;
}

template <class T>
struct probed_record {
    static constexpr unsigned count = (sizeof(T) + word_bytes - 1) / word_bytes;
    unsigned words[count];

    template <class Functor>
    COALESCE_DEVICE probed_record after(Functor functor, size_t i) const {
        alignas(T) unsigned char bytes[sizeof words];
        memcpy(bytes, words, sizeof words);
        call(functor, *reinterpret_cast<T *>(bytes), i, 0);
        return same_bytes<probed_record>(bytes);
    }
};

// Runs the functor on constants, which the compiler can follow through its branches.
template <class T, unsigned Trial, class Functor>
COALESCE_DEVICE void try_constants(Functor &functor) {
    // Without this, the trial's stores would make those of the real run needless.
    asm volatile("" ::: "memory");
    probed_record<T> before;
    // As floats these lie between 1/2 and 1, and their sign is the trial's number.
#pragma unroll
    for (unsigned k = 0; k < before.count; k++)
        before.words[k] = Trial << 31 | 0x3F000001 | (k + 1) * 0x9E3779B1 >> 9;
    const probed_record<T> after = before.after(functor, 1234567);
#pragma unroll
    for (unsigned k = 0; k < before.count; k++)
        if (after.words[k] != before.words[k])
            *static_cast<volatile unsigned *>(marker<lines_per_trial, Trial>()) = 0;
}

template <class T, class Functor, unsigned... Parts, unsigned... Words>
COALESCE_DEVICE void probe(Functor &functor, size_t i, std::integer_sequence<unsigned, Parts...>,
                           std::integer_sequence<unsigned, Words...>) {
    unsigned *const sources[] = {marker<lines_per_part, Parts>()...};
    volatile unsigned *const sinks[] = {marker<lines_per_word, Words>()...};
    probed_record<T> before;
    // The loads are not volatile, so that the compiler can drop them.
#pragma unroll
    for (unsigned k = 0; k < before.count; k++)
        asm("ld.shared.u32 %0, [%1];"
            : "=r"(before.words[k])
            : "r"(shared_address(sources[k * footprint::parts / before.count]) + word_bytes * k));
    const probed_record<T> after = before.after(functor, i);
#pragma unroll
    for (unsigned k = 0; k < before.count; k++)
        if (after.words[k] != before.words[k])
            *sinks[k % footprint::most_words] = after.words[k];
    try_constants<T, 0>(functor);
    try_constants<T, 1>(functor);
}

template <class T, class Functor>
__global__ void footprint_kernel(Functor functor, size_t i) {
    probe<T>(functor, i, std::make_integer_sequence<unsigned, footprint::parts>(),
             std::make_integer_sequence<unsigned, footprint::most_words>());
}

// Its marker is left unless the compiler can prove that question(i) is false.
template <class Question>
__global__ void question_kernel(Question question, size_t i) {
    if (question(i))
        *static_cast<volatile unsigned *>(marker<1, 0>()) = 0;
}

// `known` keeps the answer for later calls.
inline cudaError_t count_lines_left(const void *kernel, unsigned &known) {
    if (known != UINT_MAX)
        return cudaSuccess;
    cudaFuncAttributes attributes;
    COALESCE_TRY(cudaFuncGetAttributes(&attributes, kernel));
    known = static_cast<unsigned>(attributes.sharedSizeBytes / line_bytes);
    return cudaSuccess;
}

template <class T, class Functor>
cudaError_t find_footprint(footprint *found) {
    static thread_local unsigned lines = UINT_MAX;
    COALESCE_TRY(
        count_lines_left(reinterpret_cast<const void *>(footprint_kernel<T, Functor>), lines));
    found->used_parts = lines % lines_per_word / lines_per_part;
    found->written_words = lines / lines_per_word;
    found->depends_on_values = lines % lines_per_part < 2;
    return cudaSuccess;
}

// This is also how the host learns about a __device__ lambda, whose signature it cannot see.
template <class Question>
cudaError_t may_be_true(bool *answer) {
    static thread_local unsigned lines = UINT_MAX;
    COALESCE_TRY(
        count_lines_left(reinterpret_cast<const void *>(question_kernel<Question>), lines));
    *answer = lines > 0;
    return cudaSuccess;
}

COALESCE_END
