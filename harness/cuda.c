#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <link.h>
#include <math.h>
#include <stdlib.h>

#include "harness/device.h"
#include "harness/instruments.h"
#include "harness/page_cache.h"
#include "lib/base/text.h"

static struct {
    cudaEvent_t start, stop;
    void *zeros;
    size_t zero_bytes;
    volatile struct gate *gate; /* in host memory that the GPU can read */
    bool shares_host_memory;
    int numa_node; /* at which Linux keeps page cache in the GPU's own memory, or -1 */
} gpu;

static struct error problem(cudaError_t status) {
    return (struct error){status == cudaSuccess ? NULL : cudaGetErrorString(status)};
}

static struct phrase version_phrase(int version) {
    return phrase("%d.%d", version / 1000, version % 1000 / 10);
}

static int driver_version(void) {
    int version = 0;
    return cudaDriverGetVersion(&version) == cudaSuccess ? version : -1;
}

void allow_queueing(void) {
    const char *const blocking = getenv("CUDA_LAUNCH_BLOCKING");
    if (!blocking || strtol(blocking, NULL, 10) == 0)
        return;
    notice("ignoring CUDA_LAUNCH_BLOCKING, which would put the host's launches into the times");
    unsetenv("CUDA_LAUNCH_BLOCKING");
}

static bool has_stub_driver(void) {
    int count = 0;
    return cudaGetDeviceCount(&count) == cudaErrorStubLibrary;
}

bool has_driver(void) {
    return driver_version() != 0 || has_stub_driver();
}

static _Noreturn void die_of_stub(void) {
    void *const library = dlopen("libcuda.so.1", RTLD_LAZY);
    const struct link_map *loaded = NULL;
    const bool is_found = library && dlinfo(library, RTLD_DI_LINKMAP, (void *)&loaded) == 0;
    die(EXIT_FAILED,
        "%s is the toolkit's stub, which is only for linking, and hides any driver: take its "
        "folder out of LD_LIBRARY_PATH",
        is_found ? loaded->l_name : "libcuda.so.1");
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
    if (has_stub_driver())
        die_of_stub();
    if (!has_driver())
        die(EXIT_FAILED, "a GPU was asked for, but no NVIDIA driver is installed");
    int count = 0;
    require(cudaGetDeviceCount(&count));
    return count;
}

int capability_of_gpu(int number) {
    int major = 0;
    int minor = 0;
    const bool is_known =
        cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, number) == cudaSuccess &&
        cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, number) == cudaSuccess;
    return is_known ? major * 10 + minor : 0;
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
    /* That leaves out page cache, which Linux gives up on demand. */
    if (gpu.shares_host_memory || gpu.numa_node >= 0)
        available += page_cache_bytes(gpu.shares_host_memory ? WHOLE_MACHINE : gpu.numa_node);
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

/* This fails only on a device that has stopped working, which the next wait reports. */
static void release(void *memory) {
    if (cudaFree(memory) != cudaSuccess)
        cudaGetLastError();
}

static struct error wait_for_gpu(void) {
    return problem(cudaDeviceSynchronize());
}

static struct error flush(void) {
    return launch_flush(gpu.zeros, gpu.zero_bytes);
}

static struct error copy(void *to, const void *from, size_t bytes) {
    return problem(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, NULL));
}

/* Work that never waits is queued behind a closed gate, so the events see no gap between the host's
 * launches. Work that waits starts on an idle GPU, and its host time counts. */
static struct error start_timer(struct timer timer) {
    gpu.gate->is_open = false;
    gpu.gate->has_expired = false;
    if (!timer.waits)
        TRY(launch_gate(gpu.gate));
    if (timer.cold)
        TRY(flush());
    if (timer.waits)
        TRY(wait_for_gpu());
    return problem(cudaEventRecord(gpu.start, NULL));
}

static struct error stop_timer(struct lap *lap) {
    const struct error queued = problem(cudaEventRecord(gpu.stop, NULL));
    gpu.gate->is_open = true;
    TRY(queued);
    TRY(problem(cudaEventSynchronize(gpu.stop)));
    float elapsed = 0;
    TRY(problem(cudaEventElapsedTime(&elapsed, gpu.start, gpu.stop)));
    *lap = (struct lap){elapsed, gpu.gate->has_expired};
    return NO_ERROR;
}

