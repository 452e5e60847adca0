// What the example programs share: checked calls, device arrays and a timer.
#pragma once

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

inline void check(cudaError_t status) {
    if (status != cudaSuccess) {
        fprintf(stderr, "%s\n", cudaGetErrorString(status));
        exit(1);
    }
}

// It lasts as long as the program.
template <class Item>
Item *device_array(size_t count) {
    Item *items;
    check(cudaMalloc(&items, count * sizeof(Item)));
    return items;
}

// Reads more than L2 holds, so that the next kernel finds nothing of its own there.
static __global__ void read_zeros(uint4 *zeros) {
    if (uint4 &value = zeros[blockIdx.x * blockDim.x + threadIdx.x]; value.x != 0)
        value.x = 0;
}

inline void evict_cache() {
    constexpr unsigned blocks = 1 << 16, threads = 256;
    static uint4 *const zeros = [] {
        uint4 *const memory = device_array<uint4>(size_t{blocks} * threads);
        check(cudaMemset(memory, 0, sizeof(uint4) * blocks * threads));
        return memory;
    }();
    read_zeros<<<blocks, threads>>>(zeros);
}

// The median of 11 runs, or of 3 if they are slow, each after prepare() and with a cold cache.
template <class Work, class Prepare>
float median_ms(Work work, Prepare prepare) {
    constexpr float slow_ms = 5;
    cudaEvent_t start, stop;
    check(cudaEventCreate(&start));
    check(cudaEventCreate(&stop));
    std::vector<float> times;
    while (times.size() < 3 || (times.size() < 11 && times[2] < slow_ms)) {
        prepare();
        evict_cache();
        check(cudaEventRecord(start));
        work();
        check(cudaEventRecord(stop));
        check(cudaEventSynchronize(stop));
        check(cudaGetLastError());
        check(cudaEventElapsedTime(&times.emplace_back(), start, stop));
    }
    check(cudaEventDestroy(start));
    check(cudaEventDestroy(stop));
    std::sort(times.begin(), times.end());
    return times[times.size() / 2];
}

template <class Work>
float median_ms(Work work) {
    return median_ms(work, [] {});
}
