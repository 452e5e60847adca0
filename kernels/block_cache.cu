#include "kernels/block_cache.h"

#include <stdexcept>

#include "kernels/status.cuh"

char *CachedAllocator::allocate(ptrdiff_t bytes) {
    for (auto &[block, in_use] : cache->blocks) {
        if (!block.memory) {
            if (const error failed = problem(cudaMalloc(&block.memory, bytes)); failed.message)
                throw std::runtime_error(failed.message);
            block.bytes = bytes;
        }
        if (!in_use && block.bytes >= static_cast<size_t>(bytes)) {
            in_use = true;
            return reinterpret_cast<char *>(block.memory);
        }
    }
    throw std::runtime_error("Thrust asks for more blocks than the cache has");
}

void CachedAllocator::deallocate(char *memory, size_t) {
    for (auto &[block, in_use] : cache->blocks)
        in_use = in_use && block.memory != reinterpret_cast<unsigned char *>(memory);
}

C_API empty_block_cache(block_cache *cache) {
    for (auto &cached : cache->blocks) {
        unsigned char *const memory = cached.storage.memory;
        cached = {};
        if (memory)
            TRY(cudaFree(memory));
    }
    return {};
}
