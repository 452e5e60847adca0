#include "harness/instruments.h"

#include <string>

#include "harness/cuda_errors.cuh"

namespace {

constexpr unsigned flush_threads = 256;
constexpr long long gate_timeout_cycles = 40'000'000; // about 20 ms

// A warp reads 512 contiguous bytes. The store never happens, but keeps the load alive.
__global__ void flush(uint4 *zeros, size_t count) {
    const size_t i = blockIdx.x * size_t{flush_threads} + threadIdx.x;
    if (i >= count)
        return;
    const uint4 value = zeros[i];
    if (value.x | value.y | value.z | value.w)
        zeros[i].x = 0;
}

__global__ void hold_stream(volatile gate *until) {
    for (const long long start = clock64(); !until->is_open;)
        if (clock64() - start > gate_timeout_cycles) {
            until->has_expired = 1;
            return;
        }
}

// A user's file sets this before main, so it cannot be a variable that is initialised then too.
coalesce_build &measured_build() {
    static coalesce_build build = coalesce_this_build();
    return build;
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
    coalesce_empty_kernel<<<1, 1>>>();
    return launch_problem();
}

C_API launch_flush(void *zeros, size_t bytes) {
    const size_t count = bytes / sizeof(uint4);
    const auto blocks = static_cast<unsigned>((count + flush_threads - 1) / flush_threads);
    flush<<<blocks, flush_threads>>>(static_cast<uint4 *>(zeros), count);
    return launch_problem();
}

C_API launch_gate(volatile gate *until) {
    hold_stream<<<1, 1>>>(until);
    return launch_problem();
}

C_API find_loaded_code(loaded_code *code) {
    cudaFuncAttributes attributes;
    TRY(cudaFuncGetAttributes(&attributes, measured_build().kernel));
    *code = {attributes.ptxVersion, attributes.binaryVersion};
    return {};
}

C_LINKAGE void set_measured_build(coalesce_build build) {
    if (build.kernel)
        measured_build() = build;
}

C_LINKAGE const char *compiler_version() {
    const coalesce_build &build = measured_build();
    static const std::string text = "nvcc " + std::to_string(build.nvcc_major) + "." +
                                    std::to_string(build.nvcc_minor) + "." +
                                    std::to_string(build.nvcc_build) + " " + host_compiler();
    return text.c_str();
}

// CUB_VERSION is written MMMmmmpp.
C_LINKAGE const char *cccl_version() {
    const int version = measured_build().cccl;
    static const std::string text = "v" + std::to_string(version / 100000) + "." +
                                    std::to_string(version / 100 % 1000) + "." +
                                    std::to_string(version % 100);
    return text.c_str();
}
