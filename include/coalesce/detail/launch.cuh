// Checks a call's arguments, and launches its kernels.
#pragma once

#include <algorithm>
#include <climits>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <type_traits>

#include <cuda_runtime.h>

#include "coalesce/detail/basics.cuh"

#define COALESCE_TRY(call)                                                                         \
    do {                                                                                           \
        if (const cudaError_t status = (call); status != cudaSuccess)                              \
            return status;                                                                         \
    } while (false)

COALESCE_BEGIN(coalesce::detail)

struct range {
    size_t start, bytes;
    bool is_valid, is_written;
};

// Read if T is const, and written otherwise.
template <class T>
range range_of(T *items, size_t count) {
    const size_t start = address_of(items);
    const bool is_valid =
        items != nullptr && start % alignof(T) == 0 && count <= (SIZE_MAX - start) / sizeof(T);
    return {start, count * sizeof(T), is_valid, !std::is_const_v<T>};
}

// No range is null or misaligned, and none that is written overlaps another.
inline cudaError_t check_ranges(std::initializer_list<range> ranges) {
    for (const range &a : ranges)
        for (const range &b : ranges)
            if (!a.is_valid || (&a != &b && a.is_written && a.start < b.start + b.bytes &&
                                b.start < a.start + a.bytes))
                return cudaErrorInvalidValue;
    return cudaSuccess;
}

// A literal 0 after a count is a stream, so a second count must be the worse match for it.
struct second_count {
    size_t value;
    second_count(size_t count) : value(count) {}
};

// Cuts temporary storage into aligned arrays. Given no memory, it only adds up their sizes.
class carver {
  public:
    explicit carver(void *memory) : start(address_of(memory)) {}

    template <class Item>
    Item *take(size_t count) {
        const size_t at = (start + used + alignment - 1) / alignment * alignment;
        used = at - start + count * sizeof(Item);
        needed += count * sizeof(Item) + alignment;
        return start ? reinterpret_cast<Item *>(at) : nullptr; // NOLINT(performance-no-int-to-ptr)
    }

    // Answers the first call. On the second, checks the storage beside the call's other ranges.
    template <class... Ranges>
    cudaError_t settle(size_t &bytes, size_t n, Ranges... others) const {
        if (!start)
            bytes = needed;
        if (!start || n == 0)
            return cudaSuccess;
        return check_ranges({range{start, needed, bytes >= needed, true}, others...});
    }

  private:
    static constexpr size_t alignment = 256;
    size_t start, used = 0;
    size_t needed = 1; // never 0, for which cudaMalloc would return the null of a first call
};

// The dynamic shared memory to ask for: what the kernel needs, or more to limit occupancy.
inline cudaError_t shared_request(const geometry &shape, int *bytes) {
    // What the driver and the copy barrier take out of an SM's shared memory for each block.
    constexpr int block_overhead_bytes = 1024 + 256;
    *bytes = static_cast<int>(shape.shared_bytes);
    if (shape.resident == 0)
        return cudaSuccess;
    int device, per_sm, per_block, threads_per_sm;
    COALESCE_TRY(cudaGetDevice(&device));
    COALESCE_TRY(
        cudaDeviceGetAttribute(&per_sm, cudaDevAttrMaxSharedMemoryPerMultiprocessor, device));
    COALESCE_TRY(
        cudaDeviceGetAttribute(&per_block, cudaDevAttrMaxSharedMemoryPerBlockOptin, device));
    COALESCE_TRY(
        cudaDeviceGetAttribute(&threads_per_sm, cudaDevAttrMaxThreadsPerMultiProcessor, device));
    const int resident = static_cast<int>(shape.resident);
    if (resident * static_cast<int>(shape.threads) < threads_per_sm)
        *bytes = std::max(*bytes, std::min(per_sm / resident, per_block) / LINE_BYTES * LINE_BYTES -
                                      block_overhead_bytes);
    return cudaSuccess;
}

// A block for each `shape.records` of the n.
inline cudaError_t launch_function(const void *kernel, const geometry &shape, size_t n,
                                   cudaStream_t stream, void **arguments) {
    constexpr int unasked_bytes = 47 << 10;
    const size_t blocks = (n + shape.records - 1) / shape.records;
    if (blocks == 0 || blocks > INT_MAX)
        return blocks ? cudaErrorInvalidValue : cudaSuccess;
    int shared_bytes;
    COALESCE_TRY(shared_request(shape, &shared_bytes));
    if (shared_bytes > unasked_bytes)
        COALESCE_TRY(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                          shared_bytes));
    return cudaLaunchKernel(kernel, static_cast<unsigned>(blocks), shape.threads, arguments,
                            shared_bytes, stream);
}

template <class T>
struct exactly {
    using type = T;
};

template <class... Parameters>
cudaError_t launch(void (*kernel)(Parameters...), geometry shape, size_t n, cudaStream_t stream,
                   typename exactly<Parameters>::type... values) {
    void *arguments[] = {
        const_cast<void *>(static_cast<const void *>(__builtin_addressof(values)))...};
    return launch_function(reinterpret_cast<const void *>(kernel), shape, n, stream, arguments);
}

constexpr geometry one_thread_each = {BLOCK_THREADS, BLOCK_THREADS, 0, 0};

// Calls body(in, out) with both as blobs of the widest chunks that their addresses allow.
template <class T, class Body>
cudaError_t as_blobs(const T *in, T *out, Body body) {
    static_assert(check_record<T>());
    using wide = blob<sizeof(T), widest_access(sizeof(T))>;
    using safe = blob<sizeof(T), widest_access(alignof(T))>;
    if ((address_of(in) | address_of(out)) % alignof(wide) == 0)
        return body(reinterpret_cast<const wide *>(in), reinterpret_cast<wide *>(out));
    return body(reinterpret_cast<const safe *>(in), reinterpret_cast<safe *>(out));
}

COALESCE_END
