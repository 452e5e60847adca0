// What the tests of the library's calls share.
#pragma once

#include <coalesce/coalesce.cuh>

#include <numeric>

#include <thrust/execution_policy.h>
#include <thrust/gather.h>
#include <thrust/scatter.h>

#include "tests/gpu/fixtures.cuh"

inline size_t large_n() {
    return is_small ? 1283 : 70001;
}

// Shuffled within windows, but for one pair if `strays`.
template <class Index>
void fill_map(Mirror<Index> &map, size_t n, size_t window, bool strays) {
    std::iota(map.host, map.host + n, 0);
    for (size_t first = 0; first < n; first += window)
        std::shuffle(map.host + first, map.host + std::min(n, first + window), dice);
    if (strays && n > 0)
        std::swap(map.host[0], map.host[n - 1]);
    map.upload();
}

template <class Index, class T>
void try_maps(Mirror<T> &in, Mirror<T> &out, size_t n, size_t window, bool strays,
              coalesce::reach hint) {
    Mirror<Index> map(n, sizeof(Index));
    fill_map(map, n, window, strays);
    run([&] { return coalesce::gather(in.device, map.device, out.device, n, hint, stream); });
    thrust::gather(thrust::seq, map.host, map.host + n, in.host, out.host);
    expect(out.agrees(), "gather");
    run_with_storage([&](void *temp, size_t &bytes) {
        return coalesce::scatter(temp, bytes, in.device, map.device, out.device, n, hint, stream);
    });
    thrust::scatter(thrust::seq, in.host, in.host + n, map.host, out.host);
    expect(out.agrees(), "scatter");
}
