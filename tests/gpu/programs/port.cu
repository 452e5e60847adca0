// The ordinary lines of a port, each on a raw pointer and on a coalesce::ptr<bead>. With no
// argument it runs only what needs no GPU.
#include "bead_layout.h"

#include <coalesce/coalesce.cuh>

#include <cstdio>
#include <vector>

#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/extrema.h>
#include <thrust/partition.h>
#include <thrust/remove.h>
#include <thrust/reverse.h>
#include <thrust/sort.h>
#include <thrust/transform_reduce.h>
#include <thrust/unique.h>

using beads = std::vector<bead>;
constexpr size_t n = 600'011, bytes = n * sizeof(bead); // more than one piece of a copy
static int failed;

static void expect(bool holds, int line) {
    if (!holds)
        failed++, printf("FAILED at line %d\n", line);
}
#define EXPECT(condition) expect(condition, __LINE__)
#define OK(call) EXPECT((call) == cudaSuccess)

struct by_id {
    EVERYWHERE bool operator()(const bead &a, const bead &b) const { return a.id < b.id; }
};
struct is_odd {
    EVERYWHERE bool operator()(const bead &b) const { return b.id % 2; }
};
struct id_of {
    EVERYWHERE long operator()(const bead &b) const { return b.id; }
};
struct grow {
    EVERYWHERE void operator()(bead &b) const { b.mass += 1, b.at.y = b.tint[1]; }
};
struct twice {
    EVERYWHERE void operator()(float &mass) const { mass *= 2; }
};
struct numbered {
    EVERYWHERE bead operator()(size_t i) const {
        const auto x = static_cast<float>(i % 1000);
        return {{x, x + 1, x + 2}, {x + 3, x + 4, x + 5}, 1, static_cast<int>(i * 7919 % n)};
    }
};
struct permuted {
    __device__ unsigned operator()(size_t i) const { return i * 7919 % n; }
};

static beads start(size_t count = n) {
    beads all(count);
    for (size_t i = 0; i < count; i++)
        all[i] = numbered{}(i);
    return all;
}

static bool same(const beads &a, const beads &b) {
    return a.size() == b.size() &&
           memcmp(a.data(), b.data(), a.size() * sizeof(bead)) == 0; // NOLINT(*-memory-comparison)
}

template <class P>
__global__ void bind_and_add(P p) {
    auto &[at, tint, mass, id] = p[1 + threadIdx.x];
    at.x = tint[2] + mass + static_cast<float>(id);
    atomicAdd(&p[0].mass, 2);
    p[300 + threadIdx.x].recount(p[300 + threadIdx.x].id);
    p[600 + threadIdx.x].lean(p[600 + threadIdx.x].at);
}

// The compiler cannot tell here which memory the pointer is in.
template <class P>
__device__ __noinline__ void renumber(P p) {
    p[threadIdx.x].id += 3;
}

__global__ void in_shared_memory(coalesce::ptr<bead> p) {
    __shared__ uint4 memory[256 * 2 * sizeof(bead) / sizeof(uint4)];
    const coalesce::ptr<bead> staged(memory, blockDim.x);
    staged[threadIdx.x] = p[threadIdx.x];
    renumber(staged);
    p[threadIdx.x] = staged[threadIdx.x];
    renumber(p);
}

