// A sort job's records as each library call wants them.
#pragma once

#include <thrust/iterator/zip_iterator.h>
#include <thrust/tuple.h>

#include "kernels/sort/sort.h"

struct Pair {
    int key;
    float value;
};

struct ByKey {
    __host__ __device__ bool operator()(int a, int b) const { return a < b; }
    __host__ __device__ bool operator()(const Pair &a, const Pair &b) const {
        return a.key < b.key;
    }
};

struct ByFirst {
    template <class A, class B>
    __host__ __device__ bool operator()(const A &a, const B &b) const {
        return thrust::get<0>(a) < thrust::get<0>(b);
    }
};

struct Pairs {
    Pair *structs;
    int *keys;
    float *values;
    int n;

    Pairs(unsigned char *memory, size_t count)
        : structs(reinterpret_cast<Pair *>(memory)), keys(reinterpret_cast<int *>(memory)),
          values(memory ? reinterpret_cast<float *>(keys + coalesce_capacity(count)) : nullptr),
          n(static_cast<int>(count)) {}
    Pairs(const sort_job &job) : Pairs(job.records, job.n) {}

    auto zip() const { return thrust::make_zip_iterator(keys, values); }
};
