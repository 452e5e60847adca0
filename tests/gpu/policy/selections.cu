// The partitions, remove_if, copy_if and unique.
#include "tests/gpu/policy/compare.cuh"

#include <thrust/count.h>
#include <thrust/iterator/reverse_iterator.h>

namespace {

struct CountsItsVisits {
    template <class T>
    __device__ bool operator()(T &record) const {
        record.at[1]++;
        return Keep{37}(record);
    }
};

template <class T>
void try_selections() {
    for (const size_t n : sizes_for<T>()) {
        for (const Keep keep : {Keep{0}, Keep{37}, Keep{100}}) {
            COMPARE(T, T, thrust::stable_partition(policy, b.begin, b.end, keep) - b.begin);
            COMPARE(T, T, thrust::remove_if(policy, a.begin, a.end, keep) - a.begin);
            COMPARE(T, T, thrust::copy_if(policy, a.begin, a.end, b.begin, keep) - b.begin);
        }
        COMPARE(T, T, thrust::unique(policy, a.begin, a.end, Alike<T>{}) - a.begin);
    }
}

template <class T>
void try_a_writing_predicate() {
    for (const size_t n : sizes_for<T>())
        COMPARE(T, T, thrust::copy_if(policy, a.begin, a.end, b.begin, CountsItsVisits{}), n);
}

} // namespace

TEST(selections_agree_with_thrust) {
    try_selections<Declared<11>>();
    try_selections<Plain<160, 16>>();
    try_selections<Plain<164>>();
    // An older Thrust gives a predicate only const records.
#if THRUST_MAJOR_VERSION >= 3
    try_a_writing_predicate<Plain<44>>();
    try_a_writing_predicate<Plain<164>>();
#endif

    using T = Plain<44>;
    using Own = KeepsItsLast<11>;
    for (const size_t n : sizes_for<T>()) {
        const Keep keep = {37};
        COMPARE(T, T,
                thrust::count_if(policy, a.begin, thrust::partition(policy, a.begin, a.end, keep),
                                 keep));
        COMPARE(T, T,
                thrust::copy_if(policy, thrust::make_reverse_iterator(a.end),
                                thrust::make_reverse_iterator(a.begin), b.begin, keep) -
                    b.begin);
        COMPARE(Own, Own, thrust::copy_if(policy, a.begin, a.end, b.begin, Keep{0}) - b.begin);
    }
    const size_t n = 100'000;
    ptrdiff_t count = 0;
    const Array<T> records(n);
    const Array<Own> own(n);
    using coalesce::detail::try_remove_if;
    expect(try_remove_if(coalesce::par, records.begin, records.end, Keep{37}, &count),
           "a plain call is taken over");
    expect(!try_remove_if(coalesce::par, own.begin, own.end, Keep{37}, &count),
           "own copies are Thrust's");
}