// Each step leaves what it did in `seen`.
template <class P>
static std::vector<beads> port() {
    std::vector<beads> seen;
    beads host = start();
    P p, q;
    cudaStream_t stream;
    const auto look = [&](P from, size_t count) {
        seen.emplace_back(count);
        OK(cudaMemcpy(seen.back().data(), from, count * sizeof(bead), cudaMemcpyDeviceToHost));
    };
    const auto reset = [&] { OK(cudaMemcpy(p, host.data(), bytes, cudaMemcpyHostToDevice)); };
    OK(cudaStreamCreate(&stream));
    OK(cudaMalloc(&p, bytes));
    OK(cudaMallocAsync(&q, bytes, stream));

    reset();
    OK(cudaMemsetAsync(q, 1, bytes, stream));
    OK(cudaMemcpyAsync(q + 3, p + 77, 1001 * sizeof(bead), cudaMemcpyDeviceToDevice, stream));
    OK(cudaMemcpyAsync(&q[2000], host.data() + 5, 131 * sizeof(bead), cudaMemcpyHostToDevice,
                       stream));
    OK(cudaMemset(q + 500, 0, 33 * sizeof(bead)));
    look(q, n), look(p + 10, 5);
    bind_and_add<<<1, 256>>>(p);
    look(p, 900);

    thrust::for_each(thrust::device, p, p + 9, grow{});
    thrust::sort(thrust::device, p, p + n, by_id{}), look(p, n);
    look(p, thrust::unique(thrust::device, p, p + n) - p), reset();
    look(p, thrust::stable_partition(thrust::device, p, p + n, is_odd{}) - p), look(p, n), reset();
    look(p, thrust::remove_if(thrust::device, p, p + n, is_odd{}) - p), reset();
    look(q, thrust::copy_if(thrust::device, p, p + n, q, is_odd{}) - q);
    thrust::copy(thrust::device, p + 1, p + n, q), thrust::reverse(thrust::device, q, q + n - 1),
        look(q, n - 1);
    look(thrust::max_element(thrust::device, p, p + n, by_id{}), 1);
    EXPECT(thrust::transform_reduce(thrust::device, p, p + n, id_of{}, 0L, thrust::plus<long>()) ==
           n * (n - 1) / 2);
    thrust::device_vector<long> keys(n);
    OK(coalesce::transform(p, keys.data().get(), n, id_of{}));
    thrust::sort_by_key(thrust::device, keys.begin(), keys.end(), p), look(p, n);

    size_t room = 64 << 20;
    thrust::device_vector<char> temp(room);
    thrust::device_vector<unsigned> map(n);
    thrust::device_vector<size_t> count(1);
    OK(coalesce::tabulate(map.data().get(), n, permuted{}));
    OK(coalesce::tabulate(p, n, numbered{}));
    OK(coalesce::for_each(p + 1, n - 1, grow{}));
    OK(coalesce::for_each_member(p, n, &bead::mass, twice{}));
    OK(coalesce::gather(p, map.data().get(), q, n)), look(q, n);
    OK(coalesce::scatter(temp.data().get(), room, p, map.data().get(), q, n)), look(q, n);
    OK(coalesce::sort(temp.data().get(), room, p, q, n, id_of{})), look(q, n);
    OK(coalesce::copy_if(temp.data().get(), room, p, q, count.data().get(), n, is_odd{})),
        look(q, count[0]);
    EXPECT(coalesce::gather(p, map.data().get(), p + 5, 10) == cudaErrorInvalidValue);

    P pinned;
    OK(cudaMallocHost(&pinned, 1000 * sizeof(bead)));
    OK(cudaMemcpy(pinned, p + 7, 1000 * sizeof(bead), cudaMemcpyDeviceToHost));
    pinned[5].mass += pinned[999].at.z;
    OK(cudaMemcpy(q, pinned, 1000 * sizeof(bead), cudaMemcpyHostToDevice));
    look(q, 1000);
    OK(cudaFreeHost(pinned));

    OK(cudaFree(p));
    OK(cudaFreeAsync(q, stream));
    OK(cudaStreamDestroy(stream));
    return seen;
}

template <class Array>
static std::vector<beads> contain() {
    std::vector<beads> seen;
    const auto look = [&](const Array &array) {
        seen.emplace_back(array.size());
        thrust::copy(array.begin(), array.end(), seen.back().begin());
    };
    Array a = start(1000), b(3);
    a.resize(2000), a.resize(2011, numbered{}(5)), a.push_back(a[7]);
    a[1] = numbered{}(99), a[2] = a[3];
    look(a), look(b);
    thrust::for_each(a.begin(), a.end(), grow{});
    thrust::stable_sort(a.begin(), a.end(), by_id{});
    a.erase(thrust::remove_if(a.begin(), a.end(), is_odd{}), a.end());
    b[0] = *thrust::max_element(a.begin(), a.end(), by_id{});
    a.swap(b), look(a), look(b);
    a = b, b = start(5), look(a), look(b);
    return seen;
}

static void compare(const std::vector<beads> &raw, const std::vector<beads> &ours,
                    const char *what) {
    for (size_t step = 0; step < raw.size(); step++)
        if (!same(raw[step], ours[step]))
            failed++, printf("FAILED: look %zu of %s\n", step, what);
}

static void on_the_device() {
    compare(port<bead *>(), port<coalesce::ptr<bead>>(), "the port");
    compare(contain<thrust::device_vector<bead>>(), contain<coalesce::array<bead>>(), "the array");

    void *too_much = nullptr;
    EXPECT(cudaMalloc(&too_much, ~size_t{0} / 2) !=
           cudaSuccess); // an older error is not the array's
    coalesce::array<bead> a = start(10);
    const beads back = a;
    EXPECT(same(back, start(10)));
    in_shared_memory<<<1, 10>>>(a.data());
    EXPECT(static_cast<bead>(a[9]).id == back[9].id + 6);
    EXPECT(cudaMemset(a.data(), 0, sizeof(bead) + 1) == cudaErrorInvalidValue);
}

template <class P>
static beads on_the_host(P p) {
    const beads first = start(100);
    std::copy(first.begin(), first.end(), p);
    thrust::reverse(thrust::host, p, p + 100);
    thrust::swap_ranges(thrust::host, p, p + 9, p + 50);
    thrust::partition(thrust::host, p + 60, p + 100, is_odd{});
    return beads(p, p + 100);
}

int main(int argc, char **) try {
    using P = coalesce::ptr<bead>;
    std::vector<uint4> memory(P::bytes(100) / sizeof(uint4));
    EXPECT(same(on_the_host(beads(100).data()), on_the_host(P(memory.data(), 100))));
    if (argc > 1)
        on_the_device();
    return failed > 0;
} catch (const std::exception &error) {
    puts(error.what());
    return 1;
}
