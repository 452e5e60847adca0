// What p[i].member is: a reference, or for an array in pieces a proxy that can be indexed.
#ifndef COALESCE_V2_MEMBERS_CUH
#define COALESCE_V2_MEMBERS_CUH

#include <type_traits>

#include "coalesce/core/layout.cuh"

// Headers of release 1.1 declare these names in the same way, and may be in the same file.
namespace coalesce {
namespace drop_in {
// The header of each struct specialises this, with its layout as `type` and what p[i] is as
// `element`.
template <class T>
struct layout_of;

template <class Q>
using element = typename layout_of<typename std::remove_const<Q>::type>::template element<Q>;
} // namespace drop_in

// These are incomplete until the header that coalesce-advise --emit writes for the struct is
// included.
template <class Q>
class ptr;
template <class T>
class array;

// For a parameter or a local name. To keep one for longer, or to return one, use a ptr.
template <class Q>
using ref = const drop_in::element<Q> &;
} // namespace coalesce

#define COALESCE_WARN(message) __attribute__((deprecated(message)))

namespace coalesce {
namespace v2 {

template <class Q>
using layout_of = typename drop_in::layout_of<typename std::remove_const<Q>::type>::type;

template <class Q, class Member>
using like = typename std::conditional<std::is_const<Q>::value, const Member, Member>::type;

// A real reference to a member that lies in one piece, or else a proxy that stands in for it.
template <class Q, class Member, unsigned Low, unsigned High>
struct whole {
    using type = like<Q, Member> &;
    static COALESCE_HOST_DEVICE type at(place record, unsigned offset) {
        return *static_cast<like<Q, Member> *>(
            static_cast<void *>(address(record, layout_of<Q>::locate(Low, High, offset))));
    }
};

template <class Proxy>
struct in_pieces;

// No proxy can be copied: the copy would still refer to the array, where the original's did not.
struct proxy {
    place coalesce_record;
    unsigned coalesce_offset;

    COALESCE_HOST_DEVICE proxy(place record, unsigned offset)
        : coalesce_record(record), coalesce_offset(offset) {}
    proxy(const proxy &) = delete;
    void operator=(const proxy &) = delete;
};

template <class Element, unsigned ElementBytes>
struct array_proxy;

template <class Proxy, unsigned ElementBytes>
struct array_proxy<in_pieces<Proxy>, ElementBytes> : proxy {
    COALESCE_HOST_DEVICE array_proxy(place record, unsigned offset) : proxy(record, offset) {}

    COALESCE_HOST_DEVICE const Proxy operator[](ptrdiff_t k) const {
        return {coalesce_record, coalesce_offset + static_cast<unsigned>(k) * ElementBytes};
    }
    void operator&() const = delete;
};

template <class Element, unsigned ElementBytes>
struct array_proxy : proxy {
    COALESCE_HOST_DEVICE array_proxy(place record, unsigned offset) : proxy(record, offset) {}

    COALESCE_HOST_DEVICE typename Element::type operator[](ptrdiff_t k) const {
        return Element::at(coalesce_record,
                           coalesce_offset + static_cast<unsigned>(k) * ElementBytes);
    }
    void operator&() const = delete;
};

} // namespace v2
} // namespace coalesce

#endif
