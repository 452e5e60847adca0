// What coalesce::array<T> is made of.
#pragma once

#include <vector>

#include "coalesce/pointer/algorithms.cuh"

#ifdef __CUDACC__
namespace coalesce::drop_in {

// Records in device memory, with what people use of thrust::device_vector.
// Each call waits for its work. A CUDA error is thrown as a std::runtime_error.
template <class T>
class basic_array {
  public:
    using value_type = T;
    using size_type = size_t;
    using iterator = device_iterator<T>;
    using const_iterator = device_iterator<const T>;

    basic_array() = default;
    explicit basic_array(size_t n) : basic_array() { resize(n); }
    basic_array(size_t n, const T &value) : basic_array() { resize(n, value); }
    template <class Allocator>
    basic_array(const std::vector<T, Allocator> &structs) : basic_array() {
        assign(structs.data(), structs.size());
    }
    basic_array(const basic_array &other) : basic_array() { assign(other.data(), other.size()); }
    basic_array(basic_array &&other) noexcept { swap(other); }
    ~basic_array() {
        if (records)
            cudaFree(records);
    }

    basic_array &operator=(const basic_array &other) {
        if (this != &other)
            assign(other.data(), other.size());
        return *this;
    }
    basic_array &operator=(basic_array &&other) noexcept {
        swap(other);
        return *this;
    }

    template <class Allocator>
    operator std::vector<T, Allocator>() const {
        std::vector<T, Allocator> structs(count);
        download(structs.data());
        return structs;
    }

    ptr<T> data() { return records; }
    ptr<const T> data() const { return records; }
    size_t size() const { return count; }
    size_t capacity() const { return room; }
    bool empty() const { return count == 0; }

    iterator begin() { return data(); }
    iterator end() { return begin() + static_cast<ptrdiff_t>(count); }
    const_iterator begin() const { return data(); }
    const_iterator end() const { return begin() + static_cast<ptrdiff_t>(count); }
    const_iterator cbegin() const { return begin(); }
    const_iterator cend() const { return end(); }
    device_record<T> operator[](size_t i) { return begin()[static_cast<ptrdiff_t>(i)]; }
    device_record<const T> operator[](size_t i) const { return begin()[static_cast<ptrdiff_t>(i)]; }

    // All the records, from and to ordinary structs on the host or the device.
    void upload(const T *structs) {
        wait(cudaMemcpy(records, structs, count * sizeof(T), cudaMemcpyDefault));
    }
    void download(T *structs) const {
        wait(cudaMemcpy(structs, records, count * sizeof(T), cudaMemcpyDefault));
    }

    void reserve(size_t n) {
        if (n <= room)
            return;
        basic_array larger;
        drop_in::check(n > ~size_t{0} / sizeof(T) ? cudaErrorMemoryAllocation
                                                  : cudaMalloc(&larger.records, n * sizeof(T)));
        wait(cudaMemcpy(larger.records, records, count * sizeof(T), cudaMemcpyDefault));
        larger.count = count;
        larger.room = n;
        swap(larger);
    }

    void resize(size_t n) {
        if constexpr (std::is_default_constructible_v<T> &&
                      !std::is_trivially_default_constructible_v<T>) {
            resize(n, T());
        } else {
            const size_t old = grow_to(n);
            wait(cudaMemset(at(old), 0, (n - old) * sizeof(T)));
        }
    }

    void resize(size_t n, const T &value) {
        const size_t old = grow_to(n);
        if (old < n)
            (*this)[old] = value;
        for (size_t done = 1; done < n - old; done *= 2)
            wait(cudaMemcpy(at(old + done), at(old),
                            (done < n - old - done ? done : n - old - done) * sizeof(T),
                            cudaMemcpyDefault));
    }

    void push_back(const T &value) { resize(count + 1, value); }
    void clear() { count = 0; }

    iterator erase(const_iterator first, const_iterator last) {
        const ptrdiff_t start = first - cbegin();
        basic_array rest{};
        rest.assign(ptr<const T>(last), static_cast<size_t>(cend() - last));
        wait(cudaMemcpy(records + start, rest.records, rest.count * sizeof(T), cudaMemcpyDefault));
        count = static_cast<size_t>(start) + rest.count;
        return begin() + start;
    }

    void swap(basic_array &other) noexcept {
        std::swap(records, other.records);
        std::swap(count, other.count);
        std::swap(room, other.room);
    }

  private:
    // Without the wait, work on a non-blocking stream could overtake the call.
    static void wait(cudaError_t status) {
        drop_in::check(status);
        drop_in::check(cudaStreamSynchronize(nullptr));
    }

    ptr<T> at(size_t i) { return records + static_cast<ptrdiff_t>(i); }

    // Returns how many records keep their values.
    size_t grow_to(size_t n) {
        const size_t kept = count < n ? count : n;
        reserve(n > room && n < 2 * count ? 2 * count : n);
        count = n;
        return kept;
    }

    template <class Source>
    void assign(Source from, size_t n) {
        clear();
        grow_to(n);
        wait(cudaMemcpy(records, from, n * sizeof(T), cudaMemcpyDefault));
    }

    ptr<T> records = nullptr;
    size_t count = 0;
    size_t room = 0;
};

} // namespace coalesce::drop_in
#endif
