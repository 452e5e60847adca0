#include "harness/own/elements.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <vector>

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "harness/cuda_errors.cuh"
#include "harness/hashing.cuh"

namespace {

using Bits = unsigned long long;

// What a visit of all the elements adds up.
struct Tally {
    Bits count = 0;
    Bits first = ~Bits{0};
    double sum = 0;

    ANYWHERE void note(size_t index) {
        count++;
        first = index < first ? index : first;
    }
};

constexpr unsigned block_threads = 256;
constexpr size_t most_blocks = 1 << 13;
constexpr unsigned all_lanes = ~0U;

__device__ Tally gpu_tally;

// A warp reads or writes 32 neighbouring elements at a time.
template <class Visit>
__global__ void visit_all(size_t count, Visit visit) {
    Tally own;
    const size_t threads = size_t{gridDim.x} * block_threads;
    for (size_t i = size_t{blockIdx.x} * block_threads + threadIdx.x; i < count; i += threads)
        visit(i, own);
    for (int distance = warpSize / 2; distance > 0; distance /= 2) {
        own.count += __shfl_xor_sync(all_lanes, own.count, distance);
        own.first = min(own.first, __shfl_xor_sync(all_lanes, own.first, distance));
        own.sum += __shfl_xor_sync(all_lanes, own.sum, distance);
    }
    if (threadIdx.x % warpSize == 0 && own.count != 0) {
        atomicAdd(&gpu_tally.count, own.count);
        atomicMin(&gpu_tally.first, own.first);
        atomicAdd(&gpu_tally.sum, own.sum);
    }
}

// Without a `tally` the GPU is not waited for.
template <class Visit>
error for_each_index(place where, size_t count, Visit visit, Tally *tally = nullptr) {
    if (where == ON_HOST || count == 0) {
        Tally unused;
        for (size_t i = 0; i < count; i++)
            visit(i, tally ? *tally : unused);
        return {};
    }
    if (tally)
        TRY(cudaMemcpyToSymbol(gpu_tally, tally, sizeof *tally));
    const size_t blocks = std::min((count + block_threads - 1) / block_threads, most_blocks);
    visit_all<<<static_cast<unsigned>(blocks), block_threads>>>(count, visit);
    TRY(cudaGetLastError());
    return tally ? problem(cudaMemcpyFromSymbol(tally, gpu_tally, sizeof *tally)) : error{};
}

ANYWHERE unsigned width_of(coalesce_type type) {
    switch (type) {
    case COALESCE_FLOAT: return 4;
    case COALESCE_DOUBLE: return 8;
    case COALESCE_HALF:
    case COALESCE_BFLOAT16: return 2;
    default: return 1U << (type - COALESCE_INT8) % 4;
    }
}

ANYWHERE bool is_float(coalesce_type type) {
    return type < COALESCE_INT8;
}

ANYWHERE Bits load(const elements &array, size_t i) {
    const void *const at = array.first + i * array.stride;
    switch (width_of(array.type)) {
    case 1: return *static_cast<const uint8_t *>(at);
    case 2: return *static_cast<const uint16_t *>(at);
    case 4: return *static_cast<const uint32_t *>(at);
    default: return *static_cast<const uint64_t *>(at);
    }
}

ANYWHERE void store(const elements &array, size_t i, Bits bits) {
    void *const at = array.first + i * array.stride;
    switch (width_of(array.type)) {
    case 1: *static_cast<uint8_t *>(at) = static_cast<uint8_t>(bits); break;
    case 2: *static_cast<uint16_t *>(at) = static_cast<uint16_t>(bits); break;
    case 4: *static_cast<uint32_t *>(at) = static_cast<uint32_t>(bits); break;
    default: *static_cast<uint64_t *>(at) = bits;
    }
}

template <class Number>
ANYWHERE Number from_bits(Bits bits) {
    Number number;
    memcpy(static_cast<void *>(&number), &bits, sizeof number);
    return number;
}

template <class Number>
ANYWHERE Bits to_bits(Number number) {
    Bits bits = 0;
    memcpy(&bits, &number, sizeof number);
    return bits;
}

// An integer's value is not asked for.
ANYWHERE double value_of(Bits bits, coalesce_type type) {
    switch (type) {
    case COALESCE_FLOAT: return from_bits<float>(bits);
    case COALESCE_DOUBLE: return from_bits<double>(bits);
    case COALESCE_HALF: return __half2float(from_bits<__half>(bits));
    case COALESCE_BFLOAT16: return __bfloat162float(from_bits<__nv_bfloat16>(bits));
    default: return 0;
    }
}

ANYWHERE unsigned random_word(size_t i, unsigned key) {
    const unsigned salt = mix(key + static_cast<unsigned>(i >> 32) * first_factor);
    return mix(mix(static_cast<unsigned>(i) + salt) ^ salt);
}

// This is one of 2^digits even steps up to 1, each of which the type holds exactly.
ANYWHERE float fraction(unsigned word, unsigned digits) {
    return static_cast<float>((word >> (32 - digits)) + 1) / static_cast<float>(1U << digits);
}

struct Seed {
    elements array;
    unsigned key;

