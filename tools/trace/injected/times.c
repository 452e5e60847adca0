/* Injected to time a program and do nothing else to it. It adds up CUPTI's kernel records, which do
 * not slow the kernels. For coalesce-advise --try, it also keeps what the program copies back. */
#include <cupti.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "tools/trace/injected/results.h"
#include "tools/trace/injected/table.h"

enum {
    BUFFER_BYTES = 256 << 10,
    FLUSH_EVERY_US = 50000,
    FLUSHED_WAITS = 1000,
    LONGEST_FLUSH_SECONDS = 1
};

static pthread_mutex_t table_lock = PTHREAD_MUTEX_INITIALIZER;
/* It refuses a thread that holds it, as a flush may itself make a call that we follow. */
static pthread_mutex_t flush_lock = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
static bool has_ended;
static bool has_captured;
static atomic_size_t launched; /* These two count kernels outside graphs. */
static atomic_size_t recorded;

static void complain_of_sharing(void) {
    complain("the program uses CUPTI itself, which serves one client; run it without its profiler");
}

static void check(CUptiResult result) {
    const char *text = "an unknown error";
    if (result == CUPTI_SUCCESS)
        return;
    cuptiGetResultString(result, &text);
    complain("CUPTI gave %s", text);
}

static struct timing *timing_of(const CUpti_ActivityKernel9 *kernel) {
    const char *const symbol = kernel->name ? kernel->name : "?";
    const uint64_t hash = hash_of_symbol(symbol);
    const bool in_graphs = kernel->graphId != 0;
    for (struct kernel_times *at = table->kernels; at < table->kernels + table->kernel_count; at++)
        if (at->hash == hash && at->in_graphs == in_graphs)
            return &at->timing;
    struct kernel_times *const added = add_kernel(symbol, in_graphs);
    return added ? &added->timing : &table->unlisted;
}

static void add_record(const CUpti_ActivityKernel9 *kernel) {
    recorded += kernel->graphId == 0;
    if (kernel->end <= kernel->start) /* It never finished. */
        return;
    struct timing *const timing = timing_of(kernel);
    timing->turns++;
    add_time(timing, kernel->end - kernel->start, 1);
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
            add_record((const CUpti_ActivityKernel9 *)record);
    size_t dropped = 0;
    if (cuptiActivityGetNumDroppedRecords(context, stream, &dropped) == CUPTI_SUCCESS &&
        dropped > 0)
        complain("CUPTI dropped some kernels' records");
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
    if (!is_tables_owner() ||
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
    if (is_tables_owner() && !has_captured && recorded < launched)
        complain_of_sharing();
}

/* So that a crash loses no more than the last moments. */
static void *flush_regularly(void *unused) {
    for (;; flush(false))
        usleep(FLUSH_EVERY_US);
    return unused;
}

#define CALL(name) CUPTI_DRIVER_TRACE_CBID_##name
#define OR_PER_THREAD(name) CALL(name), CALL(name##_ptsz)

static const CUpti_CallbackId launches[] = {
    OR_PER_THREAD(cuLaunchKernel),
    OR_PER_THREAD(cuLaunchKernelEx),
    OR_PER_THREAD(cuLaunchCooperativeKernel),
};

static const CUpti_CallbackId captures[] = {
    OR_PER_THREAD(cuStreamBeginCapture_v2),
#if CUDA_VERSION >= 12030
    OR_PER_THREAD(cuStreamBeginCaptureToGraph),
#endif
};

static const CUpti_CallbackId waits[] = {
    CALL(cuCtxSynchronize),     OR_PER_THREAD(cuStreamSynchronize),
    CALL(cuEventSynchronize),   OR_PER_THREAD(cuStreamQuery),
    CALL(cuEventQuery),         CALL(cuMemcpyDtoH_v2),
    CALL(cuMemcpyDtoH_v2_ptds), CALL(cuMemFree_v2),
#if CUDA_VERSION >= 13000
    CALL(cuCtxSynchronize_v2),
#endif
};

#define FOR_CALLS(at, list)                                                                        \
    for (const CUpti_CallbackId *at = (list); at < (list) + COUNT_OF(list); at++)

/* That of cuLaunchKernelEx cannot be relied on. */
static const char *symbol_of(CUpti_CallbackId id, const CUpti_CallbackData *call) {
    const bool is_sound = id != CALL(cuLaunchKernelEx) && id != CALL(cuLaunchKernelEx_ptsz);
    return is_sound && call->symbolName ? call->symbolName : "";
}

/* A short program may be gone before the first regular flush, so its waits flush too. */
static void on_call(void *unused, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                    const void *data) {
    static atomic_uint flushed_waits;
    (void)unused;
    (void)domain;
    const CUpti_CallbackData *const call = data;
    if (call->callbackSite != CUPTI_API_EXIT)
        return;
    const CUresult result = *(const CUresult *)call->functionReturnValue;
    const char *symbol = NULL;
    FOR_CALLS (at, launches)
        symbol = id == *at ? symbol_of(id, call) : symbol;
    launched += symbol && result == CUDA_SUCCESS;
    note_result(result, symbol);
    if (result == CUDA_SUCCESS)
        keep_results(id, call, symbol);
    FOR_CALLS (at, captures)
        has_captured = has_captured || id == *at;
    FOR_CALLS (at, waits)
        if (id == *at && result != CUDA_ERROR_NOT_READY && flushed_waits < FLUSHED_WAITS) {
            flushed_waits++;
            flush(false);
        }
}

/* The driver calls this when the program starts to use CUDA. */
__attribute__((visibility("default"))) int InitializeInjection(void) {
    if (!open_table())
        return 1;
    CUpti_SubscriberHandle subscriber = NULL;
    /* An earlier client keeps what it has. */
    if (cuptiSubscribe(&subscriber, on_call, NULL) ==
        CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED) {
        complain_of_sharing();
        return 1;
    }
    FOR_CALLS (at, launches)
        check(cuptiEnableCallback(1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API, *at));
    FOR_CALLS (at, captures)
        check(cuptiEnableCallback(1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API, *at));
    FOR_CALLS (at, waits)
        check(cuptiEnableCallback(1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API, *at));
    check(follow_results(subscriber));
    check(cuptiActivityRegisterCallbacks(lend_buffer, take_buffer));
    check(cuptiActivityEnable(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL));
    if (atexit(flush_at_exit) != 0 || !start_thread(flush_regularly, NULL))
        complain("the last kernels' records may be missing");
    return 1;
}
