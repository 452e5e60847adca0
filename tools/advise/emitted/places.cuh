// Where a record's bytes lie.
#pragma once

#include <cstddef>
#include <cstring>
#include <type_traits>

#ifdef __CUDACC__
#define COALESCE_BOTH __host__ __device__ __forceinline__
#else
#define COALESCE_BOTH inline
#endif

namespace coalesce {
namespace drop_in {

// Record `index` of an array whose groups have room for 256 * blocks records each.
struct place {
    unsigned char *memory;
    size_t blocks;
    ptrdiff_t index;
};

// A byte of the struct, `inside` a scalar of `size` bytes at `offset` in its group's record.
struct spot {
    unsigned before, stride, tile, offset, size, inside, align;
    int staged_before; // the same among the groups that a conversion stages, or -1
    bool in_vectors;   // its group is more aligned than its scalars are
};

// The header of each struct specialises this. It has `locate<Low, High>(offset)`, the spot of a
// byte that lies in that range of the struct; `element<Q>`, what p[i] is; and the sizes that
// convert needs.
template <class T>
struct layout_of {
    static_assert(sizeof(T) == 0,
                  "Include the header that coalesce-advise --emit writes for this struct.");
};

COALESCE_BOTH unsigned char *address(place at, spot where) {
    const size_t i = static_cast<size_t>(at.index);
    // The promise lets loads merge, but can cost registers, so it is made only where they can.
    unsigned char *const memory =
        where.in_vectors ? static_cast<unsigned char *>(__builtin_assume_aligned(at.memory, 16))
                         : at.memory;
    return memory + at.blocks * (size_t{256} * where.before) +
           i / where.tile * where.tile * where.stride + size_t{where.tile} * where.offset +
           i % where.tile * where.size + where.inside;
}

// With the widest access that both sides allow.
template <unsigned Size>
COALESCE_BOTH void copy_bytes(void *to, const void *from, bool is_aligned) {
    if (is_aligned)
        memcpy(__builtin_assume_aligned(to, Size), __builtin_assume_aligned(from, Size), Size);
    else
        memcpy(to, from, Size);
}

template <class Q, class Member>
using like = typename std::conditional<std::is_const<Q>::value, const Member, Member>::type;

// A real reference to a member that lies in one piece, or else a proxy that stands in for it.
template <class Q, class Member, unsigned Low, unsigned High>
struct whole {
    using type = like<Q, Member> &;
    static COALESCE_BOTH type at(place record, unsigned offset) {
        using Layout = layout_of<typename std::remove_const<Q>::type>;
        return *static_cast<like<Q, Member> *>(
            static_cast<void *>(address(record, Layout::template locate<Low, High>(offset))));
    }
};

template <class Proxy>
struct in_pieces;

// No proxy can be copied: the copy would still refer to the array, where the original's did not.
struct proxy {
    place coalesce_record;
    unsigned coalesce_offset;

    COALESCE_BOTH proxy(place record, unsigned offset)
        : coalesce_record(record), coalesce_offset(offset) {}
    proxy(const proxy &) = delete;
    void operator=(const proxy &) = delete;
};

template <class Element, unsigned ElementBytes>
struct array_proxy;

template <class Proxy, unsigned ElementBytes>
struct array_proxy<in_pieces<Proxy>, ElementBytes> : proxy {
    COALESCE_BOTH array_proxy(place record, unsigned offset) : proxy(record, offset) {}

    COALESCE_BOTH const Proxy operator[](ptrdiff_t k) const {
        return {coalesce_record, coalesce_offset + static_cast<unsigned>(k) * ElementBytes};
    }
    void operator&() const = delete;
};

template <class Element, unsigned ElementBytes>
struct array_proxy : proxy {
    COALESCE_BOTH array_proxy(place record, unsigned offset) : proxy(record, offset) {}

    COALESCE_BOTH typename Element::type operator[](ptrdiff_t k) const {
        return Element::at(coalesce_record,
                           coalesce_offset + static_cast<unsigned>(k) * ElementBytes);
    }
    void operator&() const = delete;
};

} // namespace drop_in
} // namespace coalesce
