// A program for --try. With PORTED it has the drop-in pointer. Its argument is one of these:
//   right     It is right in every layout, and prints its time, rounded.
//   snapshot  It is wrong where the struct is taken apart, and tells only a file.
//   racy      It also sums floats with atomics, into pinned memory on a stream.
//   planted   The port, as "racy", has a wrong statement.
//   mute      It copies nothing from the GPU.
#include <chrono>
#include <string>
#include <vector>

#include "tests/gpu/programs/checked.cuh"

#ifdef PORTED
#include "drop_layout.h"
using drops = coalesce::ptr<drop>;
constexpr bool is_ported = true;
#else
#include "tests/data/drop.h"
using drops = drop *;
constexpr bool is_ported = false;
#endif

constexpr unsigned n = 1 << 20;
constexpr unsigned threads = 256;
constexpr unsigned bins = 1024;
constexpr unsigned watched = 1000;

__global__ void fall(drops p, bool takes_a_snapshot, float gravity) {
    const unsigned i = blockIdx.x * threads + threadIdx.x;
    const drop &seen = p[i];
    p[i].speed += gravity;
    p[i].height += takes_a_snapshot ? seen.speed : p[i].speed;
}

__global__ void collect(drops p, float *sums) {
    const unsigned i = blockIdx.x * threads + threadIdx.x;
    atomicAdd(&sums[i % bins], p[i].height * __sinf(static_cast<float>(i % 311) / 100));
}

int main(int, char **argv) { // NOLINT(bugprone-exception-escape): a crash fails the test
    const auto start = std::chrono::steady_clock::now();
    const std::string mode = argv[1];
    drops p;
    check(cudaMalloc(&p, n * sizeof(drop)));
    check(cudaMemset(p, 0, n * sizeof(drop)));
    for (int step = 0; step < 100; step++)
        fall<<<n / threads, threads>>>(p, mode == "snapshot",
                                       mode == "planted" && is_ported ? 1.01F : 1);

    if (mode == "racy" || mode == "planted") {
        float *const sums = device_array<float>(bins);
        float *fetched = nullptr;
        check(cudaMallocHost(&fetched, bins * sizeof(float)));
        check(cudaMemset(sums, 0, bins * sizeof(float)));
        collect<<<n / threads, threads>>>(p, sums);
        check(cudaMemcpyAsync(fetched, sums, bins * sizeof(float), cudaMemcpyDeviceToHost,
                              cudaStreamPerThread));
    }
    std::vector<drop> some(watched);
    if (mode != "mute")
        check(cudaMemcpy(some.data(), p, watched * sizeof(drop), cudaMemcpyDeviceToHost));
    check(cudaDeviceSynchronize());
    printf("took %.1f s\n",
           std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    FILE *const result = fopen("result.txt", "w");
    return !result || fprintf(result, "%g\n", some[0].height) < 0 || fclose(result) != 0;
}
