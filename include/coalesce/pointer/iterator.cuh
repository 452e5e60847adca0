// The iterator of a coalesce::array, which the host can read through and Thrust takes for the
// device's.
#pragma once

#include <stdexcept>

#include "coalesce/pointer/runtime.cuh"

#ifdef __CUDACC__
namespace coalesce::drop_in {

inline void check(cudaError_t status) {
    if (status != cudaSuccess)
        throw std::runtime_error(cudaGetErrorString(status));
}

COALESCE_BEGIN_ANY_CALL

// A record in device memory, as a whole. On the host, each use is a cudaMemcpy.
template <class Record>
struct device_record {
    using value = std::remove_const_t<Record>;
    ptr<Record> coalesce_record;

    device_record(const device_record &) = default;
    COALESCE_HOST_DEVICE explicit device_record(ptr<Record> record) : coalesce_record(record) {}

    COALESCE_HOST_DEVICE operator value() const {
#ifdef __CUDA_ARCH__
        return *coalesce_record;
#else
        alignas(value) unsigned char bytes[sizeof(value)];
        drop_in::check(cudaMemcpy(bytes, coalesce_record, sizeof bytes, cudaMemcpyDeviceToHost));
        return *static_cast<value *>(static_cast<void *>(bytes));
#endif
    }

    COALESCE_HOST_DEVICE const device_record &operator=(const value &record) const {
#ifdef __CUDA_ARCH__
        *coalesce_record = record;
#else
        drop_in::check(cudaMemcpy(coalesce_record, __builtin_addressof(record), sizeof record,
                                  cudaMemcpyHostToDevice));
#endif
        return *this;
    }
    COALESCE_HOST_DEVICE const device_record &operator=(const device_record &other) const {
        return *this = other.operator value();
    }

    friend COALESCE_HOST_DEVICE void swap(const device_record &a, const device_record &b) {
        const value first = a;
        a = b;
        b = first;
    }
    friend COALESCE_HOST_DEVICE void swap(device_record &a, device_record &b) {
        swap(static_cast<const device_record &>(a), static_cast<const device_record &>(b));
    }
};

COALESCE_END_ANY_CALL

template <class Record>
struct device_iterator : ptr<Record> {
    using reference = device_record<Record>;
    using pointer = void;

    device_iterator() = default;
    template <class Other, only_if<std::is_same_v<const Other, const Record>> = 0>
    COALESCE_HOST_DEVICE device_iterator(const basic_ptr<Other> &at)
        : ptr<Record>(ptr<Other>(at.coalesce_cursor)) {}

    COALESCE_HOST_DEVICE reference operator*() const { return reference(*this); }
    COALESCE_HOST_DEVICE reference operator[](ptrdiff_t k) const { return *(*this + k); }
    void operator->() const = delete;
    COALESCE_HOST_DEVICE device_iterator *operator&() { return this; }
    COALESCE_HOST_DEVICE const device_iterator *operator&() const { return this; }
    COALESCE_STEPPING(device_iterator)
};

} // namespace coalesce::drop_in

// Thrust's own declarations of these take seconds to compile.
#if __has_include(<thrust/detail/config/namespace.h>)
#include <thrust/detail/config/namespace.h>
THRUST_NAMESPACE_BEGIN
namespace cuda_cub {
struct tag;
}
template <class Iterator>
struct iterator_system;
template <class Record>
struct iterator_system<::coalesce::drop_in::device_iterator<Record>> {
    using type = cuda_cub::tag;
};
THRUST_NAMESPACE_END
#endif
#endif
