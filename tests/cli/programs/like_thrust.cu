// All of this compiles and links with thrust::device, so it has to with coalesce::par.
#include <coalesce/thrust.cuh>

struct record {
    int key, rest[15];

    __host__ __device__ record &operator=(int new_key) {
        key = new_key;
        return *this;
    }
};

struct key_of {
    __device__ int operator()(const record &one) const { return one.key; }
};

void call(record *in, record *out, int *map, bool *choices) {
    thrust::gather(coalesce::par, choices, choices + 9, in, out);
    thrust::gather(coalesce::par, map, map + 9, in, out);
    thrust::scatter(coalesce::par, in, in + 9, map, out);
    thrust::transform(coalesce::par, in, in + 9, out, key_of{});
}

__global__ void reverse_on_the_device(record *records, int n) {
    thrust::reverse(coalesce::par.on(nullptr), records, records + n);
}

int main() {}
