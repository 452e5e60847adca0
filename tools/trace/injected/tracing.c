#include "tools/trace/injected/tracing.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/base/embed.h"
#include "tools/trace/injected/log.h"
#include "tools/trace/injected/refresh.h"
#include "tools/trace/injected/stopwatch.h"

EMBED(patch_image, PATCH_PATH);

enum { MOST_CONTEXTS = 64, POLL_US = 50 };
static const uint64_t queue_patience_ns = 5000000000;
static const uint64_t launch_patience_ns = 20000000000;

static CUcontext with_patches[MOST_CONTEXTS];
static struct tracing current; /* It has no kernels between launches. */
static Sanitizer_StreamHandle current_stream;
static uint64_t started_ns;
static atomic_bool is_synchronising;

static _Thread_local bool is_waiting_thread;

bool is_tracers_thread(void) {
    return is_waiting_thread;
}

static void *synchronise(void *context) {
    is_waiting_thread = true;
    if (driver.cuCtxSetCurrent(context) == CUDA_SUCCESS)
        driver.synchronize();
    is_synchronising = false;
    return NULL;
}

/* Patching waits for the whole device, whose work may be waiting for this very call to return. So
 * another thread waits first, and is left to it if no work ends for a while. */
static bool becomes_idle(CUcontext context, uint64_t patience_ns) {
    if (is_synchronising)
        return false;
    is_synchronising = true;
    if (!start_thread(synchronise, context)) {
        is_synchronising = false;
        return false;
    }
    for (uint64_t limit = now_ns() + patience_ns; is_synchronising && now_ns() < limit;
         usleep(POLL_US))
        if (read_stopwatches() > 0)
            limit = now_ns() + patience_ns;
    return !is_synchronising;
}

static bool has_patches(CUcontext context) {
    CUcontext *room = NULL;
    for (CUcontext *at = with_patches; at < with_patches + MOST_CONTEXTS; at++) {
        if (*at == context)
            return true;
        room = *at ? room : at;
    }
    if (!room || !SUCCEEDS(sanitizerAddPatches(patch_image, context)))
        return false;
    *room = context;
    return true;
}

static bool patch(CUmodule module) {
    static const struct {
        Sanitizer_InstructionId instructions;
        const char *callback;
    } patches[] = {{SANITIZER_INSTRUCTION_GLOBAL_MEMORY_ACCESS, "on_global_access"},
                   {SANITIZER_INSTRUCTION_SHARED_MEMORY_ACCESS, "on_shared_access"},
                   {SANITIZER_INSTRUCTION_LOCAL_MEMORY_ACCESS, "on_local_access"},
                   {SANITIZER_INSTRUCTION_MEMCPY_ASYNC, "on_async_copy"}};
    for (size_t p = 0; p < COUNT_OF(patches); p++)
        if (!SUCCEEDS(
                sanitizerPatchInstructions(patches[p].instructions, module, patches[p].callback)))
            return false;
    return SUCCEEDS(sanitizerPatchModule(module));
}

static bool is_first_of_its_module(size_t k) {
    for (size_t earlier = 0; earlier < k; earlier++)
        if (current.kernels[earlier].module == current.kernels[k].module)
            return false;
    return current.kernels[k].module != NULL;
}

static bool refresh(void) {
    return !current.graph || refresh_graph(current.graph, current.blueprint);
}

static void conclude(enum untraced_reason outcome) {
    const uint64_t ns = now_ns() - started_ns;
    table->tracing_ns += ns;
    for (struct traced_kernel *at = current.kernels; at < current.kernels + current.count; at++) {
        note_tracing(at->kind, outcome == WAS_TRACED && !at->log ? COULD_NOT_PATCH : outcome, ns);
        if (at->function)
            sanitizerSetCallbackData(at->function, NULL);
        if (at->log)
            sanitizerFree(current.context, at->log);
    }
    if (current.blueprint)
        driver.cuGraphDestroy(current.blueprint);
    free(current.kernels);
    current = (struct tracing){0};
}

