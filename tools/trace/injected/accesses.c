/* Injected into the second run. It patches a module only for the launches that the plan names, so
 * that the others run at full speed. That is done around the driver's launch call: within it, the
 * driver holds the stream's lock, and patching would wait for that lock for ever. A graph has its
 * code from when it is made, so a module with a kernel of one stays patched. */
#include <pthread.h>
#include <string.h>

#include "lib/base/embed.h"
#include "tools/trace/injected/calls.h"

EMBED(patch_image, PATCH_PATH);

enum { MOST_CONTEXTS = 64, MOST_PATCHED = 256, PATCHING_MS = 30000 };
enum { IS_AS_LATE = 1, HAS_ITS_GRID = 2, IS_THE_ONE = 3 }; /* a launch's likeness */

static struct kernel {
    struct wanted_launch wanted;
    uint64_t launches, least_likeness; /* that is still worth tracing */
    struct launch_header header;       /* of no blocks unless a launch has begun */
    struct access_log *log;            /* a kernel of a graph has its own */
    CUcontext context;
} kernels[MOST_WANTED];
static size_t kernel_count;

static struct context {
    CUcontext handle;
    struct access_log *log; /* for all other kernels */
} contexts[MOST_CONTEXTS];

static CUmodule patched[MOST_PATCHED]; /* for good */

/* Held from the start of a launch to its end, so that no other thread's finds its module patched.
 */
static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static struct {
    struct launch_call call;
    struct kernel *kernel; /* NULL unless it is traced */
    bool traces_a_graph;
    CUmodule module; /* that is patched for it alone */
    Sanitizer_StreamHandle stream;
} in_hand;

static struct kernel *find_kernel(uint64_t hash, bool in_graphs) {
    for (struct kernel *at = kernels; at < kernels + kernel_count; at++)
        if (at->wanted.hash == hash && at->wanted.in_graphs == in_graphs &&
            at->least_likeness <= IS_THE_ONE)
            return at;
    return NULL;
}

static bool give_up(struct kernel *kernel, const char *why) {
    kernel->least_likeness = IS_THE_ONE + 1;
    return complain(kernel->wanted.hash, why, NULL);
}

static struct context *find_context(CUcontext handle) {
    for (struct context *at = contexts; at < contexts + MOST_CONTEXTS; at++)
        if (at->handle == handle)
            return at;
    return NULL;
}

static CUmodule *find_patched(CUmodule module) {
    for (CUmodule *at = patched; at < patched + MOST_PATCHED; at++)
        if (*at == module)
            return at;
    return NULL;
}

static bool patch(CUcontext context, CUmodule module) {
    struct context *const fresh = find_context(context) ? NULL : find_context(NULL);
    if (fresh) {
        *fresh = (struct context){context, NULL};
        SUCCEEDS(sanitizerAddPatches(patch_image, context));
    }
    return find_context(context) &&
           SUCCEEDS(sanitizerPatchInstructions(SANITIZER_INSTRUCTION_GLOBAL_MEMORY_ACCESS, module,
                                               "on_access")) &&
           SUCCEEDS(sanitizerPatchInstructions(SANITIZER_INSTRUCTION_MEMCPY_ASYNC, module,
                                               "on_async_copy")) &&
           SUCCEEDS(sanitizerPatchModule(module));
}

static void patch_for_good(CUcontext context, CUmodule module) {
    CUmodule *const free_place = find_patched(NULL);
    if (module && !find_patched(module) && free_place && patch(context, module))
        *free_place = module;
}

/* Its symbols are among the strings of its code. */
static void on_load(const Sanitizer_ResourceModuleData *loaded) {
    const char *const end = loaded->pCubin + loaded->cubinSize;
    for (const char *text = loaded->pCubin, *zero;
         text && text < end && (zero = memchr(text, 0, (size_t)(end - text))); text = zero + 1)
        if (*text && find_kernel(hash_of_symbol(text), true)) {
            patch_for_good(loaded->context, loaded->module);
            return;
        }
}

static bool has_its_turn(struct kernel *kernel) {
    CUstream stream = in_hand.call.stream;
    limit_waiting(kernel->wanted.queue_ms + kernel->wanted.run_ms + PATCHING_MS);
    return (drains(stream, kernel->wanted.queue_ms) ||
            give_up(kernel, "the work before it on its stream waits for the host")) &&
           SUCCEEDS(sanitizerGetStreamHandle(in_hand.call.context, stream, &in_hand.stream));
}