    ANYWHERE Bits bits_of(size_t i) const {
        const unsigned word = random_word(i, key);
        switch (array.type) {
        case COALESCE_FLOAT: return to_bits(fraction(word, 24));
        case COALESCE_DOUBLE: return to_bits(double{fraction(word, 24)});
        case COALESCE_HALF: return to_bits(__float2half(fraction(word, 11)));
        case COALESCE_BFLOAT16: return to_bits(__float2bfloat16(fraction(word, 8)));
        case COALESCE_INT64:
        case COALESCE_UINT64: return Bits{random_word(i, ~key)} << 32 | word;
        default: return word;
        }
    }
    ANYWHERE void operator()(size_t i, Tally &) const { store(array, i, bits_of(i)); }
};

struct DrawIndex {
    elements indices;
    size_t bound;
    unsigned key;

    ANYWHERE void operator()(size_t i, Tally &) const {
        store(indices, i, Bits{random_word(i, key)} * bound >> 32);
    }
};

struct Shuffle {
    elements indices;
    unsigned key;

    ANYWHERE void operator()(size_t i, Tally &) const {
        store(indices, i, shuffled(i, indices.count, mix(key), false));
    }
};

struct Poison {
    uint4 *vectors;
    unsigned word;

    ANYWHERE void operator()(size_t i, Tally &) const { vectors[i] = {word, word, word, word}; }
};

struct FindUnpoisoned {
    const unsigned char *bytes;
    uint16_t poison;

    ANYWHERE void operator()(size_t i, Tally &tally) const {
        const unsigned shift = reinterpret_cast<size_t>(bytes + i) % 2 * 8;
        if (bytes[i] != static_cast<unsigned char>(poison >> shift))
            tally.note(i);
    }
};

// Each word is mixed with its index, so that the sum notices words that have changed places.
struct Checksum {
    const unsigned *words;

    ANYWHERE void operator()(size_t i, Tally &tally) const {
        const unsigned mixed = mix(words[i] ^ random_word(i, 0));
        tally.count += Bits{mix(mixed + 1)} << 32 | mixed;
    }
};

struct Copy {
    elements to;
    elements from;

    ANYWHERE void operator()(size_t i, Tally &) const { store(to, i, load(from, i)); }
};

struct AddSizes {
    elements array;

    ANYWHERE void operator()(size_t i, Tally &tally) const {
        const double size = fabs(value_of(load(array, i), array.type));
        if (size < INFINITY) {
            tally.count++;
            tally.sum += size;
        }
    }
};

struct Compare {
    elements got;
    elements expected;
    tolerance allowed;