static void unpatch(size_t count) {
    for (size_t k = 0; k < count; k++)
        if (is_first_of_its_module(k))
            SUCCEEDS(sanitizerUnpatchModule(current.kernels[k].module));
    refresh();
}

static enum untraced_reason prepare(void) {
    if (!refresh())
        return GRAPH_IS_UNTRACEABLE;
    if (!has_patches(current.context) ||
        !SUCCEEDS(sanitizerGetStreamHandle(current.context, current.stream, &current_stream)))
        return COULD_NOT_PATCH;
    for (size_t k = 0; k < current.count; k++) {
        struct traced_kernel *const kernel = &current.kernels[k];
        kernel->log =
            new_log(current.context, current.graph ? kernel->header.blocks : 0, current_stream);
        if (!kernel->module || !kernel->log ||
            (is_first_of_its_module(k) && !patch(kernel->module))) {
            unpatch(k);
            return COULD_NOT_PATCH;
        }
    }
    if (refresh())
        return WAS_TRACED;
    unpatch(current.count);
    return GRAPH_IS_UNTRACEABLE;
}

bool begin_tracing(struct tracing tracing) {
    current = tracing;
    const bool is_idle = becomes_idle(current.context, queue_patience_ns);
    started_ns = now_ns();
    const enum untraced_reason outcome = is_idle ? prepare() : DEVICE_STAYED_BUSY;
    if (outcome != WAS_TRACED)
        conclude(outcome);
    return outcome == WAS_TRACED;
}

void attach_log(const Sanitizer_LaunchData *launch) {
    SUCCEEDS(sanitizerSetLaunchCallbackData(launch->hLaunch, launch->function, launch->hStream,
                                            current.kernels->log));
}

/* Data that is set for a launch would reach every node of the graph, so it is set for the kernel.
 */
void attach_log_to_node(const Sanitizer_LaunchData *launch) {
    const uint64_t hash = launch->functionName ? hash_of_symbol(launch->functionName) : 0;
    for (struct traced_kernel *at = current.kernels; at < current.kernels + current.count; at++)
        if (at->header.hash == hash && !at->function &&
            SUCCEEDS(sanitizerSetCallbackData(launch->function, at->log)))
            at->function = launch->function;
}

static void finish(bool has_run) {
    bool is_saved = has_run;
    for (struct traced_kernel *at = current.kernels; at < current.kernels + current.count; at++)
        is_saved = is_saved && save_log(at->header, at->log, at->module, current_stream);
    if (has_run || driver.cuStreamQuery(current.stream) == CUDA_SUCCESS)
        unpatch(current.count);
    conclude(is_saved ? WAS_TRACED : DID_NOT_END);
}

void end_tracing(bool is_launched) {
    if (becomes_idle(current.context, launch_patience_ns)) {
        finish(is_launched && driver.cuStreamQuery(current.stream) == CUDA_SUCCESS);
        return;
    }
    for (struct traced_kernel *at = current.kernels; at < current.kernels + current.count; at++)
        at->kind->times->reason = DID_NOT_END;
}

bool is_still_tracing(void) {
    return current.count > 0;
}

/* The program may have destroyed the stream by now, so the log comes back on the default one. */
void try_to_finish_tracing(void) {
    const uint64_t brief_ns = 10000000;
    if (!is_still_tracing() || !becomes_idle(current.context, brief_ns))
        return;
    current.stream = NULL;
    finish(SUCCEEDS(sanitizerGetStreamHandle(current.context, NULL, &current_stream)));
}

void forget_context(CUcontext context) {
    for (CUcontext *at = with_patches; at < with_patches + MOST_CONTEXTS; at++)
        *at = *at == context ? NULL : *at;
    if (current.context == context)
        current = (struct tracing){0};
}