static struct error try_a_launch(struct loaded_code *code) {
    TRY(launch_nothing());
    TRY(wait_for_gpu());
    return find_loaded_code(code);
}

/* A Grace Hopper's GPU memory is a NUMA node of its own. */
static int numa_node_of(int number) {
#if CUDART_VERSION >= 12020
    int node = -1;
    if (cudaDeviceGetAttribute(&node, cudaDevAttrNumaId, number) == cudaSuccess)
        return node;
    cudaGetLastError(); /* an older driver does not know the attribute */
#endif
    return (void)number, -1;
}

/* What stands between these kernels and the ones that the GPU could run. */
static const char *build_flags_of(struct loaded_code code, const struct cudaDeviceProp *card) {
    enum { FIRST_WITH_BULK_COPIES = 90 };
    const char *const forced = getenv("CUDA_FORCE_PTX_JIT");
    const bool from_ptx = code.machine != code.target || (forced && same(forced, "1"));
    const bool bulk = code.target >= FIRST_WITH_BULK_COPIES;
    if (code.target != card->major * 10 + card->minor)
        notice("these kernels were built for sm_%d, and the GPU is sm_%d%d%s; for its own code "
               "run make ARCH=sm_%d%d with a toolkit that has it",
               code.target, card->major, card->minor,
               !bulk && card->major * 10 >= FIRST_WITH_BULK_COPIES
                   ? ", whose bulk copies they do not use"
                   : "",
               card->major, card->minor);
    if (from_ptx)
        return bulk ? BUILD_FROM_PTX : BUILD_FROM_PTX " " BUILD_NO_BULK_COPIES;
    return bulk ? "" : BUILD_NO_BULK_COPIES;
}

static struct row describe(int number, const struct cudaDeviceProp *card, struct loaded_code code) {
    int kilohertz = 0;
    require(cudaDeviceGetAttribute(&kilohertz, cudaDevAttrMemoryClockRate, number));
    const double peak = 2e3 * kilohertz * card->memoryBusWidth / 8 / 1e9;
    static struct phrase name, capability, driver, toolkit, target, identity;
    const unsigned char *const uuid = (const unsigned char *)card->uuid.bytes;
    identity = phrase("GPU-%02x%02x%02x%02x", uuid[0], uuid[1], uuid[2], uuid[3]);
    target = phrase("sm_%d", code.target);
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
    /* The clock of an integrated GPU's memory says little: it can be 5 times off, either way. */
    facts.peak_gb_per_s = peak > 0 && !card->integrated ? peak : NAN;
    facts.card = identity.text;
    facts.target = target.text;
    facts.build_flags = build_flags_of(code, card);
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
    struct loaded_code code = {0};
    const struct error error = try_a_launch(&code);
    if (error.message)
        unusable(error.message,
                 phrase("Build for this GPU with make ARCH=sm_%d%d, and with a toolkit no "
                        "newer than the driver",
                        card.major, card.minor)
                     .text);

    gpu.shares_host_memory = card.integrated;
    gpu.numa_node = numa_node_of(number);
    gpu.zero_bytes = 2 * (size_t)card.l2CacheSize;
    require(cudaEventCreate(&gpu.start));
    require(cudaEventCreate(&gpu.stop));
    require(cudaHostAlloc((void **)&gpu.gate, sizeof *gpu.gate, cudaHostAllocMapped));
    require(cudaMalloc(&gpu.zeros, gpu.zero_bytes));
    require(cudaMemset(gpu.zeros, 0, gpu.zero_bytes));
    return (struct device){.place = ON_GPU,
                           .facts = describe(number, &card, code),
                           .free_bytes = free_bytes,
                           .allocate = allocate_on_gpu,
                           .release = release,
                           .wait = wait_for_gpu,
                           .start_timer = start_timer,
                           .stop_timer = stop_timer,
                           .copy = copy,
                           .flush = flush,
                           .nothing = launch_nothing};
}
