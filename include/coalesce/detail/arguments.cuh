// Checks a call's arrays and its temporary storage.
#pragma once

#include "coalesce/detail/launch.cuh"

#include <cstdint>
#include <initializer_list>

COALESCE_BEGIN(coalesce::detail)

struct range {
    size_t start;
    size_t bytes;
    bool is_valid;
    bool is_written;
};

template <class T>
range written(T *items, size_t count) {
    const size_t start = address_of(items);
    const bool is_valid =
        items != nullptr && start % alignof(T) == 0 && count <= (SIZE_MAX - start) / sizeof(T);
    return {start, count * sizeof(T), is_valid, true};
}

template <class Array>
range read_only(const Array &items, size_t count) {
    range bytes = written(items, count);
    bytes.is_written = false;
    return bytes;
}

inline bool overlap(const range &one, const range &other) {
    return one.start < other.start + other.bytes && other.start < one.start + one.bytes;
}

// No range may be null or misaligned, and none that is written may overlap another.
inline cudaError_t check_ranges(std::initializer_list<range> ranges) {
    for (const range &one : ranges) {
        if (!one.is_valid)
            return cudaErrorInvalidValue;
        for (const range &other : ranges)
            if (&one != &other && one.is_written && overlap(one, other))
                return cudaErrorInvalidValue;
    }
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
    size_t start;
    size_t used = 0;
    size_t needed = 1; // For 0 bytes cudaMalloc would return null, which asks for the size again.
};

COALESCE_END
