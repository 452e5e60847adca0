// A shared object with a CUDA runtime of its own. PLUGIN names its one function, which returns 0 if
// calls on its own types, and on types that another plug-in has too, are right.
#include <coalesce/coalesce.cuh>

struct common {
    unsigned values[5];
};

struct count_down {
    __device__ common operator()(size_t i) const { return {{999 - static_cast<unsigned>(i)}}; }
};

struct first_value {
    __device__ unsigned operator()(const common &record) const { return record.values[0]; }
};

namespace {
struct add_seven {
    __device__ void operator()(common &record) const { record.values[0] += 7; }
};
} // namespace

int PLUGIN() {
    constexpr size_t n = 1000;
    size_t bytes = 1 << 20;
    common *in = nullptr, *out = nullptr, last = {};
    void *temp = nullptr;
    return cudaMalloc(&in, n * sizeof *in) || cudaMalloc(&out, n * sizeof *out) ||
           cudaMalloc(&temp, bytes) || coalesce::tabulate(in, n, count_down{}) ||
           coalesce::for_each(in, n, add_seven{}) ||
           coalesce::sort(temp, bytes, in, out, n, first_value{}) ||
           cudaMemcpy(&last, out + n - 1, sizeof last, cudaMemcpyDeviceToHost) ||
           last.values[0] != 1006;
}