static void before_kernel(const struct launch_call *call) {
    struct kernel *const kernel = find_kernel(call->hash, false), *const of_graphs =
                                                                      find_kernel(call->hash, true);
    if ((!kernel && !of_graphs) || is_captured(call)) {
        if (of_graphs) {
            patch_for_good(call->context, module_of(call));
            note_arguments(&of_graphs->header, call);
        }
        return;
    }
    if (!kernel)
        return;
    const uint64_t likeness = (kernel->launches++ >= kernel->wanted.launch ? IS_AS_LATE : 0) +
                              (call->blocks == kernel->wanted.blocks ? HAS_ITS_GRID : 0);
    if (likeness < kernel->least_likeness ||
        !(likeness & IS_AS_LATE || kernel->wanted.earlier_too) || !has_its_turn(kernel))
        return;
    kernel->least_likeness = likeness + 1;
    CUmodule module = module_of(call);
    if (!module || (!find_patched(module) && !patch(call->context, module)))
        return;
    in_hand.module = find_patched(module) ? NULL : module;
    struct context *const context = find_context(call->context);
    kernel->log = context->log =
        context->log ? context->log : new_log(call->context, 0, in_hand.stream);
    kernel->header = (struct launch_header){.likeness = likeness};
    note_arguments(&kernel->header, call);
    in_hand.kernel = kernel->log ? kernel : NULL;
}

static bool is_awaited_in_graphs(const struct kernel *kernel) {
    return kernel->wanted.in_graphs && kernel->least_likeness <= IS_THE_ONE;
}

static void before_graph(const struct launch_call *call) {
    for (struct kernel *at = kernels; at < kernels + kernel_count; at++) {
        if (!is_awaited_in_graphs(at) || is_captured(call))
            continue;
        if (!in_hand.traces_a_graph && !has_its_turn(at))
            continue;
        in_hand.traces_a_graph = true;
        if (at->context != call->context)
            at->log = new_log(at->context = call->context, at->wanted.blocks, in_hand.stream);
    }
}

static void begin(struct kernel *kernel, const Sanitizer_LaunchData *launch) {
    struct launch_header *const header = &kernel->header;
    header->hash = kernel->wanted.hash;
    header->in_graphs = kernel->wanted.in_graphs;
    header->blocks = (uint64_t)launch->gridDim_x * launch->gridDim_y * launch->gridDim_z;
    header->threads = (uint64_t)launch->blockDim_x * launch->blockDim_y * launch->blockDim_z;
    header->is_flat = header->blocks == launch->gridDim_x && header->threads == launch->blockDim_x;
}

static void on_launch(const Sanitizer_LaunchData *launch) {
    if (in_hand.kernel &&
        SUCCEEDS(sanitizerSetLaunchCallbackData(launch->hLaunch, launch->function, launch->hStream,
                                                in_hand.kernel->log)))
        begin(in_hand.kernel, launch);
}

/* Data that is set for a launch would reach every node of the graph, so it is set for the kernel.
 */
static void on_node(const Sanitizer_GraphNodeLaunchData *node) {
    const Sanitizer_LaunchData *const launch = &node->launchData;
    struct kernel *const kernel = in_hand.traces_a_graph &&
                                          node->nodeType == CU_GRAPH_NODE_TYPE_KERNEL &&
                                          launch->functionName
                                      ? find_kernel(hash_of_symbol(launch->functionName), true)
                                      : NULL;
    if (!kernel || !kernel->log || kernel->header.blocks ||
        (uint64_t)launch->gridDim_x * launch->gridDim_y * launch->gridDim_z !=
            kernel->wanted.blocks)
        return;
    if ((find_patched(launch->module) || give_up(kernel, "its module could not be patched")) &&
        SUCCEEDS(sanitizerSetCallbackData(launch->function, kernel->log)))
        begin(kernel, launch);
}

/* Returns whether it has ended. Otherwise its log is still in use. */
static bool collect(struct kernel *kernel, uint64_t within_ms, uint64_t next_blocks) {
    const bool has_ended =
        drains(in_hand.call.stream, within_ms) ||
        give_up(kernel, "it failed, waits for the host, or is too slow when traced");
    if (has_ended)
        save_log(kernel->header, kernel->log, next_blocks, in_hand.stream);
    kernel->header.blocks = 0;
    return has_ended;
}

static void after_call(void) {
    struct kernel *const kernel = in_hand.kernel;
    if (kernel && kernel->header.blocks && !collect(kernel, kernel->wanted.run_ms, 0)) {
        find_context(in_hand.call.context)->log = NULL;
        if (in_hand.module && find_patched(NULL))
            *find_patched(NULL) = in_hand.module;
    } else if (in_hand.module) {
        SUCCEEDS(sanitizerUnpatchModule(in_hand.module));
    }
    bool has_time = true;
    for (struct kernel *at = kernels; in_hand.traces_a_graph && at < kernels + kernel_count; at++)
        if (is_awaited_in_graphs(at) && at->header.blocks) {
            has_time = collect(at, has_time ? at->wanted.queue_ms : 0, UINT64_MAX);
            at->least_likeness = IS_THE_ONE + 1;
        }
    memset(&in_hand, 0, sizeof in_hand);
}

