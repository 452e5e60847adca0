// Records as bytes, for kernels that only move them.
#pragma once

#include <cstring>
#include <tuple>

#include "coalesce/detail/hardware.cuh"

namespace coalesce::detail {

// The type that one instruction loads or stores, for 1, 2, 4, 8 or 16 bytes.
template <unsigned Bytes>
using bits = std::tuple_element_t<
    (Bytes > 1) + (Bytes > 2) + (Bytes > 4) + (Bytes > 8),
    std::tuple<unsigned char, unsigned short, unsigned, unsigned long long, uint4>>;

// A record as so many chunks, each of which is one instruction.
template <unsigned Bytes, unsigned ChunkBytes>
struct blob {
    using chunk = bits<ChunkBytes>;
    static constexpr unsigned count = Bytes / ChunkBytes;
    chunk chunks[count];
};

// The blob that is aligned wherever a T is.
template <class T>
using blob_like = blob<sizeof(T), widest_access(alignof(T))>;

// The same bytes as another type, which needs no default constructor.
template <class To, class From>
COALESCE_DEVICE To same_bytes(const From &from) {
    static_assert(sizeof(To) == sizeof(From), "The sizes differ.");
    alignas(To) alignas(From) unsigned char bytes[sizeof(To)];
    memcpy(bytes, static_cast<const void *>(__builtin_addressof(from)), sizeof(To));
    return *reinterpret_cast<const To *>(bytes);
}

// An entry of a map of any integer type, through the read-only cache.
template <class Index>
COALESCE_DEVICE size_t load_index(const Index *entry) {
    const auto loaded = __ldg(reinterpret_cast<const bits<sizeof(Index)> *>(entry));
    return static_cast<size_t>(static_cast<Index>(loaded));
}

} // namespace coalesce::detail
