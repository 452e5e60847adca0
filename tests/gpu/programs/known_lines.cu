// Each line that wastes traffic ends with its cause, and each that only looks so with "clean".
// With an argument, `swappable` has its indices swapped.
#include <thrust/execution_policy.h>
#include <thrust/for_each.h>

#include "tests/gpu/programs/checked.cuh"

constexpr unsigned side = 1024;
constexpr unsigned n = side * side;
constexpr unsigned threads = 256;

struct star {
    float3 at;
    float3 speed;
    float mass;
    float light;
};

__device__ unsigned thread_index() {
    return blockIdx.x * threads + threadIdx.x;
}

// clang-format off
__device__ void dim(star &s) {
    s.light /= 2; // structs
}

__global__ void inlined(star *stars) {
    dim(stars[thread_index()]);
}

struct weigh {
    __device__ void operator()(star &s) const {
        s.mass += 1; // structs
    }
};

__global__ void column_load(float *out, const float *matrix) {
    const unsigned x = thread_index() % side;
    const unsigned y = thread_index() / side;
    const float value = __ldg(&matrix[x * side + y]); // down-columns
    out[y * side + x] = value; // clean
}

__global__ void column_store(float *matrix, const float *in) {
    const unsigned x = thread_index() % side;
    const unsigned y = thread_index() / side;
    const float value = in[y * side + x]; // clean
    matrix[x * side + y] = value; // down-columns
}

__global__ void thread_per_row(float *sums, const float *rows, unsigned length) {
    float sum = 0;
    for (unsigned k = 0; k < length; k++)
        sum += rows[thread_index() * length + k]; // row-per-thread
    sums[thread_index()] = sum;
}

__global__ void warp_per_row(float *sums, const float *rows, unsigned length) {
    float sum = 0;
    for (unsigned k = threadIdx.x % 32; k < length; k += 32)
        sum += rows[thread_index() / 32 * length + k]; // clean
    sums[thread_index()] = sum;
}

__global__ void every_fourth(float *out, const float *in) {
    const float value = in[4 * thread_index()]; // strided
    out[thread_index()] = value;
}

__global__ void gathered(float *out, const float *table) {
    const unsigned mixed = (thread_index() ^ thread_index() >> 5) * 2654435761U;
    const float value = table[(mixed ^ mixed >> 15) * 2246822519U >> 12]; // scattered
    out[thread_index()] = value;
}

__global__ void narrow_block(float *image) {
    const unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
    const unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
    image[y * side + x] = 1; // narrow-block
}

__global__ void one_off(float *values) {
    values[thread_index() + 1] = 1; // misaligned
}

template <unsigned Padding>
__device__ float turned(float value) {
    __shared__ float tile[32][32 + Padding];
    tile[threadIdx.y][threadIdx.x] = value; // clean
    __syncthreads();
    if constexpr (Padding == 0)
        return tile[threadIdx.x][threadIdx.y]; // bank-conflict
    return tile[threadIdx.x][threadIdx.y]; // clean
}

template <unsigned Padding>
__global__ void turn(float *values) {
    float &own = values[blockIdx.x * 1024 + threadIdx.y * 32 + threadIdx.x];
    own = turned<Padding>(own);
}

__global__ void doubles(double *values) {
    __shared__ double pairs[2 * threads];
    pairs[2 * threadIdx.x] = values[thread_index()]; // bank-conflict
    __syncthreads();
    values[thread_index()] = pairs[threadIdx.x ^ 32]; // clean
}

__global__ void vectors(float4 *values) {
    __shared__ float4 quads[4 * threads];
    quads[threadIdx.x] = values[thread_index()]; // clean
    __syncthreads();
    values[thread_index()] = quads[4 * threadIdx.x]; // bank-conflict
}

__global__ void local_array(float *values, unsigned count) {
    float own[64];
#pragma unroll 1
    for (unsigned k = 0; k < count; k++)
        own[k] = static_cast<float>(k); // local-memory
    values[thread_index()] = own[blockIdx.x % 4]; // local-memory
}

__global__ void one_counter(float *total) {
    atomicAdd(total, static_cast<float>(threadIdx.x)); // contended
}

__global__ void harmless(float *out, const float *in, const unsigned char *bytes) {
    __shared__ float common[threads];
    const unsigned i = thread_index();
    common[threadIdx.x ^ (threadIdx.x >> 5)] = in[n - 1 - i]; // clean
    __syncthreads();
    float sum = common[blockIdx.x % threads]; // clean
    sum += in[blockIdx.x]; // clean
    sum += in[i ^ 21]; // clean
    sum += bytes[i]; // clean
    if (threadIdx.x % 32 < 16)
        out[i] = sum; // clean
}

__global__ void swappable(float *matrix, bool is_swapped) {
    const unsigned x = thread_index() % side;
    const unsigned y = thread_index() / side;
    matrix[is_swapped ? x * side + y : y * side + x] += 1; // clean
}
// clang-format on

int main(int argc, char **) { // NOLINT(bugprone-exception-escape): a crash fails the test
    constexpr unsigned blocks = n / threads;
    star *const stars = device_array<star>(n);
    float *const a = device_array<float>(size_t{4} * n);
    float *const b = device_array<float>(size_t{4} * n);
    for (int round = 0; round < 3; round++) {
        inlined<<<blocks, threads>>>(stars);
        thrust::for_each(thrust::device, stars, stars + n, weigh{});
        column_load<<<blocks, threads>>>(a, b);
        column_store<<<blocks, threads>>>(a, b);
        thread_per_row<<<4 * side / threads, threads>>>(a, b, side);
        warp_per_row<<<32 * 4 * side / threads, threads>>>(a, b, side);
        every_fourth<<<blocks, threads>>>(a, b);
        gathered<<<blocks, threads>>>(a, b);
        narrow_block<<<dim3(side / 2, side / 64), dim3(2, 64)>>>(a);
        one_off<<<blocks, threads>>>(a);
        turn<0><<<n / 1024, dim3(32, 32)>>>(a);
        turn<1><<<n / 1024, dim3(32, 32)>>>(a);
        doubles<<<blocks, threads>>>(device_array<double>(n));
        vectors<<<blocks, threads>>>(device_array<float4>(n));
        local_array<<<blocks, threads>>>(a, 5);
        one_counter<<<blocks, threads>>>(a);
        harmless<<<blocks, threads>>>(a, b, device_array<unsigned char>(n));
        swappable<<<blocks, threads>>>(a, argc > 1);
        check(cudaGetLastError());
    }
    check(cudaDeviceSynchronize());
    return 0;
}
