// The sorts.
#include "tests/gpu/policy/compare.cuh"

namespace {

// Thrust lets a comparator take references that are not const.
struct LessWithoutConst {
    template <class T>
    __device__ bool operator()(T &a, T &b) {
        return Less{}(a, b);
    }
    template <class T>
    __device__ bool operator()(const T &a, const T &b) const {
        return Less{}(a, b);
    }
};

} // namespace

TEST(sorts_agree_with_thrust) {
    using Narrow = Plain<8>;
    using Middling = Plain<20>;
    using Under = Plain<60>;
    using Wide = Plain<64>;
    for (const size_t n : sizes_for<Wide>()) {
        COMPARE(Wide, Wide, thrust::sort(policy, a.begin, a.end, LessWithoutConst{}),
                thrust::stable_sort(policy, b.begin, b.end, LessWithoutConst{}), n);
        COMPARE(Under, Under, thrust::stable_sort(policy, a.begin, a.end, Less{}), n);
    }
    for (const size_t n : sizes_for<Plain<24>>()) {
        COMPARE(int, Middling, thrust::sort_by_key(policy, a.begin, a.end, b.begin), n);
        COMPARE(Narrow, Middling,
                thrust::stable_sort_by_key(policy, a.begin, a.end, b.begin, Less{}), n);
        COMPARE(Middling, Middling,
                thrust::stable_sort_by_key(policy, a.begin, a.end, b.begin, Less{}), n);
    }
    const Array<Wide> records(100'000);
    expect(
        coalesce::detail::try_sort(coalesce::par, records.begin, records.end, LessWithoutConst{}),
        "a sort by one member is taken over");
}
