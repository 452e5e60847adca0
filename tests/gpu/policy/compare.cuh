// Runs one call with thrust::device and with coalesce::par on the same seeded records, whose types
// are made from a size, an alignment and a way of copying.
#pragma once

#include <coalesce/thrust.cuh>

#include <numeric>

#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>

#include "tests/gpu/fixtures.cuh"

// Its assignment keeps the target's last item, as one that keeps a record's identity does.
template <size_t Count>
struct KeepsItsLast {
    using item = unsigned;
    unsigned at[Count];

    KeepsItsLast() = default;
    KeepsItsLast(const KeepsItsLast &) = default;
    // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it owns nothing
    __host__ __device__ KeepsItsLast &operator=(const KeepsItsLast &other) {
        for (size_t k = 0; k + 1 < Count; k++)
            at[k] = other.at[k];
        return *this;
    }
};

// It is trivially copyable, but a template is the better match for a source that is not const.
template <size_t Count>
struct AssignedByTemplate {
    using item = unsigned;
    unsigned at[Count];

    template <class Other>
    __host__ __device__ AssignedByTemplate &operator=(Other &&other) {
        for (size_t k = 0; k < Count; k++)
            at[k] = other.at[k] + 1;
        return *this;
    }
};

// As Eigen's and older GLM's, it has copy operations of its own that only copy. It says so.
template <size_t Count>
struct Declared {
    using item = unsigned;
    unsigned at[Count];

    Declared() = default;
    __host__ __device__ Declared(const Declared &other) { *this = other; }
    // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it owns nothing
    __host__ __device__ Declared &operator=(const Declared &other) {
        for (size_t k = 0; k < Count; k++)
            at[k] = other.at[k];
        return *this;
    }
};

namespace coalesce {
template <size_t Count>
inline constexpr bool moves_as_bytes<Declared<Count>> = true;
} // namespace coalesce

template <size_t Bytes, size_t Align = 4>
using Plain = Record<unsigned, Bytes / 4, Align>;

// The fewest records that the policy takes over, one fewer, and a seeded number of many.
template <class T>
std::vector<size_t> sizes_for() {
    const size_t fewest = (coalesce::detail::tuning::policy_from_bytes + sizeof(T) - 1) / sizeof(T);
    if (is_small)
        return {fewest + 1};
    return {fewest - 1, fewest, 3 * fewest + dice() % fewest};
}

// Seeded bytes on the device, which can be put back as they were.
template <class T>
struct Array {
    Mirror<T> bytes;
    T *begin;
    T *end;

    explicit Array(size_t n) : bytes(n, 0), begin(bytes.device), end(begin + n) {}

    std::vector<unsigned char> fetch(size_t count) const {
        std::vector<unsigned char> found(count * sizeof(T));
        require(cudaMemcpy(found.data(), begin, found.size(), cudaMemcpyDeviceToHost));
        return found;
    }
};

// call(policy, a, b) returns how many of a's records it defines. All of b's are defined.
template <class First, class Second, class Call>
void compare(const char *what, size_t n, Call call) {
    subject = std::string(__PRETTY_FUNCTION__).substr(0, 160) + ", n = " + std::to_string(n);
    Array<First> a(n);
    Array<Second> b(n);
    const size_t count = call(thrust::device, a, b);
    const auto expected_a = a.fetch(count);
    const auto expected_b = b.fetch(n);
    a.bytes.upload();
    b.bytes.upload();
    const size_t our_count = call(coalesce::par.on(stream), a, b);
    expect(count == our_count && a.fetch(count) == expected_a && b.fetch(n) == expected_b, what);
}

#define COMPARE(First, Second, ...)                                                                \
    compare<First, Second>(#__VA_ARGS__, n,                                                        \
                           [&](auto policy, [[maybe_unused]] auto &a,                              \
                               [[maybe_unused]] auto &b) -> size_t { return __VA_ARGS__; })

template <class T>
struct Alike {
    __host__ __device__ bool operator()(const T &a, const T &b) const {
        return a.at[0] % 3 == b.at[0] % 3;
    }
};

struct Less {
    template <class T>
    __host__ __device__ bool operator()(const T &a, const T &b) const {
        return Key{}(a) < Key{}(b);
    }
};

void moves_agree_with_thrust(void **);
void a_scatter_leaves_unnamed_records_alone(void **);
void records_go_on_pointing_to_themselves(void **);
void selections_agree_with_thrust(void **);
void sorts_agree_with_thrust(void **);
void transforms_agree_with_thrust(void **);
void a_functor_has_a_copy_only_where_it_cannot_tell(void **);
