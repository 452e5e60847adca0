// What coalesce::ptr<T> is made of.
#pragma once

#include <iterator>

#include "coalesce/pointer/element.cuh"

namespace coalesce::drop_in {

// How a pointer reaches p[i] where that is a proxy.
template <class Record, class Element = element<Record>>
struct access {
    static constexpr bool is_whole = false;
    using result = const Element;
    using reference = held<Record>;

    struct arrow {
        const Element record;
        COALESCE_HOST_DEVICE const Element *operator->() const {
            return __builtin_addressof(record);
        }
    };

    static COALESCE_HOST_DEVICE result at(cursor record) { return {record, 0}; }
    static COALESCE_HOST_DEVICE arrow arrow_to(cursor record) { return {{record, 0}}; }
    static COALESCE_HOST_DEVICE cursor simplest(cursor record) { return record; }
};

#ifdef __NVCC__
[[maybe_unused]] static __constant__ unsigned char *address_zero;
#endif

// Unlike a raw pointer, one inside a kernel's parameter is taken by nvcc for one that may point
// into a local array, so the kernel reloads what it has just stored. One from constant memory is
// not.
COALESCE_HOST_DEVICE void *apart_from_locals(unsigned char *memory) {
#if defined(__NVCC__) && defined(__CUDA_ARCH__)
    if (!(__isShared(memory) | __isLocal(memory) | __isConstant(memory)))
        return address_zero + reinterpret_cast<size_t>(memory);
#endif
    return memory;
}

// How a pointer reaches p[i] where that is the record.
template <class Record, class Whole>
struct access<Record, Whole &> {
    static constexpr bool is_whole = true;
    using result = Whole &;
    using reference = Whole &;
    using arrow = Whole *;

