/* Injected into the first run. It adds up CUPTI's kernel records, which do not slow the kernels. */
#include <cupti.h>
#include <fcntl.h>
#include <link.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "lib/trace/files.h"
#include "tools/trace/injected/thread.h"

enum {
    BUFFER_BYTES = 256 << 10,
    FLUSH_EVERY_US = 50000,
    FLUSHED_WAITS = 1000,
    LONGEST_FLUSH_SECONDS = 1
};

static struct times_file *file;
static char failures_path[PATH_BYTES];
static pid_t owner; /* a forked child has no CUPTI of its own */
static pthread_mutex_t table_lock = PTHREAD_MUTEX_INITIALIZER;
/* It refuses a thread that holds it, as a flush may itself make a call that we follow. */
static pthread_mutex_t flush_lock = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
static bool has_ended, has_captured;
static atomic_size_t launched, recorded; /* outside graphs */

static const char shared_cupti[] =
    "the program uses CUPTI itself, which serves one client; run it without its profiler";

static void check(CUptiResult result) {
    const char *text = "an unknown error";
    if (result != CUPTI_SUCCESS && !*file->problem) {
        cuptiGetResultString(result, &text);
        snprintf(file->problem, sizeof file->problem, "CUPTI gave %s", text);
    }
}

static int add_object(struct dl_phdr_info *object, size_t size, void *used) {
    char own[PATH_BYTES] = "";
    size_t *const at = used;
    (void)size;
    if (*at == 0 && readlink("/proc/self/exe", own, sizeof own - 1) < 0)
        return 1;
    const char *const path = *at == 0 ? own : object->dlpi_name;
    const size_t bytes = strlen(path) + 1;
    if (bytes > 1 && *at + bytes < OBJECT_BYTES) {
        memcpy(file->objects + *at, path, bytes);
        file->objects[ *at += bytes] = '\0';
    }
    return 0;
}

static struct kernel_times *slot_for(const char *symbol, bool in_graphs) {
    const uint64_t hash = hash_of_symbol(symbol);
    const size_t bytes = strlen(symbol) + 1;
    for (size_t probe = 0; probe < MOST_KERNELS; probe++) {
        struct kernel_times *const slot = &file->kernels[(hash / 2 + probe) % MOST_KERNELS];
        if (slot->hash == hash && slot->in_graphs == in_graphs)
            return slot;
        if (slot->hash != 0)
            continue;
        if (file->symbol_bytes + bytes > SYMBOL_BYTES)
            return NULL;
        memcpy(file->symbols + file->symbol_bytes, symbol, bytes);
        *slot = (struct kernel_times){
            .hash = hash, .symbol_at = (uint32_t)file->symbol_bytes, .in_graphs = in_graphs};
        file->symbol_bytes += bytes;
        dl_iterate_phdr(add_object, &(size_t){0}); /* it may have come with a new one */
        return slot;
    }
    return NULL;
}

static void add_kernel(const CUpti_ActivityKernel9 *kernel) {
    recorded += kernel->graphId == 0;
    if (kernel->end <= kernel->start) /* it never finished */
        return;
    const uint64_t ns = kernel->end - kernel->start,
                   blocks =
                       (uint64_t)kernel->gridX * (uint64_t)kernel->gridY * (uint64_t)kernel->gridZ;
    file->devices[kernel->deviceId % MOST_DEVICES].total_ns += ns;
    struct kernel_times *const slot =
        slot_for(kernel->name ? kernel->name : "?", kernel->graphId != 0);
    if (!slot) {
        file->unlisted_ns += ns;
        return;
    }
    slot->grids_differ |= slot->launches > 0 && blocks != slot->longest_blocks;
    if (ns > slot->longest_ns || (slot->launches == 1 && blocks == slot->longest_blocks)) {
        slot->longest_blocks = blocks;
        slot->longest_ns = ns;
        slot->longest_launch = slot->launches;
    }
    slot->launches++;
    slot->total_ns += ns;
}

static void add_device(const CUpti_ActivityDevice4 *device) {
    struct device_times *const own = &file->devices[device->id % MOST_DEVICES];
    snprintf(own->name, sizeof own->name, "%s", device->name ? device->name : "");
    own->bytes_a_second = device->globalMemoryBandwidth * 1000;
    own->cache_bytes = device->l2CacheSize;
}

