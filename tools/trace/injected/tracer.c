/* Injected into the program that coalesce-trace runs. It traces a launch or a few of each kernel,
 * and times the others. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

#include "tools/trace/injected/code.h"
#include "tools/trace/injected/graphs.h"
#include "tools/trace/injected/log.h"
#include "tools/trace/injected/stopwatch.h"

/* This guards the kernels and the graphs. */
static pthread_mutex_t books = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
/* Each launch shares this from its start to its end. A traced one has it alone, so that no other
 * finds its module patched. */
static pthread_rwlock_t launching = PTHREAD_RWLOCK_INITIALIZER;
/* Waiting for the device would end a capture, so nothing is traced during one. */
static atomic_int captures;

static _Thread_local struct {
    bool is_in_callback; /* The tracer's own calls are not followed. */
    bool is_traced;
    bool holds_launching;
    const char *symbol;
    struct timing *counted;
    struct stopwatch stopwatch;
} in_hand;

static void describe_device(void) {
    struct device_facts *const facts = &table->device;
    CUdevice device = 0;
    if (*facts->name || driver.cuCtxGetDevice(&device) != CUDA_SUCCESS)
        return;
    driver.cuDeviceGetName(facts->name, sizeof facts->name - 1, device);
    facts->cache_bytes = device_attribute(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE);
    facts->sms = device_attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
    facts->threads_per_sm = device_attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR);
    facts->hertz = 1000 * device_attribute(CU_DEVICE_ATTRIBUTE_CLOCK_RATE);
    /* The clock of an integrated GPU's memory can be 5 times off. */
    if (!device_attribute(CU_DEVICE_ATTRIBUTE_INTEGRATED))
        facts->dram_bytes_a_second =
            2000 * device_attribute(CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE) *
            device_attribute(CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH) / 8;
}

static bool has_watchdog(void) {
    return device_attribute(CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT) != 0;
}

/* Another thread's launch may be waiting for this one, so the wait is limited. */
static bool launch_alone(void) {
    struct timespec limit;
    clock_gettime(CLOCK_REALTIME, &limit);
    limit.tv_sec++;
    if (captures > 0 || pthread_rwlock_timedwrlock(&launching, &limit) != 0)
        return false;
    pthread_mutex_lock(&books);
    try_to_finish_tracing();
    if (!is_still_tracing())
        return true;
    pthread_mutex_unlock(&books);
    pthread_rwlock_unlock(&launching);
    return false;
}

static void stop_launching_alone(void) {
    pthread_mutex_unlock(&books);
    pthread_rwlock_unlock(&launching);
}

static void trace_or_leave(struct tracing tracing, CUcontext context, CUstream stream) {
    tracing.context = context;
    tracing.stream = stream;
    in_hand.is_traced = tracing.count > 0 && begin_tracing(tracing);
    if (!in_hand.is_traced)
        stop_launching_alone();
}

/* A launch from a module that is still patched is slow, so it is only counted. */
static void time_launch(struct timing *timing, CUcontext context, CUstream stream) {
    in_hand.counted = timing;
    if (in_hand.is_traced)
        return;
    pthread_rwlock_rdlock(&launching);
    in_hand.holds_launching = true;
    if (!is_still_tracing())
        in_hand.stopwatch = start_stopwatch(timing, context, stream, false);
}

static void before_kernel(const struct kernel_call *call, CUcontext context, CUstream stream) {
    in_hand.symbol = call->symbol ? call->symbol : "";
    pthread_mutex_lock(&books);
    struct kind *const kind = kind_of_launch(call, false);
    bool is_wanted = kind && should_trace(kind, false);
    if (is_wanted && has_watchdog()) {
        read_stopwatches();
        is_wanted = should_trace(kind, true);
        table->device.has_watchdog = true;
    }
    pthread_mutex_unlock(&books);
    if ((is_wanted || is_still_tracing()) && launch_alone()) {
        struct tracing tracing = {0};
        if (is_wanted &&
            should_trace(kind, false)) { /* Another thread may have done so meanwhile. */
            const struct traced_kernel kernel = {kind, header_of(kind, call), module_of(call), NULL,
                                                 NULL};
            APPEND(tracing.kernels, tracing.count, kernel);
        }
        trace_or_leave(tracing, context, stream);
    }
    time_launch(kind ? &kind->times->timing : &table->unlisted, context, stream);
}