    static COALESCE_HOST_DEVICE result at(cursor record) { return *arrow_to(record); }
    static COALESCE_HOST_DEVICE arrow arrow_to(cursor record) {
        constexpr bool is_as_declared = layout_of<Record>::record_bytes == sizeof(Record) &&
                                        layout_of<Record>::first_group_align <= alignof(Record);
        if constexpr (is_as_declared)
            return static_cast<Whole *>(apart_from_locals(record.memory)) + record.index;
        else
            return static_cast<Whole *>(static_cast<void *>(simplest(record).memory));
    }
    // One record has many cursors, as &p[i] does not know where the array starts.
    static COALESCE_HOST_DEVICE cursor simplest(cursor record) {
        const location start = {0,
                                layout_of<Record>::record_bytes,
                                1,
                                0,
                                alignof(Record),
                                layout_of<Record>::first_group_align,
                                0};
        return {address(record, start), 0, 0};
    }
};

template <class Record>
struct pointer_address;

// Arithmetic for a class that has a coalesce_cursor.
#define COALESCE_STEPPING(Self)                                                                    \
    COALESCE_HOST_DEVICE Self &operator+=(ptrdiff_t k) {                                           \
        this->coalesce_cursor.index += k;                                                          \
        return static_cast<Self &>(*this);                                                         \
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

template <class Record>
class basic_ptr {
    using memory_type = like<Record, void> *;

  public:
    using iterator_category = std::random_access_iterator_tag;
    using value_type = std::remove_const_t<Record>;
    using difference_type = ptrdiff_t;
    using reference = typename access<Record>::reference;
    using pointer = typename access<Record>::arrow;

    // Whether the memory is an ordinary array of the struct.
    static constexpr bool coalesce_is_plain =
        access<Record>::is_whole && layout_of<Record>::record_bytes == sizeof(Record);

    cursor coalesce_cursor;

    // What n records take.
    static COALESCE_HOST_DEVICE size_t bytes(size_t n) {
        return coalesce_capacity(n) * layout_of<Record>::record_bytes;
    }

    basic_ptr() = default;
    COALESCE_HOST_DEVICE basic_ptr(std::nullptr_t) : coalesce_cursor{nullptr, 0, 0} {}
    COALESCE_HOST_DEVICE explicit basic_ptr(cursor record) : coalesce_cursor(record) {}

    // `memory` has bytes(n), and is aligned to 16, or as the struct is if that is more.
    COALESCE_HOST_DEVICE basic_ptr(memory_type memory, size_t n)
        : coalesce_cursor(cursor::first_of(const_cast<void *>(memory), n)) {}

    template <class Other, only_if<std::is_same_v<const Other, Record>> = 0>
    COALESCE_HOST_DEVICE basic_ptr(const basic_ptr<Other> &other)
        : coalesce_cursor(other.coalesce_cursor) {}

    // The allocation.
    COALESCE_HOST_DEVICE memory_type memory() const { return coalesce_cursor.memory; }
    COALESCE_HOST_DEVICE explicit operator bool() const {
        return coalesce_cursor.memory != nullptr;
    }

    COALESCE_HOST_DEVICE typename access<Record>::result operator*() const {
        return access<Record>::at(coalesce_cursor);
    }
    COALESCE_HOST_DEVICE typename access<Record>::result operator[](ptrdiff_t k) const {
        return access<Record>::at(coalesce_cursor.advanced(k));
    }
    COALESCE_HOST_DEVICE pointer operator->() const {
        return access<Record>::arrow_to(coalesce_cursor);
    }

    COALESCE_HOST_DEVICE pointer_address<Record> operator&() {
        return {static_cast<ptr<Record> *>(this)};
    }
    COALESCE_HOST_DEVICE const ptr<Record> *operator&() const {
        return static_cast<const ptr<Record> *>(this);
    }

    COALESCE_STEPPING(ptr<Record>)
    friend COALESCE_HOST_DEVICE ptrdiff_t operator-(ptr<Record> a, ptr<Record> b) {
        constexpr ptrdiff_t stride = layout_of<Record>::record_bytes;
        return (access<Record>::is_whole
                    ? (a.coalesce_cursor.memory - b.coalesce_cursor.memory) / stride
                    : 0) +
               (a.coalesce_cursor.index - b.coalesce_cursor.index);
    }
    friend COALESCE_HOST_DEVICE bool operator==(ptr<Record> a, ptr<Record> b) {
        return !(a < b) && !(b < a);
    }
    friend COALESCE_HOST_DEVICE bool operator!=(ptr<Record> a, ptr<Record> b) { return !(a == b); }
    friend COALESCE_HOST_DEVICE bool operator<(ptr<Record> a, ptr<Record> b) {
        const cursor x = access<Record>::simplest(a.coalesce_cursor);
        const cursor y = access<Record>::simplest(b.coalesce_cursor);
        return x.memory != y.memory ? x.memory < y.memory : x.index < y.index;
    }
    friend COALESCE_HOST_DEVICE bool operator>(ptr<Record> a, ptr<Record> b) { return b < a; }
    friend COALESCE_HOST_DEVICE bool operator<=(ptr<Record> a, ptr<Record> b) { return !(b < a); }
    friend COALESCE_HOST_DEVICE bool operator>=(ptr<Record> a, ptr<Record> b) { return !(a < b); }
};

// &p, which is a class only so that a cast to void ** can be noticed.
template <class Record>
struct pointer_address {
    using raw_pointer = ptr<Record> *; // These and get() are for Thrust.
    using reference = ptr<Record> &;
    using difference_type = ptrdiff_t;
    raw_pointer target;

    COALESCE_HOST_DEVICE raw_pointer get() const { return target; }
    COALESCE_HOST_DEVICE operator raw_pointer() const { return target; }
    COALESCE_HOST_DEVICE raw_pointer operator->() const { return target; }
    COALESCE_HOST_DEVICE ptr<Record> &operator*() const { return *target; }

    template <class Other, only_if<!std::is_pointer_v<Other>> = 0>
    COALESCE_HOST_DEVICE explicit operator Other *() const {
        return reinterpret_cast<Other *>(target);
    }

    template <class Other>
    COALESCE_WARN("only the layout aos is right in memory that is allocated through this cast: "
                  "write cudaMalloc(&p, bytes)")
    COALESCE_HOST_DEVICE explicit
    operator Other **() const {
        cursor &record = target->coalesce_cursor;
        record = {access<Record>::simplest(record).memory, 0, 0};
        return reinterpret_cast<Other **>(&record.memory);
    }
};

// &b, where b names a record. Thrust takes that of every argument to get the argument back, by
// get(). As that may be a proxy's own address, it must not pass for an iterator.
template <class Record, class Named>
struct named_address : ptr<Record> {
    using iterator_category = void;
    using raw_pointer = Named *;
    Named *record;

    COALESCE_HOST_DEVICE named_address(cursor where, Named *named)
        : ptr<Record>(where), record(named) {}
    COALESCE_HOST_DEVICE raw_pointer get() const { return record; }
    using ptr<Record>::operator=;
};

} // namespace coalesce::drop_in