static void lend_buffer(uint8_t **buffer, size_t *size, size_t *most_records) {
    *buffer = malloc(BUFFER_BYTES);
    *size = *buffer ? BUFFER_BYTES : 0;
    *most_records = 0;
}

static void take_buffer(CUcontext context, uint32_t stream, uint8_t *buffer, size_t size,
                        size_t valid) {
    (void)size;
    pthread_mutex_lock(&table_lock);
    for (CUpti_Activity *record = NULL;
         cuptiActivityGetNextRecord(buffer, valid, &record) == CUPTI_SUCCESS;)
        if (record->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL)
            add_kernel((const CUpti_ActivityKernel9 *)record);
        else if (record->kind == CUPTI_ACTIVITY_KIND_DEVICE)
            add_device((const CUpti_ActivityDevice4 *)record);
    size_t dropped = 0;
    if (cuptiActivityGetNumDroppedRecords(context, stream, &dropped) == CUPTI_SUCCESS &&
        dropped > 0)
        snprintf(file->problem, sizeof file->problem, "CUPTI dropped some kernels' records");
    pthread_mutex_unlock(&table_lock);
    free(buffer);
}

/* A flush that is under way may have begun before the kernel ended, so it does not count for ours.
 * The wait is limited, in case that flush needs a lock of the driver's that our caller holds. */
static int await_turn_to_flush(void) {
    struct timespec limit;
    clock_gettime(CLOCK_REALTIME, &limit);
    limit.tv_sec += LONGEST_FLUSH_SECONDS;
    return pthread_mutex_timedlock(&flush_lock, &limit);
}

/* Never after the last one, when the driver may be going away. */
static void flush(bool is_last) {
    if (getpid() != owner ||
        (is_last ? pthread_mutex_lock(&flush_lock) : await_turn_to_flush()) != 0)
        return;
    if (!has_ended)
        cuptiActivityFlushAll(is_last ? CUPTI_ACTIVITY_FLAG_FLUSH_FORCED : 0);
    has_ended = has_ended || is_last;
    pthread_mutex_unlock(&flush_lock);
}

static void flush_at_exit(void) {
    flush(true);
    /* A later client takes the records for itself. */
    if (getpid() == owner && !has_captured && recorded < launched)
        snprintf(file->problem, sizeof file->problem, "%s", shared_cupti);
}

/* So that a crash loses no more than the last moments. */
static void *flush_regularly(void *unused) {
    for (;; flush(false))
        usleep(FLUSH_EVERY_US);
    return unused;
}

/* A program that checks no errors goes on without that kernel, and only seems faster. */
static void note_failure(CUresult result, const char *symbol) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static uint64_t noted[MOST_FAILURES];
    static size_t count;
    const uint64_t hash = hash_of_symbol(symbol) + result;
    pthread_mutex_lock(&lock);
    bool is_new = count < MOST_FAILURES;
    for (size_t i = 0; i < count; i++)
        is_new = is_new && noted[i] != hash;
    if (is_new) {
        noted[count++] = hash;
        FILE *const out = fopen(failures_path, "ae");
        if (!out || (fprintf(out, "%d %s\n", result, symbol) < 0) + (fclose(out) != 0) > 0)
            snprintf(file->problem, sizeof file->problem, "a kernel failed");
    }
    pthread_mutex_unlock(&lock);
}

/* The errors by which a kernel ends its context. */
static bool is_a_fault(CUresult result) {
    return result == CUDA_ERROR_ILLEGAL_ADDRESS || result == CUDA_ERROR_LAUNCH_TIMEOUT ||
           result == CUDA_ERROR_ASSERT ||
           (result >= CUDA_ERROR_HARDWARE_STACK_ERROR && result <= CUDA_ERROR_LAUNCH_FAILED);
}

