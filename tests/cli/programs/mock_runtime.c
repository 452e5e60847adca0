/* Takes the place of the CUDA runtime, for a card that is described in the environment. No kernel
 * runs. A launch that the card would refuse ends the program.
 *
 * MOCK_CARD has its sm, SMs, threads per SM, shared KiB per block, L2 MiB and memory GB.
 * MOCK_KERNELS may name a file with a line for each kernel: its name, registers and static shared
 * bytes. */
#include <cuda_runtime_api.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "harness/own/elements.h"
#include "lib/base/text.h"

enum { REGISTERS_PER_SM = 64 << 10, UNASKED_SHARED_BYTES = 48 << 10 };

static struct card { int sm, sms, threads_per_sm, shared_kib, l2_mib, memory_gb; } card;

static struct kernel {
    const void *address;
    const char *name;
    int registers;
    int static_bytes;
    int allowed_dynamic_bytes; /* This is 0 until it is asked for. */
    bool is_looked_up;
} * kernels;
static size_t kernel_count;

static struct block {
    void *memory;
    size_t bytes;
} * blocks;
static size_t block_count;
static size_t used_bytes;

static struct {
    dim3 grid, block;
    size_t shared_bytes;
    void *stream;
} configured;

__attribute__((constructor)) static void read_card(void) {
    const char *const text = getenv("MOCK_CARD");
    if (!text || sscanf(text, "%d %d %d %d %d %d", &card.sm, &card.sms,
                        &card.threads_per_sm, /* NOLINT(cert-err34-c) */
                        &card.shared_kib, &card.l2_mib, &card.memory_gb) != 6)
        die(EXIT_BAD_INPUT, "MOCK_CARD needs six numbers");
}

static int reserved_bytes(void) {
    return card.sm >= 80 ? 1024 : 0;
}

static int shared_bytes_per_sm(void) {
    return (card.shared_kib << 10) + reserved_bytes();
}

static void look_up(struct kernel *kernel) {
    const char *const path = getenv("MOCK_KERNELS");
    FILE *const table = path ? fopen(path, "re") : NULL;
    kernel->is_looked_up = !path;
    char *name = NULL;
    while (table && !kernel->is_looked_up &&
           fscanf(table, "%ms %d %d", &name, &kernel->registers, &kernel->static_bytes) ==
               3) { /* NOLINT(cert-err34-c) */
        kernel->is_looked_up = same(name, kernel->name);
        free(name);
    }
    if (table)
        fclose(table);
    if (!kernel->is_looked_up)
        die(EXIT_BAD_INPUT, "MOCK_KERNELS lacks %s", kernel->name);
}

static struct kernel *kernel_at(const void *address) {
    for (size_t k = 0; k < kernel_count; k++)
        if (kernels[k].address == address) {
            if (!kernels[k].is_looked_up)
                look_up(&kernels[k]);
            return &kernels[k];
        }
    die(EXIT_BAD_INPUT, "an unknown kernel was named");
}

static int resident_blocks(const struct kernel *kernel, int threads, size_t dynamic_bytes) {
    const int warps = (threads + 31) / 32;
    const int warp_registers = (kernel->registers + 7) / 8 * 8 * 32;
    const int limits[] = {card.sm == 75 ? 16 : 24, card.threads_per_sm / 32 / warps,
                          REGISTERS_PER_SM / (warp_registers ? warp_registers : 1) / warps,
                          shared_bytes_per_sm() /
                              (kernel->static_bytes + (int)dynamic_bytes + reserved_bytes() +
                               (card.sm < 80 && !dynamic_bytes))};
    int least = limits[0];
    for (size_t l = 0; l < COUNT_OF(limits); l++)
        least = limits[l] < least ? limits[l] : least;
    return least;
}

static cudaError_t launch(const void *address, dim3 grid, dim3 block, size_t dynamic_bytes) {
    const struct kernel *const kernel = kernel_at(address);
    /* CUB sizes its launches for the build's target, so an older card cannot judge them. */
    if (card.sm < BUILD_SM && starts_with(kernel->name, "_ZN3cub"))
        return cudaSuccess;
    const int threads = (int)(block.x * block.y * block.z);
    const int allowed = kernel->allowed_dynamic_bytes ? kernel->allowed_dynamic_bytes
                                                      : UNASKED_SHARED_BYTES - kernel->static_bytes;
    const bool has_a_grid =
        grid.x > 0 && grid.x <= INT32_MAX && grid.y > 0 && grid.y <= 65535 && grid.z <= 65535;
    if (!has_a_grid || threads > 1024 || (int)dynamic_bytes > allowed ||
        resident_blocks(kernel, threads, dynamic_bytes) == 0)
        die(EXIT_BAD_INPUT,
            "refused: %u by %u blocks of %d threads, with %d registers and %d + %zu bytes, of %s",
            grid.x, grid.y, threads, kernel->registers, kernel->static_bytes, dynamic_bytes,
            kernel->name);
    return cudaSuccess;
}