static void forget_context(CUcontext handle) {
    if (find_context(handle))
        find_context(handle)->handle = NULL;
    for (struct kernel *at = kernels; at < kernels + kernel_count; at++)
        at->context = at->context == handle ? NULL : at->context;
}

static void on_resource(Sanitizer_CallbackId id, const void *data) {
    switch (id) {
    case SANITIZER_CBID_RESOURCE_DEVICE_MEMORY_ALLOC:
    case SANITIZER_CBID_RESOURCE_MEMORY_ALLOC_ASYNC:
    case SANITIZER_CBID_RESOURCE_HOST_MEMORY_ALLOC: note_memory(data, true); return;
    case SANITIZER_CBID_RESOURCE_DEVICE_MEMORY_FREE:
    case SANITIZER_CBID_RESOURCE_MEMORY_FREE_ASYNC:
    case SANITIZER_CBID_RESOURCE_HOST_MEMORY_FREE: note_memory(data, false); return;
    case SANITIZER_CBID_RESOURCE_MODULE_LOADED:
    case SANITIZER_CBID_RESOURCE_MODULE_UNLOAD_STARTING:
    case SANITIZER_CBID_RESOURCE_CONTEXT_DESTROY_STARTING: break;
    default: return;
    }
    pthread_mutex_lock(&lock);
    const Sanitizer_ResourceModuleData *const of_module = data;
    if (id == SANITIZER_CBID_RESOURCE_MODULE_LOADED)
        on_load(of_module);
    else if (id == SANITIZER_CBID_RESOURCE_CONTEXT_DESTROY_STARTING)
        forget_context(((const Sanitizer_ResourceContextData *)data)->context);
    else if (find_patched(of_module->module))
        *find_patched(of_module->module) = NULL;
    pthread_mutex_unlock(&lock);
}

static void on_event(void *unused, Sanitizer_CallbackDomain domain, Sanitizer_CallbackId id,
                     const void *data) {
    (void)unused;
    const Sanitizer_CallbackData *const call = data;
    if (domain == SANITIZER_CB_DOMAIN_RESOURCE) {
        on_resource(id, data);
    } else if (domain != SANITIZER_CB_DOMAIN_DRIVER_API) {
        pthread_mutex_lock(&lock);
        if (domain == SANITIZER_CB_DOMAIN_LAUNCH)
            on_launch(data);
        else
            on_node(data);
        pthread_mutex_unlock(&lock);
    } else if (call->callbackSite == SANITIZER_API_ENTER) {
        pthread_mutex_lock(&lock);
        limit_waiting(kernels->wanted.queue_ms + PATCHING_MS);
        in_hand.call = call_of(id, call);
        (in_hand.call.function ? before_kernel : before_graph)(&in_hand.call);
    } else {
        after_call();
        limit_waiting(0);
        pthread_mutex_unlock(&lock);
    }
}

/* The driver calls this when the program starts to use CUDA. */
__attribute__((visibility("default"))) int InitializeInjection(void) {
    FILE *const in = kernel_count == 0 ? open_in_folder("plan", "re") : NULL;
    if (!in)
        return 1;
    while (kernel_count < MOST_WANTED &&
           fread(&kernels[kernel_count].wanted, sizeof kernels->wanted, 1, in) == 1)
        kernel_count++;
    fclose(in);
    Sanitizer_SubscriberHandle subscriber = NULL;
    if (!find_driver() || !SUCCEEDS(sanitizerSubscribe(&subscriber, on_event, NULL)))
        return 1;
    SUCCEEDS(sanitizerEnableDomain(1, subscriber, SANITIZER_CB_DOMAIN_RESOURCE));
    SUCCEEDS(sanitizerEnableCallback(1, subscriber, SANITIZER_CB_DOMAIN_LAUNCH,
                                     SANITIZER_CBID_LAUNCH_BEGIN));
    SUCCEEDS(sanitizerEnableCallback(1, subscriber, SANITIZER_CB_DOMAIN_GRAPHS,
                                     SANITIZER_CBID_GRAPHS_NODE_LAUNCH_BEGIN));
    const Sanitizer_CallbackId calls[] = {CALL(cuLaunchKernel),
                                          CALL(cuLaunchKernel_ptsz),
                                          CALL(cuLaunchKernelEx),
                                          CALL(cuLaunchKernelEx_ptsz),
                                          CALL(cuLaunchCooperativeKernel),
                                          CALL(cuLaunchCooperativeKernel_ptsz),
                                          CALL(cuGraphLaunch),
                                          CALL(cuGraphLaunch_ptsz)};
    for (size_t i = 0; i < sizeof calls / sizeof *calls; i++)
        SUCCEEDS(sanitizerEnableCallback(1, subscriber, SANITIZER_CB_DOMAIN_DRIVER_API, calls[i]));
    return 1;
}