static void before_graph(CUgraphExec graph, CUcontext context, CUstream stream) {
    pthread_mutex_lock(&books);
    count_graph_launch(graph);
    const bool is_wanted = is_graph_wanted(graph);
    pthread_mutex_unlock(&books);
    if ((is_wanted || is_still_tracing()) && launch_alone())
        trace_or_leave(tracing_of_graph(graph, has_watchdog()), context, stream);
    time_launch(&table->graphs, context, stream);
}

static void before_work(Sanitizer_CallbackId id, const Sanitizer_CallbackData *call) {
    CUstream stream = stream_of(id, call);
    if (captures > 0 && is_captured(stream))
        return;
    describe_device();
    table->first_ns = table->first_ns ? table->first_ns : now_ns();
    if (kind_of(id) == LAUNCHES_KERNEL) {
        const struct kernel_call kernel = kernel_call_of(id, call);
        before_kernel(&kernel, call->context, stream);
    } else if (kind_of(id) == LAUNCHES_GRAPH) {
        before_graph(*(const CUgraphExec *)call->functionParams, call->context, stream);
    } else {
        in_hand.counted = &table->copies;
        in_hand.stopwatch = start_stopwatch(&table->copies, call->context, stream, true);
    }
}

static void after_work(CUresult result) {
    stop_stopwatch(in_hand.stopwatch, result == CUDA_SUCCESS);
    if (in_hand.counted && result == CUDA_SUCCESS)
        __atomic_fetch_add(&in_hand.counted->turns, 1, __ATOMIC_RELAXED);
    if (in_hand.is_traced) {
        end_tracing(result == CUDA_SUCCESS);
        stop_launching_alone();
    }
    if (in_hand.holds_launching)
        pthread_rwlock_unlock(&launching);
    table->last_ns = now_ns();
}

static void after_waiting(void) {
    if (read_stopwatches() > 0)
        table->last_ns = now_ns();
    if (is_still_tracing() && launch_alone())
        stop_launching_alone();
}

/* A graph that is still traced has to be left as it was before the program changes it. */
static void before_graph_call(enum call_kind kind, CUgraphExec graph) {
    after_waiting();
    pthread_mutex_lock(&books);
    if (kind == CHANGES_GRAPH)
        note_changed_graph(graph);
    else
        remove_graph(graph);
    pthread_mutex_unlock(&books);
}

static void before_call(Sanitizer_CallbackId id, const Sanitizer_CallbackData *call) {
    const enum call_kind kind = kind_of(id);
    if (kind == LAUNCHES_KERNEL || kind == LAUNCHES_GRAPH || kind == COPIES) {
        before_work(id, call);
    } else if (kind == BEGINS_CAPTURE) {
        pthread_rwlock_rdlock(&launching);
        captures++;
        pthread_rwlock_unlock(&launching);
    } else if (kind == CHANGES_GRAPH || kind == DESTROYS_GRAPH) {
        before_graph_call(kind, *(const CUgraphExec *)call->functionParams);
    } else if (kind == DESTROYS_CONTEXT) {
        after_waiting();
    }
}

static void after_call(Sanitizer_CallbackId id, const Sanitizer_CallbackData *call) {
    const enum call_kind kind = kind_of(id);
    const CUresult result = *(const CUresult *)call->functionReturnValue;
    note_result(result, in_hand.symbol);
    if (kind == LAUNCHES_KERNEL || kind == LAUNCHES_GRAPH || kind == COPIES)
        after_work(result);
    if (kind == WAITS || kind == COPIES)
        after_waiting();
    if ((kind == ENDS_CAPTURE && captures > 0) ||
        (kind == BEGINS_CAPTURE && result != CUDA_SUCCESS))
        captures--;
    if (kind == MAKES_GRAPH && result == CUDA_SUCCESS) {
        const struct {
            CUgraphExec *executable;
            CUgraph graph;
        } *const given = call->functionParams;
        pthread_mutex_lock(&books);
        add_graph(*given->executable, given->graph);
        pthread_mutex_unlock(&books);
    }
    memset(&in_hand, 0, sizeof in_hand);
}

