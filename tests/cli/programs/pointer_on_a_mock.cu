// The pointer on a runtime that has no memory pools, whose memory is the host's and whose kernels
// do nothing. `bin` is stored as aos, and `bead` as soa.
#include "bead_layout.h"
#include "bin_layout.h"

#include <cstdio>
#include <cstdlib>

static size_t last_allocated;
static int live_allocations;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
#ifndef __CUDA_ARCH__
extern "C" {
cudaError_t cudaMalloc(void **memory, size_t bytes) {
    *memory = calloc(1, bytes);
    last_allocated = bytes;
    live_allocations++;
    return *memory ? cudaSuccess : cudaErrorMemoryAllocation;
}
cudaError_t cudaMallocManaged(void **memory, size_t bytes, unsigned) {
    return cudaMalloc(memory, bytes);
}
cudaError_t cudaMallocAsync(void **, size_t, cudaStream_t) {
    return cudaErrorNotSupported;
}
cudaError_t cudaFree(void *memory) {
    free(memory);
    live_allocations--;
    return cudaSuccess;
}
cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, cudaMemcpyKind) {
    if (bytes > 0)
        memcpy(to, from, bytes);
    return cudaSuccess;
}
cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t) {
    return cudaMemcpy(to, from, bytes, kind);
}
cudaError_t cudaGetDevice(int *device) {
    *device = 0;
    return cudaSuccess;
}
cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr attribute, int) {
    *value = attribute == cudaDevAttrMemoryPoolsSupported ? 0 : 64 << 10;
    return cudaSuccess;
}
cudaError_t cudaPointerGetAttributes(cudaPointerAttributes *attributes, const void *) {
    attributes->type = cudaMemoryTypeManaged;
    return cudaSuccess;
}
cudaError_t cudaFuncSetAttribute(const void *, cudaFuncAttribute, int) {
    return cudaSuccess;
}
cudaError_t cudaLaunchKernel(const void *, dim3, dim3, void **, size_t, cudaStream_t) {
    return cudaSuccess;
}
cudaError_t cudaStreamSynchronize(cudaStream_t) {
    return cudaSuccess;
}
}
#endif
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

static void expect(bool holds, const char *what) {
    if (!holds) {
        puts(what);
        exit(1);
    }
}

int main() { // NOLINT(bugprone-exception-escape): a crash fails the test
    constexpr size_t n = 300;
    coalesce::ptr<bead> p;
    expect(cudaMallocManaged(&p, n * sizeof(bead)) == cudaSuccess, "managed memory is refused");
    expect(last_allocated == coalesce::ptr<bead>::bytes(n),
           "managed memory has no room for the layout");
    p[n - 1].at.x = 1;
    p[0].at.y = 2;
    expect(p[n - 1].at.x == 1, "columns overlap");

    const std::vector<bead> structs(n);
    expect(cudaMemcpy(p, structs.data(), n * sizeof(bead), cudaMemcpyHostToDevice) == cudaSuccess,
           "a copy needs a pool");
    expect(cudaFree(p) == cudaSuccess && live_allocations == 0, "memory is lost");

    coalesce::array<bin> bins(5);
    bins.resize(9);
    for (const bin &each : std::vector<bin>(bins))
        expect(each.weight == 1, "a member's initialiser is skipped");
}