static void *map(size_t bytes, int protection) {
    void *const memory =
        mmap(NULL, bytes + 1, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED)
        die_out_of_memory();
    return memory;
}

static size_t memory_bytes(void) {
    return (size_t)card.memory_gb * 1000000000;
}

/* NOLINTBEGIN(misc-unused-parameters,bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name)
 */
#pragma GCC diagnostic ignored "-Wunused-parameter"
#define SUCCEEDS(name, ...)                                                                        \
    cudaError_t name(__VA_ARGS__) {                                                                \
        return cudaSuccess;                                                                        \
    }

SUCCEEDS(cudaDeviceSynchronize, void)
SUCCEEDS(cudaGetLastError, void)
SUCCEEDS(cudaPeekAtLastError, void)
SUCCEEDS(cudaSetDevice, int device)
SUCCEEDS(cudaStreamSynchronize, cudaStream_t stream)
SUCCEEDS(cudaEventCreate, cudaEvent_t *event)
SUCCEEDS(cudaEventRecord, cudaEvent_t event, cudaStream_t stream)
SUCCEEDS(cudaFreeHost, void *memory)
SUCCEEDS(cudaMemset, void *memory, int value, size_t bytes)
SUCCEEDS(cudaMemsetAsync, void *memory, int value, size_t bytes, cudaStream_t stream)
SUCCEEDS(cudaMemcpy2DAsync, void *to, size_t to_pitch, const void *from, size_t from_pitch,
         size_t width, size_t height, enum cudaMemcpyKind kind, cudaStream_t stream)
SUCCEEDS(cudaMemcpyToSymbol, const void *symbol, const void *from, size_t bytes, size_t offset,
         enum cudaMemcpyKind kind)
SUCCEEDS(cudaMemcpyFromSymbol, void *to, const void *symbol, size_t bytes, size_t offset,
         enum cudaMemcpyKind kind)
SUCCEEDS(__cudaRegisterFatBinaryEnd, void)
SUCCEEDS(__cudaUnregisterFatBinary, void)
SUCCEEDS(__cudaRegisterVar, void)

static bool is_on_the_device(const void *address) {
    for (size_t b = 0; b < block_count; b++)
        if ((uintptr_t)address - (uintptr_t)blocks[b].memory <= blocks[b].bytes)
            return true;
    return false;
}

/* A count or a sum that comes back is 0, as is what the checks expect of it. */
cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind) {
    if (bytes <= sizeof(size_t) && !is_on_the_device(to))
        memset(to, 0, bytes);
    return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind,
                            cudaStream_t stream) {
    return cudaMemcpy(to, from, bytes, kind);
}

/* Every output seems to have changed, so that the variants after the first are launched too. */
struct error __wrap_take_checksum(enum place place, const unsigned char *memory, size_t bytes,
                                  uint64_t *checksum) {
    static uint64_t calls;
    *checksum = ++calls;
    return NO_ERROR;
}

void *__cudaRegisterFatBinary(void *binary) {
    return binary;
}

void __cudaRegisterFunction(void *binary, const void *address, const char *name) {
    APPEND(kernels, kernel_count, (struct kernel){.address = address, .name = name});
}

cudaError_t __cudaGetKernel(const void **kernel, const void *address) {
    *kernel = address;
    return cudaSuccess;
}

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes, void *stream) {
    configured.grid = grid;
    configured.block = block;
    configured.shared_bytes = shared_bytes;
    configured.stream = stream;
    return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared_bytes,
                                       void **stream) {
    *grid = configured.grid;
    *block = configured.block;
    *shared_bytes = configured.shared_bytes;
    *stream = configured.stream;
    return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                               size_t shared_bytes) {
    return launch(kernel, grid, block, shared_bytes);
}

cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                             size_t shared_bytes, cudaStream_t stream) {
    return launch(kernel, grid, block, shared_bytes);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *kernel,
                                void **arguments) {
    return launch(kernel, config->gridDim, config->blockDim, config->dynamicSmemBytes);
}

cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attributes, const void *address) {
    const struct kernel *const kernel = kernel_at(address);
    *attributes = (struct cudaFuncAttributes){.sharedSizeBytes = (size_t)kernel->static_bytes,
                                              .numRegs = kernel->registers,
                                              .maxThreadsPerBlock = 1024,
                                              .ptxVersion = BUILD_SM,
                                              .binaryVersion = BUILD_SM};
    return cudaSuccess;
}

cudaError_t cudaFuncSetAttribute(const void *address, enum cudaFuncAttribute attribute, int value) {
    struct kernel *const kernel = kernel_at(address);
    if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize)
        return cudaSuccess;
    if (value + kernel->static_bytes > card.shared_kib << 10)
        die(EXIT_BAD_INPUT, "refused: %d + %d bytes for %s", kernel->static_bytes, value,
            kernel->name);
    kernel->allowed_dynamic_bytes = value;
    return cudaSuccess;
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *count, const void *kernel,
                                                                   int threads, size_t bytes,
                                                                   unsigned flags) {
    *count = resident_blocks(kernel_at(kernel), threads, bytes);
    return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attribute, int device) {
    switch (attribute) {
    case cudaDevAttrComputeCapabilityMajor: *value = card.sm / 10; break;
    case cudaDevAttrComputeCapabilityMinor: *value = card.sm % 10; break;
    case cudaDevAttrMultiProcessorCount: *value = card.sms; break;
    case cudaDevAttrMaxThreadsPerMultiProcessor: *value = card.threads_per_sm; break;
    case cudaDevAttrMaxSharedMemoryPerBlock: *value = UNASKED_SHARED_BYTES; break;
    case cudaDevAttrMaxSharedMemoryPerBlockOptin: *value = card.shared_kib << 10; break;
    case cudaDevAttrMaxSharedMemoryPerMultiprocessor: *value = shared_bytes_per_sm(); break;
    case cudaDevAttrReservedSharedMemoryPerBlock: *value = reserved_bytes(); break;
    case cudaDevAttrL2CacheSize: *value = card.l2_mib << 20; break;
    case cudaDevAttrMaxGridDimX: *value = INT32_MAX; break;
    default: *value = -1;
    }
    return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *properties, int device) {
    *properties = (struct cudaDeviceProp){.name = "Mock",
                                          .major = card.sm / 10,
                                          .minor = card.sm % 10,
                                          .multiProcessorCount = card.sms,
                                          .l2CacheSize = card.l2_mib << 20,
                                          .totalGlobalMem = memory_bytes()};
    return cudaSuccess;
}

cudaError_t cudaDriverGetVersion(int *version) {
    *version = CUDART_VERSION;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int *count) {
    *count = 1;
    return cudaSuccess;
}

cudaError_t cudaGetDevice(int *device) {
    *device = 0;
    return cudaSuccess;
}

cudaError_t cudaMemGetInfo(size_t *available, size_t *total) {
    *total = memory_bytes();
    *available = *total - used_bytes;
    return cudaSuccess;
}

cudaError_t cudaMalloc(void **memory, size_t bytes) {
    if (bytes > memory_bytes() - used_bytes)
        return cudaErrorMemoryAllocation;
    *memory = map(bytes, PROT_NONE);
    APPEND(blocks, block_count, (struct block){*memory, bytes});
    used_bytes += bytes;
    return cudaSuccess;
}

cudaError_t cudaFree(void *memory) {
    for (size_t b = 0; b < block_count; b++)
        if (blocks[b].memory == memory) {
            munmap(memory, blocks[b].bytes + 1);
            used_bytes -= blocks[b].bytes;
            blocks[b] = blocks[--block_count];
            return cudaSuccess;
        }
    return memory ? cudaErrorInvalidValue : cudaSuccess;
}

cudaError_t cudaHostAlloc(void **memory, size_t bytes, unsigned flags) {
    *memory = map(bytes, PROT_READ | PROT_WRITE);
    return cudaSuccess;
}

cudaError_t cudaGetSymbolAddress(void **address, const void *symbol) {
    *address = (void *)symbol;
    return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *attributes,
                                     const void *pointer) {
    *attributes = (struct cudaPointerAttributes){.type = cudaMemoryTypeDevice};
    return cudaSuccess;
}
/* NOLINTEND(misc-unused-parameters,bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name)
 */
