#include <cuda_runtime_api.h>
#include <math.h>

#include "base/text.h"
#include "harness/device.h"
#include "kernels/instruments.h"

static struct {
    cudaEvent_t start, stop;
    void *zeros;
    size_t zero_bytes;
    volatile int *gate; /* in host memory that the GPU can read */
    bool shares_host_memory;
} gpu;

static const char *problem(cudaError_t status) {
    return status == cudaSuccess ? NULL : cudaGetErrorString(status);
}

static struct phrase version_phrase(int version) {
    return phrase("%d.%d", version / 1000, version % 1000 / 10);
}

static int driver_version(void) {
    int version = 0;
    return cudaDriverGetVersion(&version) == cudaSuccess ? version : -1;
}

bool has_driver(void) {
    return driver_version() != 0;
}

static _Noreturn void unusable(const char *cause, const char *remedy) {
    die(EXIT_FAILED,
        "cannot use the GPU: %s. The driver supports CUDA %s and this program was "
        "built with CUDA %s. %s.",
        cause, version_phrase(driver_version()).text, version_phrase(CUDART_VERSION).text, remedy);
}

static void require(cudaError_t status) {
    if (status == cudaSuccess)
        return;
    if (status == cudaErrorMemoryAllocation)
        die(EXIT_FAILED, "the GPU's memory is full: stop the programs that nvidia-smi lists");
    unusable(cudaGetErrorString(status),
             driver_version() < CUDART_VERSION
                 ? "Update the driver, or build with an older toolkit (make NVCC=...)"
                 : "Check nvidia-smi and CUDA_VISIBLE_DEVICES, or pass --device cpu");
}

static int count_gpus(void) {
    if (!has_driver())
        die(EXIT_FAILED, "a GPU was asked for, but no NVIDIA driver is installed");
    int count = 0;
    require(cudaGetDeviceCount(&count));
    return count;
}

void list_gpus(FILE *out) {
    for (int number = 0, count = count_gpus(); number < count; number++) {
        struct cudaDeviceProp card;
        require(cudaGetDeviceProperties(&card, number));
        fprintf(out, "cuda:%d  %s, sm_%d%d, %zu MiB\n", number, card.name, card.major, card.minor,
                card.totalGlobalMem >> 20);
    }
}

static size_t free_bytes(void) {
    size_t available = 0, total = 0;
    require(cudaMemGetInfo(&available, &total));
    /* Modules load lazily and need room. A GPU in the host's RAM has to leave the host some. */
    const size_t headroom = ((size_t)192 << 20) + available / (gpu.shares_host_memory ? 2 : 32);
    return available > headroom ? available - headroom : 0;
}

static void *allocate_on_gpu(size_t bytes) {
    void *memory = NULL;
    if (cudaMalloc(&memory, bytes) == cudaSuccess)
        return memory;
    cudaGetLastError(); /* or the next launch would be blamed for it */
    return NULL;
}

static void release(void *memory) {
    require(cudaFree(memory));
}

static const char *wait_for_gpu(void) {
    return problem(cudaDeviceSynchronize());
}

static const char *flush(void) {
    return launch_flush(gpu.zeros, gpu.zero_bytes);
}

static const char *copy(void *to, const void *from, size_t bytes) {
    return problem(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, NULL));
}

/* Work that never waits is queued behind a closed gate, so the events see no gap between the host's
 * launches. Work that waits starts on an idle GPU, and its host time counts. */
static const char *time_on_gpu(const struct work *work, double *ms) {
    *gpu.gate = 0;
    const char *failure = work->waits ? NULL : launch_gate(gpu.gate);
    if (!failure && work->cold)
        failure = flush();
    if (!failure && work->waits)
        failure = wait_for_gpu();
    failure = failure ? failure : problem(cudaEventRecord(gpu.start, NULL));
    failure = failure ? failure : work->run(work->context);
    failure = failure ? failure : problem(cudaEventRecord(gpu.stop, NULL));
    *gpu.gate = 1;
    failure = failure ? failure : problem(cudaEventSynchronize(gpu.stop));
    float elapsed = 0;
    failure = failure ? failure : problem(cudaEventElapsedTime(&elapsed, gpu.start, gpu.stop));
    *ms = elapsed;
    return failure;
}

static struct row describe(int number, const struct cudaDeviceProp *card) {
    int kilohertz = 0;
    require(cudaDeviceGetAttribute(&kilohertz, cudaDevAttrMemoryClockRate, number));
    const double peak = 2e3 * kilohertz * card->memoryBusWidth / 8 / 1e9;
    static struct phrase name, capability, driver, toolkit;
    name = phrase("%s", card->name);
    capability = phrase("sm_%d%d", card->major, card->minor);
    driver = phrase("v%s", version_phrase(driver_version()).text);
    toolkit = phrase("v%s", version_phrase(CUDART_VERSION).text);

    struct row facts = unknown_row();
    facts.device = name.text;
    facts.compute_capability = capability.text;
    facts.sms = (size_t)card->multiProcessorCount;
    facts.l2_bytes = (size_t)card->l2CacheSize;
    facts.memory_mib = card->totalGlobalMem >> 20;
    facts.peak_gb_per_s = peak > 0 ? peak : NAN;
    facts.driver = driver.text;
    facts.cuda = toolkit.text;
    return facts;
}

struct device open_gpu(int number) {
    const int count = count_gpus();
    if (number >= count)
        die(EXIT_FAILED, "there is no cuda:%d among this machine's %d; see --list-devices", number,
            count);
    struct cudaDeviceProp card;
    require(cudaGetDeviceProperties(&card, number));
    require(cudaSetDevice(number));
    const char *failure = launch_nothing();
    failure = failure ? failure : wait_for_gpu();
    if (failure)
        unusable(failure, phrase("Build for this GPU with make ARCH=sm_%d%d, and with a toolkit no "
                                 "newer than the driver",
                                 card.major, card.minor)
                              .text);

    gpu.shares_host_memory = card.integrated;
    gpu.zero_bytes = 2 * (size_t)card.l2CacheSize;
    require(cudaEventCreate(&gpu.start));
    require(cudaEventCreate(&gpu.stop));
    require(cudaHostAlloc((void **)&gpu.gate, sizeof *gpu.gate, cudaHostAllocMapped));
    require(cudaMalloc(&gpu.zeros, gpu.zero_bytes));
    require(cudaMemset(gpu.zeros, 0, gpu.zero_bytes));
    return (struct device){ON_GPU,      describe(number, &card),
                           free_bytes,  allocate_on_gpu,
                           release,     wait_for_gpu,
                           time_on_gpu, copy,
                           flush,       launch_nothing};
}
