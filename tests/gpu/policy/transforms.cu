// transform, with functors that write to their argument, use its address, loop, or return another
// type.
#include "tests/gpu/policy/compare.cuh"

namespace {

// It advances the record's generator, as curand(&p.state) does.
template <class Out>
struct Draws {
    template <class In>
    __device__ Out operator()(In &record) const {
        record.at[0] = record.at[0] * 1664525 + 1013904223;
        return Generate<Out>{}(record.at[0]);
    }
};

template <class T>
struct FindsItsIndex {
    const T *first;
    __device__ T operator()(const T &record) const { return Generate<T>{}(&record - first); }
};

struct StirsACopy {
    template <class T>
    __device__ T operator()(T record) const {
        Stir{}(record);
        return record;
    }
};

struct Loops {
    unsigned steps;

    template <class T>
    __device__ T operator()(T record) const {
#pragma unroll 1
        for (unsigned step = 0; step < steps; step++)
            record.at[0] = record.at[0] * 31 + record.at[1];
        return record;
    }
};

struct FirstItem {
    template <class T>
    __device__ unsigned operator()(const T &record) const {
        return record.at[0];
    }
};

// A number can be assigned to it, which keeps the rest, but it cannot be made from one.
struct OnlyAssignable {
    using item = unsigned;
    unsigned at[16];

    __host__ __device__ OnlyAssignable &operator=(unsigned first) {
        at[0] = first;
        return *this;
    }
};

template <class T>
void try_transforms() {
    using Other = Plain<32>;
    for (const size_t n : sizes_for<T>()) {
        COMPARE(T, T, thrust::transform(policy, a.begin, a.end, b.begin, Convert<T>{}) - b.begin);
        COMPARE(T, T, thrust::transform(policy, a.begin, a.end, a.begin, Convert<T>{}) - a.begin);
        COMPARE(T, T, thrust::transform(policy, a.begin, a.end, b.begin, StirsACopy{}), n);
        COMPARE(T, T, thrust::transform(policy, a.begin, a.end, a.begin, StirsACopy{}), n);
        COMPARE(T, T, thrust::transform(policy, a.begin, a.end, b.begin, Loops{5}), n);
        COMPARE(T, T, thrust::transform(policy, a.begin, a.end, a.begin, Draws<T>{}), n);
        COMPARE(T, Other, thrust::transform(policy, a.begin, a.end, b.begin, Draws<Other>{}), n);
        COMPARE(T, T, thrust::transform(policy, a.begin, a.end, b.begin, FindsItsIndex<T>{a.begin}),
                n);
        COMPARE(T, OnlyAssignable, thrust::transform(policy, a.begin, a.end, b.begin, FirstItem{}),
                n);
    }
}

} // namespace

TEST(transforms_agree_with_thrust) {
    try_transforms<Plain<44>>();
    try_transforms<Plain<128, 16>>();
    try_transforms<Plain<132>>();
    try_transforms<Declared<11>>();
    try_transforms<KeepsItsLast<11>>();
}

// An extended lambda has to stand in a function that has a name and is not static.
void try_lambdas() {
    using T = Plain<44>;
    const auto draws = [] __device__(T & record) { return Draws<T>{}(record); };
    const auto first_item = [] __device__(const T &record) { return record.at[0]; };
    for (const size_t n : sizes_for<T>()) {
        COMPARE(T, T, thrust::transform(policy, a.begin, a.end, b.begin, draws), n);
        COMPARE(T, OnlyAssignable, thrust::transform(policy, a.begin, a.end, b.begin, first_item),
                n);
    }
}

TEST(a_functor_has_a_copy_only_where_it_cannot_tell) {
    using namespace coalesce::detail;
    using T = Plain<44>;
    static_assert(may_get_a_copy<StirsACopy, T, T>());
    static_assert(!may_get_a_copy<Draws<T>, T, T>() && !may_get_a_copy<FindsItsIndex<T>, T, T>());
#if __has_include(<cuda/__functional/address_stability.h>)
    static_assert(
        may_get_a_copy<decltype(cuda::proclaim_copyable_arguments(Convert<T>{})), T, T>());
#endif
    try_lambdas();

    subject = "which calls are taken over";
    using Aligned = Plain<48, 16>;
    const Array<T> plain(100'000);
    const Array<Aligned> aligned(100'000);
    const auto par = coalesce::par;
    expect(try_transform(par, plain.begin, plain.end, plain.begin, Draws<T>{}),
           "a writing functor");
    expect(try_transform(par, aligned.begin, aligned.end, aligned.begin, StirsACopy{}),
           "a light functor");
    expect(!try_transform(par, aligned.begin, aligned.end, aligned.begin, Loops{5}), "a loop");
}
