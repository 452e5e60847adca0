// policy [small]: each call that coalesce::par takes over, against thrust::device on the same
// seeded records. `small` is for the sanitizers.
#include <coalesce/thrust.cuh>

#include <numeric>

#include <thrust/count.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/host_vector.h>
#include <thrust/iterator/reverse_iterator.h>

#include "tests/gpu/fixtures.cuh"

namespace {

// As Eigen's and older GLM's, it has copy operations of its own.
template <size_t Count>
struct Copied {
    using item = unsigned;
    unsigned at[Count];

    Copied() = default;
    __host__ __device__ Copied(const Copied &other) { *this = other; }
    // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it owns nothing
    __host__ __device__ Copied &operator=(const Copied &other) {
        for (size_t k = 0; k < Count; k++)
            at[k] = other.at[k];
        return *this;
    }
};

struct Less {
    template <class T>
    __host__ __device__ bool operator()(const T &a, const T &b) const {
        return Key{}(a) < Key{}(b);
    }
};

template <class T>
struct Alike {
    __host__ __device__ bool operator()(const T &a, const T &b) const {
        return a.at[0] % 3 == b.at[0] % 3;
    }
};

template <class T>
thrust::device_vector<T> random_array(size_t n) {
    const Mirror<T> random(n, 0);
    return thrust::device_vector<T>(random.host, random.host + n);
}

template <class T>
bool same(const thrust::host_vector<T> &a, const thrust::host_vector<T> &b, size_t count) {
    return memcmp(static_cast<const void *>(a.data()), static_cast<const void *>(b.data()),
                  count * sizeof(T)) == 0;
}

// call(policy, a, b) returns how many of a's records it defines. All of b's are defined.
template <class A, class B, class Call>
void compare(const char *what, size_t n, Call call) {
    thrust::device_vector<A> a = random_array<A>(n), our_a = a;
    thrust::device_vector<B> b = random_array<B>(n), our_b = b;
    require(cudaDeviceSynchronize());
    const size_t count = call(thrust::device, a, b),
                 our_count = call(coalesce::par.on(stream), our_a, our_b);
    expect(count == our_count && same<A>(a, our_a, count) && same<B>(b, our_b, n), what);
}

#define COMPARE(A, B, ...)                                                                         \
    compare<A, B>(#__VA_ARGS__, n,                                                                 \
                  [&](auto policy, [[maybe_unused]] auto &a, [[maybe_unused]] auto &b) -> size_t { \
                      return __VA_ARGS__;                                                          \
                  })

template <class T>
void try_calls(size_t n) {
    subject = std::to_string(sizeof(T)) + " bytes, n = " + std::to_string(n);
    std::vector<int> shuffled(n);
    std::iota(shuffled.begin(), shuffled.end(), 0);
    std::shuffle(shuffled.begin(), shuffled.end(), dice);
    const thrust::device_vector<int> map = shuffled;
    const T value = Generate<T>{}(5);
    for (const Keep keep : {Keep{0}, Keep{37}, Keep{100}}) {
        COMPARE(T, T, thrust::stable_partition(policy, b.begin(), b.end(), keep) - b.begin());
        COMPARE(T, T, thrust::remove_if(policy, a.begin(), a.end(), keep) - a.begin());
        COMPARE(T, T, thrust::copy_if(policy, a.cbegin(), a.cend(), b.begin(), keep) - b.begin());
        COMPARE(T, T,
                thrust::count_if(
                    policy, a.data().get(),
                    thrust::partition(policy, a.data().get(), a.data().get() + n, keep), keep));
    }
    COMPARE(T, T, thrust::unique(policy, a.begin(), a.end(), Alike<T>{}) - a.begin());
    COMPARE(T, T, thrust::reverse(policy, a.begin() + 1, a.end()), n);
    COMPARE(T, T, thrust::reverse(policy, a.data().get(), a.data().get() + n), n);
    COMPARE(T, T, thrust::fill(policy, a.begin() + 1, a.end(), value), n);
    COMPARE(T, T, thrust::gather(policy, map.begin(), map.end(), a.begin(), b.begin()) - b.begin());
    COMPARE(T, T, thrust::scatter(policy, a.begin(), a.end(), map.begin(), b.begin()), n);
    COMPARE(T, T, thrust::scatter(policy, a.begin(), a.begin() + n / 2, map.begin(), b.begin()), n);
    COMPARE(T, T,
            thrust::transform(policy, a.begin(), a.end(), b.begin(), Convert<T>{}) - b.begin());
    COMPARE(T, T,
            thrust::transform(policy, a.begin(), a.end(), a.begin(), Convert<T>{}) - a.begin());
    COMPARE(T, T, thrust::copy_if(policy, a.rbegin(), a.rend(), b.begin(), Keep{50}) - b.begin());
}

void try_sorts(size_t n) {
    using Narrow = Record<unsigned, 2>;
    using Middling = Record<unsigned, 5>;
    using Wide = Record<unsigned, 17>;
    subject = "n = " + std::to_string(n);
    COMPARE(Wide, Wide, thrust::sort(policy, a.begin(), a.end(), Less{}),
            thrust::stable_sort(policy, b.begin(), b.end(), Less{}), n);
    COMPARE(int, Middling, thrust::sort_by_key(policy, a.begin(), a.end(), b.begin()), n);
    COMPARE(Narrow, Middling,
            thrust::stable_sort_by_key(policy, a.begin(), a.end(), b.begin(), Less{}), n);
    COMPARE(Middling, Middling,
            thrust::stable_sort_by_key(policy, a.begin(), a.end(), b.begin(), Less{}), n);
}

// It takes all the GPU's memory for a moment, but for less than a copy of the array, which Thrust's
// own unique does not need.
void try_without_memory() {
    using T = Record<unsigned, 11>;
    constexpr size_t n = 1 << 20;
    subject = "no memory to spare";
    thrust::device_vector<T> a = random_array<T>(n), expected = a;
    const size_t count =
        thrust::unique(thrust::device, expected.begin(), expected.end(), Alike<T>{}) -
        expected.begin();
    cudaMemPool_t pool;
    require(coalesce::detail::find_pool(&pool));
    require(cudaMemPoolTrimTo(pool, 0));
    std::vector<void *> hoard;
    for (size_t bytes = size_t{64} << 30; bytes >= (16 << 20); bytes /= 2)
        for (void *block = nullptr; cudaMalloc(&block, bytes) == cudaSuccess;)
            hoard.push_back(block);
    cudaGetLastError();
    require(cudaFree(hoard.back()));
    hoard.pop_back();
    const size_t our_count =
        thrust::unique(coalesce::par, a.begin(), a.end(), Alike<T>{}) - a.begin();
    for (void *const block : hoard)
        require(cudaFree(block));
    expect(our_count == count && same<T>(a, expected, count), "unique");
}

} // namespace

int main(int argc, char **argv) try {
    require(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    const std::string mode = argc > 1 ? argv[1] : "";
    if (mode == "starved")
        try_without_memory();
    for (const size_t n : {size_t{1001}, mode.empty() ? size_t{500'009} : size_t{60'013}}) {
        try_calls<Copied<11>>(n);
        try_calls<Record<unsigned, 48>>(n / 4);
        try_sorts(n);
    }
    return failures > 0;
} catch (const std::exception &error) {
    puts(error.what());
    return 1;
}
