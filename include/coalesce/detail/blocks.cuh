// What a kernel knows of its own block.
#pragma once

#include "coalesce/detail/bytes.cuh"

namespace coalesce::detail {

// The block of a kernel that has one thread per record.
constexpr unsigned block_threads = 256;

// A launch's shared memory. The bulk engine loses 5 to 10% unless it is aligned to 128 bytes.
extern __shared__ __align__(128) unsigned char block_memory[];

COALESCE_DEVICE unsigned thread_rank() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

COALESCE_DEVICE unsigned thread_count() {
    return blockDim.x * blockDim.y * blockDim.z;
}

struct share {
    size_t first;
    unsigned count;
};

// The records of this block, if each block has `per_block` of the n.
COALESCE_DEVICE share block_share(size_t n, unsigned per_block) {
    const size_t first = blockIdx.x * size_t{per_block};
    return {first, n - first < per_block ? static_cast<unsigned>(n - first) : per_block};
}

} // namespace coalesce::detail
