/* Injected into the first run. It adds up CUPTI's kernel records, which do not slow the kernels. */
#include <cupti.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "tools/trace/injected/files.h"

enum { BUFFER_BYTES = 256 << 10, FLUSH_EVERY_US = 50000, FLUSHED_WAITS = 1000 };

static struct times_file *file;
static pid_t owner; /* a forked child has no CUPTI of its own */
static pthread_mutex_t table_lock = PTHREAD_MUTEX_INITIALIZER,
                       flush_lock = PTHREAD_MUTEX_INITIALIZER;
static bool has_ended;

static void check(CUptiResult result) {
    const char *text = "an unknown error";
    if (result != CUPTI_SUCCESS && !*file->problem) {
        cuptiGetResultString(result, &text);
        snprintf(file->problem, sizeof file->problem, "CUPTI gave %s", text);
    }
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
        return slot;
    }
    return NULL;
}

static void add_kernel(const CUpti_ActivityKernel9 *kernel) {
    if (kernel->end <= kernel->start) /* it never finished */
        return;
    const uint64_t ns = kernel->end - kernel->start;
    struct kernel_times *const slot =
        slot_for(kernel->name ? kernel->name : "?", kernel->graphId != 0);
    if (!slot) {
        file->unlisted_ns += ns;
        return;
    }
    if (slot->launches <= 1 || ns > slot->longest_ns) {
        slot->longest_ns = ns;
        slot->longest_launch = slot->launches;
    }
    slot->launches++;
    slot->total_ns += ns;
}

static void add_device(const CUpti_ActivityDevice4 *device) {
    if (*file->device || !device->name)
        return;
    snprintf(file->device, sizeof file->device, "%s", device->name);
    file->bytes_a_second = device->globalMemoryBandwidth * 1000;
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

/* Never after the last one, when the driver may be going away. */
static void flush(bool is_last) {
    if (getpid() != owner ||
        (is_last ? pthread_mutex_lock : pthread_mutex_trylock)(&flush_lock) != 0)
        return;
    if (!has_ended)
        cuptiActivityFlushAll(is_last ? CUPTI_ACTIVITY_FLAG_FLUSH_FORCED : 0);
    has_ended = has_ended || is_last;
    pthread_mutex_unlock(&flush_lock);
}

static void flush_at_exit(void) {
    flush(true);
}

/* So that a crash loses no more than the last moments. */
static void *flush_regularly(void *unused) {
    for (;; flush(false))
        usleep(FLUSH_EVERY_US);
    return unused;
}

/* A short program may be gone before the first of those. */
static void on_wait(void *unused, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                    const void *data) {
    static atomic_uint waits;
    (void)unused, (void)domain, (void)id;
    if (((const CUpti_CallbackData *)data)->callbackSite == CUPTI_API_EXIT &&
        waits < FLUSHED_WAITS) {
        waits++;
        flush(false);
    }
}

static bool map_file(const char *folder) {
    char path[PATH_BYTES];
    snprintf(path, sizeof path, "%s/times-XXXXXX", folder);
    const int descriptor = mkostemp(path, O_CLOEXEC);
    if (descriptor < 0)
        return false;
    file = posix_fallocate(descriptor, 0, sizeof *file) == 0
               ? mmap(NULL, sizeof *file, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0)
               : MAP_FAILED;
    close(descriptor);
    return file != MAP_FAILED;
}

/* Its signals are the program's business. */
static void start_flushing(void) {
    sigset_t all, before;
    pthread_t thread;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    if (pthread_create(&thread, NULL, flush_regularly, NULL) == 0)
        pthread_detach(thread);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

/* The driver calls this when the program starts to use CUDA. */
int InitializeInjection(void) {
    const char *const folder = getenv(FOLDER_VARIABLE);
    if (!folder || file || !map_file(folder))
        return 1;
    owner = getpid();
    if (readlink("/proc/self/exe", file->program, sizeof file->program - 1) < 0)
        *file->program = '\0';
    CUpti_SubscriberHandle subscriber = NULL;
    check(cuptiSubscribe(&subscriber, on_wait, NULL));
    const CUpti_CallbackId waits[] = {
        CUPTI_DRIVER_TRACE_CBID_cuCtxSynchronize,
        CUPTI_DRIVER_TRACE_CBID_cuStreamSynchronize,
#if CUDA_VERSION >= 13000
        CUPTI_DRIVER_TRACE_CBID_cuCtxSynchronize_v2,
#endif
        CUPTI_DRIVER_TRACE_CBID_cuMemcpyDtoH_v2
    };
    for (size_t i = 0; i < sizeof waits / sizeof *waits; i++)
        check(cuptiEnableCallback(1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API, waits[i]));
    check(cuptiActivityRegisterCallbacks(lend_buffer, take_buffer));
    check(cuptiActivityEnable(CUPTI_ACTIVITY_KIND_DEVICE));
    check(cuptiActivityEnable(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL));
    if (atexit(flush_at_exit) != 0)
        snprintf(file->problem, sizeof file->problem, "the last kernels' records may be missing");
    start_flushing();
    return 1;
}
