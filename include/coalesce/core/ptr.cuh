// What coalesce::ptr<T> is made of.
#ifndef COALESCE_V2_PTR_CUH
#define COALESCE_V2_PTR_CUH

#include <iterator>

#include "coalesce/core/element.cuh"

namespace coalesce {
namespace v2 {

// How a pointer reaches p[i] where that is a proxy.
template <class Q, class Element = element<Q>>
struct access {
    static constexpr bool is_whole = false;
    using result = const Element;
    using reference = held<Q>;

    struct arrow {
        const typename Element::coalesce_pointee record;
        COALESCE_HOST_DEVICE const typename Element::coalesce_pointee *operator->() const {
            return __builtin_addressof(record);
        }
    };

    static COALESCE_HOST_DEVICE result at(place record) { return {record, 0}; }
    static COALESCE_HOST_DEVICE arrow arrow_to(place record) { return {{record, 0}}; }
    static COALESCE_HOST_DEVICE place simplest(place record) { return record; }
};

// And where it is the record.
template <class Q, class Record>
struct access<Q, Record &> {
    static constexpr bool is_whole = true;
    using result = Record &;
    using reference = Record &;
    using arrow = Record *;

    static COALESCE_HOST_DEVICE result at(place record) { return *arrow_to(record); }
    static COALESCE_HOST_DEVICE arrow arrow_to(place record) {
        return static_cast<Record *>(static_cast<void *>(simplest(record).memory));
    }
    // One record has many places, as &p[i] does not know where the array starts.
    static COALESCE_HOST_DEVICE place simplest(place record) {
        return {address(record, {0, layout_of<Q>::record_bytes, 1, 0, alignof(Q), 0,
                                 layout_of<Q>::first_align}),
                0, 0};
    }
};

template <class Q>
struct pointer_address;

// Arithmetic for a class that has a coalesce_place.
#define COALESCE_STEPPING(Self)                                                                    \
    COALESCE_HOST_DEVICE Self &operator+=(ptrdiff_t k) {                                           \
        return this->coalesce_place.index += k, static_cast<Self &>(*this);                        \
    }                                                                                              \
    COALESCE_HOST_DEVICE Self &operator-=(ptrdiff_t k) {                                           \
        return *this += -k;                                                                        \
    }                                                                                              \
    COALESCE_HOST_DEVICE Self &operator++() {                                                      \
        return *this += 1;                                                                         \
    }                                                                                              \
    COALESCE_HOST_DEVICE Self &operator--() {                                                      \
        return *this -= 1;                                                                         \
    }                                                                                              \
    COALESCE_HOST_DEVICE Self operator++(int) {                                                    \
        return (*this += 1) - 1;                                                                   \
    }                                                                                              \
    COALESCE_HOST_DEVICE Self operator--(int) {                                                    \
        return (*this -= 1) + 1;                                                                   \
    }                                                                                              \
    friend COALESCE_HOST_DEVICE Self operator+(Self p, ptrdiff_t k) {                              \
        return p += k;                                                                             \
    }                                                                                              \
    friend COALESCE_HOST_DEVICE Self operator+(ptrdiff_t k, Self p) {                              \
        return p += k;                                                                             \
    }                                                                                              \
    friend COALESCE_HOST_DEVICE Self operator-(Self p, ptrdiff_t k) {                              \
        return p -= k;                                                                             \
    }

template <class Q>
class basic_ptr {
    using memory_type = like<Q, void> *;

  public:
    using iterator_category = std::random_access_iterator_tag;
    using value_type = typename std::remove_const<Q>::type;
    using difference_type = ptrdiff_t;
    using reference = typename access<Q>::reference;
    using pointer = typename access<Q>::arrow;

    // Whether the memory is an ordinary array of the struct.
    static constexpr bool coalesce_is_plain =
        access<Q>::is_whole && layout_of<Q>::record_bytes == sizeof(Q);

    place coalesce_place;

    // What n records take.
    static COALESCE_HOST_DEVICE size_t bytes(size_t n) {
        return coalesce_v2_capacity(n) * layout_of<Q>::record_bytes;
    }

    basic_ptr() = default;
    COALESCE_HOST_DEVICE basic_ptr(std::nullptr_t) : coalesce_place{nullptr, 0, 0} {}
    COALESCE_HOST_DEVICE explicit basic_ptr(place record) : coalesce_place(record) {}

    // `memory` has bytes(n), and is aligned to 16.
    COALESCE_HOST_DEVICE basic_ptr(memory_type memory, size_t n)
        : coalesce_place{static_cast<unsigned char *>(const_cast<void *>(memory)),
                         coalesce_v2_capacity(n) / 512, 0} {}

