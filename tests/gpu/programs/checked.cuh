// What the test programs share: checked calls, and device arrays that last as long as they do.
#pragma once

#include <cstdio>
#include <cstdlib>

inline void check(cudaError_t status) {
    if (status != cudaSuccess) {
        fprintf(stderr, "%s\n", cudaGetErrorString(status));
        exit(1);
    }
}

template <class Item>
Item *device_array(size_t count) {
    Item *items = nullptr;
    check(cudaMalloc(&items, count * sizeof(Item)));
    return items;
}