static void on_resource(Sanitizer_CallbackId id, const void *data) {
    switch (id) {
    case SANITIZER_CBID_RESOURCE_DEVICE_MEMORY_ALLOC:
    case SANITIZER_CBID_RESOURCE_MEMORY_ALLOC_ASYNC:
    case SANITIZER_CBID_RESOURCE_HOST_MEMORY_ALLOC: note_memory(data, true); break;
    case SANITIZER_CBID_RESOURCE_DEVICE_MEMORY_FREE:
    case SANITIZER_CBID_RESOURCE_MEMORY_FREE_ASYNC:
    case SANITIZER_CBID_RESOURCE_HOST_MEMORY_FREE: note_memory(data, false); break;
    case SANITIZER_CBID_RESOURCE_MODULE_LOADED: keep_code(data); break;
    case SANITIZER_CBID_RESOURCE_MODULE_UNLOAD_STARTING:
        forget_code(((const Sanitizer_ResourceModuleData *)data)->module);
        forget_handles();
        break;
    case SANITIZER_CBID_RESOURCE_CONTEXT_DESTROY_STARTING:
        forget_context(((const Sanitizer_ResourceContextData *)data)->context);
        forget_stopwatches(((const Sanitizer_ResourceContextData *)data)->context);
        break;
    default: break;
    }
}

static void on_event(void *unused, Sanitizer_CallbackDomain domain, Sanitizer_CallbackId id,
                     const void *data) {
    (void)unused;
    const Sanitizer_CallbackData *const call = data;
    const Sanitizer_GraphNodeLaunchData *const node = data;
    if (domain == SANITIZER_CB_DOMAIN_RESOURCE) {
        on_resource(id, data);
    } else if (in_hand.is_in_callback || is_tracers_thread()) {
        return;
    } else if (domain == SANITIZER_CB_DOMAIN_DRIVER_API) {
        in_hand.is_in_callback = true;
        (call->callbackSite == SANITIZER_API_ENTER ? before_call : after_call)(id, call);
        in_hand.is_in_callback = false;
    } else if (in_hand.is_traced && domain == SANITIZER_CB_DOMAIN_LAUNCH && in_hand.symbol) {
        attach_log(data);
    } else if (in_hand.is_traced && domain == SANITIZER_CB_DOMAIN_GRAPHS &&
               node->nodeType == CU_GRAPH_NODE_TYPE_KERNEL) {
        attach_log_to_node(&node->launchData);
    }
}

static void at_exit(void) {
    in_hand.is_in_callback = true;
    if (is_tables_owner())
        after_waiting();
}

/* The driver calls this when the program starts to use CUDA. */
__attribute__((visibility("default"))) int InitializeInjection(void) {
    Sanitizer_SubscriberHandle subscriber = NULL;
    if (!open_table() || !find_driver() ||
        !SUCCEEDS(sanitizerSubscribe(&subscriber, on_event, NULL)))
        return 1;
    SUCCEEDS(sanitizerEnableDomain(1, subscriber, SANITIZER_CB_DOMAIN_RESOURCE));
    SUCCEEDS(sanitizerEnableCallback(1, subscriber, SANITIZER_CB_DOMAIN_LAUNCH,
                                     SANITIZER_CBID_LAUNCH_BEGIN));
    SUCCEEDS(sanitizerEnableCallback(1, subscriber, SANITIZER_CB_DOMAIN_GRAPHS,
                                     SANITIZER_CBID_GRAPHS_NODE_LAUNCH_BEGIN));
    follow_calls(subscriber);
    if (atexit(at_exit) != 0)
        complain("the last kernels' times may be missing");
    return 1;
}