    template <class Other, only_if<std::is_same<const Other, Q>::value> = 0>
    COALESCE_HOST_DEVICE basic_ptr(const basic_ptr<Other> &other)
        : coalesce_place(other.coalesce_place) {}

    // The allocation.
    COALESCE_HOST_DEVICE memory_type memory() const { return coalesce_place.memory; }
    COALESCE_HOST_DEVICE explicit operator bool() const { return coalesce_place.memory != nullptr; }

    COALESCE_HOST_DEVICE typename access<Q>::result operator*() const {
        return access<Q>::at(coalesce_place);
    }
    COALESCE_HOST_DEVICE typename access<Q>::result operator[](ptrdiff_t k) const {
        return access<Q>::at(
            {coalesce_place.memory, coalesce_place.pairs, coalesce_place.index + k});
    }
    COALESCE_HOST_DEVICE pointer operator->() const { return access<Q>::arrow_to(coalesce_place); }

    COALESCE_HOST_DEVICE pointer_address<Q> operator&() { return {static_cast<ptr<Q> *>(this)}; }
    COALESCE_HOST_DEVICE const ptr<Q> *operator&() const {
        return static_cast<const ptr<Q> *>(this);
    }

    COALESCE_STEPPING(ptr<Q>)
    friend COALESCE_HOST_DEVICE ptrdiff_t operator-(ptr<Q> a, ptr<Q> b) {
        constexpr ptrdiff_t stride = layout_of<Q>::record_bytes;
        return (access<Q>::is_whole ? (a.coalesce_place.memory - b.coalesce_place.memory) / stride
                                    : 0) +
               (a.coalesce_place.index - b.coalesce_place.index);
    }
    friend COALESCE_HOST_DEVICE bool operator==(ptr<Q> a, ptr<Q> b) { return !(a < b) && !(b < a); }
    friend COALESCE_HOST_DEVICE bool operator!=(ptr<Q> a, ptr<Q> b) { return !(a == b); }
    friend COALESCE_HOST_DEVICE bool operator<(ptr<Q> a, ptr<Q> b) {
        const place x = access<Q>::simplest(a.coalesce_place),
                    y = access<Q>::simplest(b.coalesce_place);
        return x.memory != y.memory ? x.memory < y.memory : x.index < y.index;
    }
    friend COALESCE_HOST_DEVICE bool operator>(ptr<Q> a, ptr<Q> b) { return b < a; }
    friend COALESCE_HOST_DEVICE bool operator<=(ptr<Q> a, ptr<Q> b) { return !(b < a); }
    friend COALESCE_HOST_DEVICE bool operator>=(ptr<Q> a, ptr<Q> b) { return !(a < b); }
};

// &p, which is a class only so that a cast to void ** can be noticed.
template <class Q>
struct pointer_address {
    using raw_pointer = ptr<Q> *; // these and get() are for Thrust
    using reference = ptr<Q> &;
    using difference_type = ptrdiff_t;
    raw_pointer target;

    COALESCE_HOST_DEVICE raw_pointer get() const { return target; }
    COALESCE_HOST_DEVICE operator raw_pointer() const { return target; }
    COALESCE_HOST_DEVICE raw_pointer operator->() const { return target; }
    COALESCE_HOST_DEVICE ptr<Q> &operator*() const { return *target; }

    template <class Other, only_if<!std::is_pointer<Other>::value> = 0>
    COALESCE_HOST_DEVICE explicit operator Other *() const {
        return reinterpret_cast<Other *>(target);
    }

    template <class Other>
    COALESCE_WARN("only the layout aos is right in memory that is allocated through this cast: "
                  "write cudaMalloc(&p, bytes)")
    COALESCE_HOST_DEVICE explicit
    operator Other **() const {
        place &record = target->coalesce_place;
        record = {access<Q>::simplest(record).memory, 0, 0};
        return reinterpret_cast<Other **>(&record.memory);
    }
};

// &b, where b names a record. Thrust takes that of every argument to get the argument back, by
// get(). As that may be a proxy's own address, it must not pass for an iterator.
template <class Q, class Record>
struct named_address : ptr<Q> {
    using iterator_category = void;
    using raw_pointer = Record *;
    Record *record;

    COALESCE_HOST_DEVICE named_address(place where, Record *named) : ptr<Q>(where), record(named) {}
    COALESCE_HOST_DEVICE raw_pointer get() const { return record; }
    using ptr<Q>::operator=;
};

} // namespace v2
} // namespace coalesce

#endif