    ANYWHERE bool agree(Bits got_bits, Bits expected_bits) const {
        if (!is_float(got.type))
            return got_bits == expected_bits;
        const double value = value_of(got_bits, got.type);
        const double wanted = value_of(expected_bits, got.type);
        const double limit = allowed.relative * fmax(fabs(wanted), allowed.floor);
        return value == wanted || (limit < INFINITY && fabs(value - wanted) <= limit);
    }
    ANYWHERE void operator()(size_t i, Tally &tally) const {
        if (!agree(load(got, i), load(expected, i)))
            tally.note(i);
    }
};

template <class Visit>
error search(place where, size_t count, Visit visit, found *result) {
    Tally tally;
    TRY(for_each_index(where, count, visit, &tally));
    *result = {tally.count, tally.first};
    return {};
}

error copy_bytes(place where, void *to, const void *from, size_t bytes) {
    if (where == ON_GPU)
        return problem(cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
    memcpy(to, from, bytes);
    return {};
}

} // namespace

size_t bytes_of_type(coalesce_type type) {
    return width_of(type);
}

C_API fill_seeded(elements array, unsigned key) {
    return for_each_index(array.place, array.count, Seed{array, key});
}

C_API fill_indices(elements indices, size_t bound, unsigned key) {
    return for_each_index(indices.place, indices.count, DrawIndex{indices, bound, key});
}

C_API fill_permutation(elements indices, unsigned key) {
    return for_each_index(indices.place, indices.count, Shuffle{indices, key});
}

C_API fill_poison(place where, unsigned char *memory, size_t bytes, uint16_t poison) {
    const Poison fill = {reinterpret_cast<uint4 *>(memory), poison * 0x10001U};
    return for_each_index(where, bytes / sizeof(uint4), fill);
}

C_API find_unpoisoned_bytes(elements bytes, uint16_t poison, found *result) {
    return search(bytes.place, bytes.count, FindUnpoisoned{bytes.first, poison}, result);
}

// The last word may reach into the guard that follows every array.
C_API take_checksum(place where, const unsigned char *memory, size_t bytes, uint64_t *checksum) {
    Tally tally;
    const size_t words = (bytes + sizeof(unsigned) - 1) / sizeof(unsigned);
    TRY(for_each_index(where, words, Checksum{reinterpret_cast<const unsigned *>(memory)}, &tally));
    *checksum = tally.count;
    return {};
}

C_API copy_elements(elements to, elements from) {
    return for_each_index(to.place, to.count, Copy{to, from});
}

C_API upload_elements(elements to, elements from) {
    std::vector<unsigned char> packed(to.count * to.stride);
    for (size_t i = 0; i < to.count; i++)
        memcpy(&packed[i * to.stride], from.first + i * from.stride, to.stride);
    return packed.empty() ? error{} : copy_bytes(to.place, to.first, packed.data(), packed.size());
}

C_API find_mean_size(elements array, double *mean) {
    Tally tally;
    if (is_float(array.type))
        TRY(for_each_index(array.place, array.count, AddSizes{array}, &tally));
    *mean = tally.count ? tally.sum / static_cast<double>(tally.count) : 0;
    return {};
}

C_API find_differences(elements got, elements expected, tolerance allowed, found *result) {
    return search(got.place, got.count, Compare{got, expected, allowed}, result);
}

C_API read_element(elements array, size_t index, element *result) {
    Bits bits = 0;
    TRY(copy_bytes(array.place, &bits, array.first + index * array.stride, width_of(array.type)));
    *result = {bits, value_of(bits, array.type)};
    return {};
}

bool is_device_pointer(place where, const void *pointer) {
    cudaPointerAttributes attributes = {};
    if (where == ON_HOST || cudaPointerGetAttributes(&attributes, pointer) != cudaSuccess)
        return false;
    return attributes.type == cudaMemoryTypeDevice || attributes.type == cudaMemoryTypeManaged;
}

C_API take_last_error(place where) {
    return where == ON_GPU ? launch_problem() : error{};
}

C_API error_of_status(int status) {
    return problem(static_cast<cudaError_t>(status));
}
