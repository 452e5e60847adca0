// What p[i].member is: a reference, or for an array in pieces a proxy that can be indexed.
#pragma once

#include "coalesce/pointer/runs.cuh"

namespace coalesce {
namespace drop_in {
// The header of each struct specialises this. It is the struct's Table, and has what p[i] is as
// `element`.
template <class T>
struct description;

// A Record is a struct that may be const.
template <class Record>
using table_of = description<std::remove_const_t<Record>>;

template <class Record>
using layout_of = layout<table_of<Record>>;

template <class Record>
using element = typename table_of<Record>::template element<Record>;
} // namespace drop_in

// These are incomplete until the header that coalesce-advise --emit writes for the struct is
// included.
template <class Record>
class ptr;
template <class T>
class array;

// For a parameter or a local name. To keep one for longer, or to return one, use a ptr.
template <class Record>
using ref = const drop_in::element<Record> &;
} // namespace coalesce

#define COALESCE_WARN(message) __attribute__((deprecated(message)))

namespace coalesce::drop_in {

// The member, and const if the record is.
template <class Record, class Member>
using like = std::conditional_t<std::is_const_v<Record>, const Member, Member>;

// A real reference to a member that lies in one piece, or else a proxy that stands in for it.
template <class Record, class Member, unsigned Low, unsigned High>
struct whole {
    using type = like<Record, Member> &;
    static COALESCE_HOST_DEVICE type at(cursor record, unsigned offset) {
        return *static_cast<like<Record, Member> *>(static_cast<void *>(
            address(record, layout_of<Record>::template locate<Low, High>(offset))));
    }
};

template <class Proxy>
struct in_pieces;

// No proxy can be copied: the copy would still refer to the array, where the original's did not.
struct proxy {
    cursor coalesce_record;
    unsigned coalesce_offset;

    COALESCE_HOST_DEVICE proxy(cursor record, unsigned offset)
        : coalesce_record(record), coalesce_offset(offset) {}
    proxy(const proxy &) = delete;
    void operator=(const proxy &) = delete;
};

template <class Element, unsigned ElementBytes>
struct array_proxy;

template <class Proxy, unsigned ElementBytes>
struct array_proxy<in_pieces<Proxy>, ElementBytes> : proxy {
    COALESCE_HOST_DEVICE array_proxy(cursor record, unsigned offset) : proxy(record, offset) {}

    COALESCE_HOST_DEVICE const Proxy operator[](ptrdiff_t k) const {
        return {coalesce_record, coalesce_offset + static_cast<unsigned>(k) * ElementBytes};
    }
    void operator&() const = delete;
};

template <class Element, unsigned ElementBytes>
struct array_proxy : proxy {
    COALESCE_HOST_DEVICE array_proxy(cursor record, unsigned offset) : proxy(record, offset) {}

    COALESCE_HOST_DEVICE typename Element::type operator[](ptrdiff_t k) const {
        return Element::at(coalesce_record,
                           coalesce_offset + static_cast<unsigned>(k) * ElementBytes);
    }
    void operator&() const = delete;
};

} // namespace coalesce::drop_in
