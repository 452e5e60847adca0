// Radix sort goes back and forth between two buffers.
#pragma once

#include <cub/device/device_radix_sort.cuh>

#include "harness/c_api.h"
#include "kernels/status.cuh"

// Brings the result home if the number of passes was odd. With 8-bit digits it is even.
template <class Item>
cudaError_t end_in_first(cub::DoubleBuffer<Item> &buffers, size_t n) {
    if (buffers.selector == 0)
        return cudaSuccess;
    return cudaMemcpyAsync(buffers.Alternate(), buffers.Current(), n * sizeof(Item),
                           cudaMemcpyDeviceToDevice);
}

// Sorts four-byte values by int keys, stably. Each column has a spare as large as itself.
error radix_sort_columns(struct storage *storage, cub::DoubleBuffer<int> keys,
                         cub::DoubleBuffer<unsigned> values, size_t n);
