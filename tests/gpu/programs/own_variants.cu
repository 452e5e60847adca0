// Experiments for coalesce-bench: one variant of each wrong kind, and right ones in many idioms.
#include <coalesce/bench.h>

#include <csignal>
#include <vector>

#include <cub/device/device_radix_sort.cuh>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/sort.h>

enum fault { none, off, unwritten, overrun, wild };

__global__ void twice(const float *in, float *out, size_t n, fault kind) {
    const size_t i = blockIdx.x * size_t{blockDim.x} + threadIdx.x;
    if (i < n + (kind == overrun) && (kind != unwritten || i != 617))
        out[kind == wild ? i << 32 : i] = 2 * in[i] + (kind == off && i >= 617 ? 1e-3F : 0);
}

static void launch(coalesce_trial *t, const float *in, float *out, fault kind,
                   unsigned threads = 256, cudaStream_t stream = nullptr) {
    twice<<<t->n / threads + 1, threads, 0, stream>>>(in, out, t->n, kind);
}

template <fault Kind, unsigned Threads = 256>
static void with(coalesce_trial *t) {
    const float *const in = coalesce_input<float>(t, t->n);
    float *const out = coalesce_array<float>(t, t->n);
    while (coalesce_timed(t))
        launch(t, in, out, Kind, Threads);
    coalesce_output(t, out, t->n);
}

// Its memory may be where the last variant has left the right answer.
template <bool Launches, fault Kind = none>
static void in_own_memory(coalesce_trial *t) {
    const float *const in = coalesce_input<float>(t, t->n);
    float *out = nullptr;
    coalesce_require(t, cudaMalloc(&out, t->n * sizeof *out));
    while (coalesce_timed(t))
        if (Launches)
            launch(t, in, out, Kind);
    coalesce_output(t, out, t->n);
    coalesce_require(t, cudaFree(out));
}

static void throws(coalesce_trial *t) {
    while (coalesce_timed(t))
        std::vector<int>().at(t->n) = 1;
}

COALESCE_EXPERIMENT(wrong, "Which are caught?", 8, with<none>, with<off>, with<unwritten>,
                    with<overrun>, with<none, 2048>, in_own_memory<true>, in_own_memory<false>,
                    in_own_memory<true, overrun>, throws);
COALESCE_EXPERIMENT(alone, "Is one enough?", 8, with<none>);

static void on_own_stream(coalesce_trial *t) {
    cudaStream_t stream = nullptr;
    coalesce_require(t, cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    const float *const in = coalesce_input<float>(t, t->n);
    float *const out = coalesce_array<float>(t, t->n);
    while (coalesce_timed(t))
        launch(t, in, out, none, 256, stream);
    coalesce_output(t, out, t->n);
    coalesce_require(t, cudaStreamDestroy(stream));
}

COALESCE_EXPERIMENT(streams, "Is another stream timed?", 8, with<none>, on_own_stream);

static void by_setting(coalesce_trial *t) {
    const float *const in = coalesce_input<float>(t, t->n);
    float *const out = coalesce_array<float>(t, t->n);
    while (coalesce_timed(t))
        launch(t, in, out, none, t->setting);
    coalesce_output(t, out, t->n);
}

COALESCE_EXPERIMENT(blocks, "Which block size?", 8, with<none>, by_setting);
COALESCE_SETTING(blocks, threads, 32, 128, 1024);

// It fails if it ever finds its keys sorted.
static void by_thrust(coalesce_trial *t) {
    const int *const given = coalesce_input<int>(t, t->n);
    thrust::device_vector<int> keys(thrust::device_pointer_cast(given),
                                    thrust::device_pointer_cast(given + t->n));
    coalesce_require(t,
                     thrust::is_sorted(keys.begin(), keys.end()) ? cudaErrorUnknown : cudaSuccess);
    while (coalesce_timed(t))
        thrust::sort(keys.begin(), keys.end());
    coalesce_output(t, keys.data().get(), t->n);
}

static void by_cub(coalesce_trial *t) {
    const int *const keys = coalesce_input<int>(t, t->n);
    int *const sorted = coalesce_array<int>(t, t->n);
    size_t bytes = 0;
    coalesce_require(t, cub::DeviceRadixSort::SortKeys(nullptr, bytes, keys, sorted, t->n));
    char *const temp = coalesce_array<char>(t, bytes);
    while (coalesce_timed(t))
        coalesce_require(t, cub::DeviceRadixSort::SortKeys(temp, bytes, keys, sorted, t->n));
    coalesce_output(t, sorted, t->n);
}

COALESCE_EXPERIMENT(sorts, "Thrust or CUB?", 8, by_thrust, by_cub);

template <int Signal>
static void ends_when_large(coalesce_trial *t) {
    if (t->n > 5000 && Signal)
        raise(Signal);
    t->n > 5000 ? with<Signal ? none : wild>(t) : with<none>(t);
}

COALESCE_EXPERIMENT(crash, "Are rows kept?", 8, with<none>, ends_when_large<SIGSEGV>);
COALESCE_EXPERIMENT(interrupt, "Are rows kept?", 8, with<none>, ends_when_large<SIGINT>);
COALESCE_EXPERIMENT(illegal, "Are rows kept?", 8, with<none>, ends_when_large<0>);

// A file may bring a whole program with it.
int main() {
    return 99;
}
