// Times Thrust's calls with thrust::device and with coalesce::par, on a path tracer's records. It
// prints a CSV. `pooled_ms` is Thrust with its storage from the same pool, which is part of the
// gain.
//
//   nvcc -O3 -std=c++17 -arch=native -Iinclude examples/policy_speed.cu && ./a.out
#include <coalesce/thrust.cuh>

#include <thrust/execution_policy.h>

#include "speed_records.cuh"
#include "timer.cuh"

constexpr size_t counts[] = {30'000, 250'000, 2'000'000, 1 << 24}, most = 1 << 24;
using path = record<44>;
using hit = record<20>;
using wide = record<104>;

// A few materials, so that most keys tie.
struct by_material {
    __device__ bool operator()(const hit &a, const hit &b) const {
        return static_cast<int>(a.values[0] * 8) < static_cast<int>(b.values[0] * 8);
    }
};

struct alike {
    __device__ bool operator()(const path &a, const path &b) const {
        return is_small{}(a) == is_small{}(b);
    }
};

struct arrays {
    path *paths = device_array<path>(most), *others = device_array<path>(most);
    hit *hits = device_array<hit>(most);
    wide *wides = device_array<wide>(most);
    unsigned *map = device_array<unsigned>(most);

    void fill(size_t n) const {
        check(coalesce::tabulate(paths, n, generated<path>{n}));
        check(coalesce::tabulate(hits, n, generated<hit>{n}));
        check(coalesce::tabulate(wides, n, generated<wide>{n}));
        check(coalesce::tabulate(map, n, shuffled{n}));
    }
};

template <class Call>
void row(const arrays &a, const char *name, size_t n, Call call) {
    const auto time = [&](auto work) { return median_ms(work, [&] { a.fill(n); }); };
    const float device_ms = time([&] { call(thrust::device); });
    const float pooled_ms = time([&] {
        coalesce::detail::scratch pool(nullptr);
        call(thrust::cuda::par(pool));
    });
    printf("%s,%zu,%.4f,%.4f,%.4f\n", name, n, device_ms, pooled_ms,
           time([&] { call(coalesce::par); }));
}

#define ROW(name, ...) row(a, name, n, [&](auto policy) { thrust::__VA_ARGS__; })

int main() try {
    const arrays a;
    path *const p = a.paths;
    puts("call,n,thrust_ms,pooled_ms,coalesce_ms");
    for (const size_t n : counts) {
        ROW("stable_partition", stable_partition(policy, p, p + n, is_small{}));
        ROW("stable_sort_by_key: 20-byte keys",
            stable_sort_by_key(policy, a.hits, a.hits + n, p, by_material{}));
        ROW("sort_by_key: integer keys", sort_by_key(policy, a.map, a.map + n, p));
        ROW("sort: 104-byte records", sort(policy, a.wides, a.wides + n, by_first_value{}));
        ROW("remove_if", remove_if(policy, p, p + n, is_small{}));
        ROW("copy_if", copy_if(policy, p, p + n, a.others, is_small{}));
        ROW("unique", unique(policy, p, p + n, alike{}));
        ROW("reverse", reverse(policy, p, p + n));
        ROW("fill", fill(policy, p, p + n, path{}));
        ROW("gather", gather(policy, a.map, a.map + n, p, a.others));
        ROW("scatter", scatter(policy, p, p + n, a.map, a.others));
        ROW("transform", transform(policy, p, p + n, a.others, relaxed{}));
    }
    return fflush(stdout) != 0;
} catch (const std::exception &error) {
    fprintf(stderr, "%s\n", error.what());
    return 1;
}
