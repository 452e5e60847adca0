// coalesce::ptr<T> in place of T *, and coalesce::ref<T> in place of T &.
#pragma once

#include <iterator>

#include "tools/advise/emitted/stand_in.cuh"

namespace coalesce {
namespace drop_in {

template <class Q>
using element = typename layout_of<typename std::remove_const<Q>::type>::template element<Q>;

template <class Q, class Record>
struct named_address;

// What an algorithm keeps p[i] in, as Thrust does in its tuples. Unlike p[i], it can be copied.
template <class Q>
struct held : element<Q> {
    COALESCE_BOTH held(const element<Q> &record) : element<Q>(record.coalesce_record, 0) {}
    COALESCE_BOTH held(const held &other) : element<Q>(other.coalesce_record, 0) {}
    using coalesce_value = Q;
    COALESCE_ASSIGNMENTS(held)
    COALESCE_BOTH named_address<Q, held> operator&() const { return named_address<Q, held>(this); }
};

template <class Q>
struct arrow {
    const element<Q> record;
    COALESCE_BOTH const element<Q> *operator->() const { return __builtin_addressof(record); }
};

} // namespace drop_in

template <class Q>
class ptr {
    using Plain = typename std::remove_const<Q>::type;
    using Memory = drop_in::like<Q, void> *;

  public:
    using iterator_category = std::random_access_iterator_tag;
    using value_type = Plain;
    using difference_type = ptrdiff_t;
    using reference = drop_in::held<Q>;
    using pointer = drop_in::arrow<Q>;

    drop_in::place coalesce_place;

    // What n records take.
    static COALESCE_BOTH size_t bytes(size_t n) {
        return (n + 255) / 256 * 256 * drop_in::layout_of<Plain>::record_bytes;
    }

    ptr() = default;
    COALESCE_BOTH ptr(std::nullptr_t) : coalesce_place{nullptr, 0, 0} {}
    COALESCE_BOTH explicit ptr(drop_in::place place) : coalesce_place(place) {}

    // `memory` has bytes(n), and is aligned to 16.
    COALESCE_BOTH ptr(Memory memory, size_t n)
        : coalesce_place{static_cast<unsigned char *>(const_cast<void *>(memory)), (n + 255) / 256,
                         0} {}

    template <class Other,
              class = typename std::enable_if<std::is_same<const Other, Q>::value>::type>
    COALESCE_BOTH ptr(const ptr<Other> &other) : coalesce_place(other.coalesce_place) {}

    // The whole array's, for cudaFree or cudaMemset.
    COALESCE_BOTH Memory memory() const { return coalesce_place.memory; }
    COALESCE_BOTH explicit operator bool() const { return coalesce_place.memory != nullptr; }

    COALESCE_BOTH const drop_in::element<Q> operator*() const { return {coalesce_place, 0}; }
    COALESCE_BOTH const drop_in::element<Q> operator[](ptrdiff_t k) const {
        return {(*this + k).coalesce_place, 0};
    }
    COALESCE_BOTH drop_in::arrow<Q> operator->() const { return {{coalesce_place, 0}}; }

    COALESCE_BOTH ptr &operator+=(ptrdiff_t k) { return coalesce_place.index += k, *this; }
    COALESCE_BOTH ptr &operator-=(ptrdiff_t k) { return coalesce_place.index -= k, *this; }
    COALESCE_BOTH ptr &operator++() { return *this += 1; }
    COALESCE_BOTH ptr &operator--() { return *this -= 1; }
    COALESCE_BOTH ptr operator++(int) { return (*this += 1) - 1; }
    COALESCE_BOTH ptr operator--(int) { return (*this -= 1) + 1; }

    friend COALESCE_BOTH ptr operator+(ptr p, ptrdiff_t k) { return p += k; }
    friend COALESCE_BOTH ptr operator+(ptrdiff_t k, ptr p) { return p += k; }
    friend COALESCE_BOTH ptr operator-(ptr p, ptrdiff_t k) { return p -= k; }
    friend COALESCE_BOTH ptrdiff_t operator-(ptr a, ptr b) {
        return a.coalesce_place.index - b.coalesce_place.index;
    }
    friend COALESCE_BOTH bool operator==(ptr a, ptr b) {
        return a.memory() == b.memory() && a - b == 0;
    }
    friend COALESCE_BOTH bool operator!=(ptr a, ptr b) { return !(a == b); }
    friend COALESCE_BOTH bool operator<(ptr a, ptr b) { return a - b < 0; }
    friend COALESCE_BOTH bool operator>(ptr a, ptr b) { return b < a; }
    friend COALESCE_BOTH bool operator<=(ptr a, ptr b) { return !(b < a); }
    friend COALESCE_BOTH bool operator>=(ptr a, ptr b) { return !(a < b); }
};

// For a parameter or a local name. To keep one for longer, or to return one, use a ptr.
template <class Q>
using ref = const drop_in::element<Q> &;

namespace drop_in {

// &b, where b names a record. Thrust takes that of every argument to get the argument back, by
// get(). As that is the proxy's own address, it must not pass for an iterator.
template <class Q, class Record>
struct named_address : ptr<Q> {
    using iterator_category = void;
    using raw_pointer = Record *;
    const Record *record;

    COALESCE_BOTH explicit named_address(const Record *named)
        : ptr<Q>(named->coalesce_record), record(named) {}
    COALESCE_BOTH raw_pointer get() const { return const_cast<Record *>(record); }
    using ptr<Q>::operator=;
};

COALESCE_CALLS_ANY_METHOD

template <class Self, class Q>
COALESCE_BOTH void swap_values(const stand_in<Self, Q> &a, const stand_in<Self, Q> &b) {
    const Q first = a.coalesce_get();
    a.coalesce_set(b.coalesce_get());
    b.coalesce_set(first);
}

COALESCE_END_OF_METHODS

// It has to be as good a match as std::swap, which no stand-in can be passed to.
template <class A, class = typename std::enable_if<is_stand_in<A>::value>::type>
COALESCE_BOTH void swap(const A &a, const A &b) {
    swap_values(a, b);
}

} // namespace drop_in
} // namespace coalesce

// So that std::swap(p[i], p[j]) keeps working.
namespace std { // NOLINT(bugprone-std-namespace-modification)
using coalesce::drop_in::swap;
}