#define CALL(name) CUPTI_DRIVER_TRACE_CBID_##name
#define OR_PER_THREAD(name) CALL(name), CALL(name##_ptsz)
static const CUpti_CallbackId launches[] = {OR_PER_THREAD(cuLaunchKernel),
                                            OR_PER_THREAD(cuLaunchKernelEx),
                                            OR_PER_THREAD(cuLaunchCooperativeKernel)},
                              captures[] =
                                  {
                                      OR_PER_THREAD(cuStreamBeginCapture_v2),
#if CUDA_VERSION >= 12030
                                      OR_PER_THREAD(cuStreamBeginCaptureToGraph),
#endif
},
                              waits[] = {
                                  CALL(cuCtxSynchronize),     OR_PER_THREAD(cuStreamSynchronize),
                                  CALL(cuEventSynchronize),   OR_PER_THREAD(cuStreamQuery),
                                  CALL(cuEventQuery),         CALL(cuMemcpyDtoH_v2),
                                  CALL(cuMemcpyDtoH_v2_ptds), CALL(cuMemFree_v2),
#if CUDA_VERSION >= 13000
                                  CALL(cuCtxSynchronize_v2),
#endif
};

#define FOR_CALLS(at, list)                                                                        \
    for (const CUpti_CallbackId *at = (list); at < (list) + sizeof(list) / sizeof *(list); at++)

/* That of cuLaunchKernelEx cannot be relied on. */
static const char *symbol_of(CUpti_CallbackId id, const CUpti_CallbackData *call) {
    return id == CALL(cuLaunchKernelEx) || id == CALL(cuLaunchKernelEx_ptsz) || !call->symbolName
               ? ""
               : call->symbolName;
}

/* A short program may be gone before the first regular flush, so its waits flush too. */
static void on_call(void *unused, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                    const void *data) {
    static atomic_uint flushed_waits;
    (void)unused, (void)domain;
    const CUpti_CallbackData *const call = data;
    if (call->callbackSite != CUPTI_API_EXIT)
        return;
    const CUresult result = *(const CUresult *)call->functionReturnValue;
    if (is_a_fault(result))
        note_failure(result, "");
    FOR_CALLS (at, launches)
        if (id == *at && result == CUDA_SUCCESS)
            launched++;
        else if (id == *at && !is_a_fault(result))
            note_failure(result, symbol_of(id, call));
    FOR_CALLS (at, captures)
        has_captured = has_captured || id == *at;
    FOR_CALLS (at, waits)
        if (id == *at && result != CUDA_ERROR_NOT_READY && flushed_waits < FLUSHED_WAITS) {
            flushed_waits++;
            flush(false);
        }
}

static bool map_file(const char *folder) {
    char path[PATH_BYTES];
    snprintf(path, sizeof path, "%s/times-XXXXXX", folder);
    snprintf(failures_path, sizeof failures_path, "%s/failures", folder);
    const int descriptor = mkostemp(path, O_CLOEXEC);
    if (descriptor < 0)
        return false;
    file = posix_fallocate(descriptor, 0, sizeof *file) == 0
               ? mmap(NULL, sizeof *file, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0)
               : MAP_FAILED;
    close(descriptor);
    return file != MAP_FAILED;
}

/* The driver calls this when the program starts to use CUDA. */
__attribute__((visibility("default"))) int InitializeInjection(void) {
    const char *const folder = getenv(FOLDER_VARIABLE);
    if (!folder || file || !map_file(folder))
        return 1;
    owner = getpid();
    CUpti_SubscriberHandle subscriber = NULL;
    /* An earlier client keeps what it has. */
    if (cuptiSubscribe(&subscriber, on_call, NULL) ==
        CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED) {
        snprintf(file->problem, sizeof file->problem, "%s", shared_cupti);
        return 1;
    }
    FOR_CALLS (at, launches)
        check(cuptiEnableCallback(1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API, *at));
    FOR_CALLS (at, captures)
        check(cuptiEnableCallback(1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API, *at));
    FOR_CALLS (at, waits)
        check(cuptiEnableCallback(1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API, *at));
    check(cuptiActivityRegisterCallbacks(lend_buffer, take_buffer));
    check(cuptiActivityEnable(CUPTI_ACTIVITY_KIND_DEVICE));
    check(cuptiActivityEnable(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL));
    if (atexit(flush_at_exit) != 0)
        snprintf(file->problem, sizeof file->problem, "the last kernels' records may be missing");
    start_thread(flush_regularly);
    return 1;
}
