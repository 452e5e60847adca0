// The three Thrust calls, for any back end. Only the last has a key that Thrust radix-sorts.
#pragma once

#include <thrust/sort.h>

#include "kernels/sort/pairs.cuh"

template <class Policy>
void sort_structs(const Policy &policy, const Pairs &pairs) {
    thrust::sort(policy, pairs.structs, pairs.structs + pairs.n, ByKey{});
}

template <class Policy>
void sort_zip(const Policy &policy, const Pairs &pairs) {
    thrust::sort(policy, pairs.zip(), pairs.zip() + pairs.n, ByFirst{});
}

template <class Policy>
void sort_keyed(const Policy &policy, const Pairs &pairs) {
    thrust::sort_by_key(policy, pairs.keys, pairs.keys + pairs.n, pairs.values);
}
