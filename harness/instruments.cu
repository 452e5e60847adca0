#include "harness/instruments.h"

#include <string>

#include <cub/version.cuh>

#include "harness/cuda_errors.cuh"

namespace {

constexpr unsigned flush_threads = 256;
constexpr long long gate_timeout_cycles = 40'000'000; // about 20 ms

__global__ void nothing() {}

// A warp reads 512 contiguous bytes. The store never happens, but keeps the load alive.
__global__ void flush(uint4 *zeros, size_t count) {
    const size_t i = blockIdx.x * size_t{flush_threads} + threadIdx.x;
    if (i >= count)
        return;
    const uint4 value = zeros[i];
    if (value.x | value.y | value.z | value.w)
        zeros[i].x = 0;
}

__global__ void gate(const volatile int *open) {
    for (const long long start = clock64(); !*open && clock64() - start < gate_timeout_cycles;)
        continue;
}

std::string host_compiler() {
#ifdef __clang__
    return "clang " + std::to_string(__clang_major__) + "." + std::to_string(__clang_minor__);
#else
    return "gcc " + std::to_string(__GNUC__) + "." + std::to_string(__GNUC_MINOR__);
#endif
}

} // namespace

C_API launch_nothing() {
    nothing<<<1, 1>>>();
    return launch_problem();
}

C_API launch_flush(void *zeros, size_t bytes) {
    const size_t count = bytes / sizeof(uint4);
    const auto blocks = static_cast<unsigned>((count + flush_threads - 1) / flush_threads);
    flush<<<blocks, flush_threads>>>(static_cast<uint4 *>(zeros), count);
    return launch_problem();
}

C_API launch_gate(const volatile int *open) {
    gate<<<1, 1>>>(open);
    return launch_problem();
}

C_API find_loaded_code(loaded_code *code) {
    cudaFuncAttributes attributes;
    TRY(cudaFuncGetAttributes(&attributes, nothing));
    *code = {attributes.ptxVersion, attributes.binaryVersion};
    return {};
}

C_LINKAGE const char *compiler_version() {
    static const std::string text = "nvcc " + std::to_string(__CUDACC_VER_MAJOR__) + "." +
                                    std::to_string(__CUDACC_VER_MINOR__) + "." +
                                    std::to_string(__CUDACC_VER_BUILD__) + " " + host_compiler();
    return text.c_str();
}

C_LINKAGE const char *cccl_version() {
    static const std::string text = "v" + std::to_string(CUB_MAJOR_VERSION) + "." +
                                    std::to_string(CUB_MINOR_VERSION) + "." +
                                    std::to_string(CUB_SUBMINOR_VERSION);
    return text.c_str();
}
