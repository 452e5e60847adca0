/* Injected into the second run. It patches a module only for the launches that the plan names, so
 * that the others run at full speed. That is done around the driver's launch call: within it, the
 * driver holds the stream's lock, and patching would wait for that lock for ever. */
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <sanitizer.h>
#include <search.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <generated_cuda_meta.h> /* needs the types of sanitizer.h */

#include "lib/base/embed.h"
#include "tools/trace/injected/files.h"

EMBED(patch_image, PATCH_PATH);

#define CALL(name) SANITIZER_CBID_DRIVER_API_##name

enum { MOST_CONTEXTS = 64 };

static const char *folder;
static struct wanted_launch plan[MOST_KERNELS];
static uint64_t launches[MOST_KERNELS];
static size_t plan_count;

/* Held from the start of a launch to its end,
 * so that no other thread's launch finds its module patched. */
static pthread_mutex_t launch_lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static struct {
    CUmodule module; /* NULL unless one is patched */
    void *log;
    Sanitizer_StreamHandle stream;
    struct launch_header header; /* of no blocks until the launch has begun */
} in_hand;

/* The driver has loaded this library, which therefore need not be linked with it. */
static struct {
    __typeof__(cuFuncGetModule) *module_of;
    __typeof__(cuKernelGetFunction) *function_of;
    __typeof__(cuStreamIsCapturing) *is_capturing;
} driver;

static struct context {
    CUcontext handle;
    void *log;
} contexts[MOST_CONTEXTS];

static pthread_mutex_t memory_lock = PTHREAD_MUTEX_INITIALIZER;
static void *allocations; /* a tree of those that are live */

static FILE *open_in_folder(const char *name, const char *mode) {
    char path[PATH_BYTES];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return fopen(path, mode);
}

static bool complain(const char *what, const char *why) {
    FILE *const out = open_in_folder("problem", "ae");
    if (out) {
        fprintf(out, "%s: %s\n", what, why);
        fclose(out);
    }
    return false;
}

#define SUCCEEDS(call) succeeds(call, #call)
static bool succeeds(SanitizerResult result, const char *call) {
    const char *text = "an unknown error";
    if (result == SANITIZER_SUCCESS)
        return true;
    sanitizerGetResultString(result, &text);
    return complain(call, text);
}

static int by_start_and_size(const void *left, const void *right) {
    return memcmp(left, right, sizeof(struct allocation));
}

static void note_memory(const Sanitizer_ResourceMemoryData *memory, bool is_live) {
    struct allocation key = {memory->address, memory->size};
    pthread_mutex_lock(&memory_lock);
    struct allocation *const *const found = tfind(&key, &allocations, by_start_and_size);
    struct allocation *const entry = found ? *found : is_live ? malloc(sizeof key) : NULL;
    if (entry && !found) {
        *entry = key;
        if (!tsearch(entry, &allocations, by_start_and_size))
            free(entry);
    } else if (entry && !is_live) {
        tdelete(&key, &allocations, by_start_and_size);
        free(entry);
    }
    pthread_mutex_unlock(&memory_lock);
}

static struct context *find_context(CUcontext handle) {
    for (struct context *at = contexts; at < contexts + MOST_CONTEXTS; at++)
        if (at->handle == handle)
            return at;
    return NULL;
}

static bool clear(void *log, Sanitizer_StreamHandle stream) {
    return SUCCEEDS(sanitizerMemset(log, 0, sizeof(struct access_log), stream)) &&
           SUCCEEDS(sanitizerStreamSynchronize(stream));
}

static void *log_for(CUcontext handle) {
    struct context *const known = find_context(handle), *const context =
                                                            known ? known : find_context(NULL);
    if (!known && context) {
        *context = (struct context){handle, NULL};
        if (SUCCEEDS(sanitizerAddPatches(patch_image, handle)) &&
            !(SUCCEEDS(sanitizerAlloc(handle, &context->log, sizeof(struct access_log))) &&
              clear(context->log, NULL)))
            context->log = NULL;
    }
    return context ? context->log : NULL;
}

struct launch_call {
    CUfunction function; /* or a CUkernel, which the runtime passes in its place */
    CUstream stream;
};

static struct launch_call call_of(Sanitizer_CallbackId id, const void *parameters) {
    const cuLaunchKernelEx_params *const extended = parameters;
    const cuLaunchKernel_params *const usual = parameters; /* a cooperative launch starts alike */
    const struct launch_call call =
        id == CALL(cuLaunchKernelEx) || id == CALL(cuLaunchKernelEx_ptsz)
            ? (struct launch_call){extended->f, extended->config ? extended->config->hStream : NULL}
            : (struct launch_call){usual->f, usual->hStream};
    const bool is_per_thread = id == CALL(cuLaunchKernel_ptsz) ||
                               id == CALL(cuLaunchKernelEx_ptsz) ||
                               id == CALL(cuLaunchCooperativeKernel_ptsz);
    return (struct launch_call){call.function,
                                !call.stream && is_per_thread ? CU_STREAM_PER_THREAD : call.stream};
}

static CUmodule module_of(CUfunction function) {
    CUmodule module = NULL;
    if (driver.module_of(&module, function) != CUDA_SUCCESS &&
        (driver.function_of(&function, (CUkernel)function) != CUDA_SUCCESS ||
         driver.module_of(&module, function) != CUDA_SUCCESS))
        complain("a kernel", "the driver does not know its module");
    return module;
}

static void patch(CUcontext context, CUmodule module) {
    in_hand.log = module ? log_for(context) : NULL;
    if (in_hand.log &&
        SUCCEEDS(sanitizerPatchInstructions(SANITIZER_INSTRUCTION_GLOBAL_MEMORY_ACCESS, module,
                                            "on_access")) &&
        SUCCEEDS(sanitizerPatchInstructions(SANITIZER_INSTRUCTION_MEMCPY_ASYNC, module,
                                            "on_async_copy")) &&
        SUCCEEDS(sanitizerPatchModule(module)))
        in_hand.module = module;
}

static void before_call(const Sanitizer_CallbackData *data, struct launch_call call) {
    const uint64_t hash = hash_of_symbol(data->symbolName ? data->symbolName : "?");
    CUstreamCaptureStatus capture = CU_STREAM_CAPTURE_STATUS_NONE;
    size_t k = 0;
    while (k < plan_count && plan[k].hash != hash)
        k++;
    if (k == plan_count || driver.is_capturing(call.stream, &capture) != CUDA_SUCCESS ||
        capture != CU_STREAM_CAPTURE_STATUS_NONE)
        return;
    const uint64_t number = launches[k]++;
    if (number != plan[k].launch && !(number == 0 && plan[k].first_too))
        return;
    in_hand.header =
        (struct launch_header){.hash = hash, .launch = number, .process = (uint64_t)getpid()};
    patch(data->context, module_of(call.function));
}

static void begin_launch(const Sanitizer_LaunchData *launch) {
    pthread_mutex_lock(&launch_lock);
    if (in_hand.module && SUCCEEDS(sanitizerSetLaunchCallbackData(launch->hLaunch, launch->function,
                                                                  launch->hStream, in_hand.log))) {
        in_hand.stream = launch->hStream;
        in_hand.header.blocks = (uint64_t)launch->gridDim_x * launch->gridDim_y * launch->gridDim_z;
        in_hand.header.threads =
            (uint64_t)launch->blockDim_x * launch->blockDim_y * launch->blockDim_z;
        in_hand.header.is_flat = in_hand.header.blocks == launch->gridDim_x &&
                                 in_hand.header.threads == launch->blockDim_x;
    }
    pthread_mutex_unlock(&launch_lock);
}

static void write_allocation(const void *node, VISIT visit, void *out) {
    if (visit == postorder || visit == leaf)
        in_hand.header.allocation_count +=
            fwrite(*(struct allocation *const *)node, sizeof(struct allocation), 1, out);
}

/* The header comes last, so that a file which was cut short has none. */
static void write_launch(const struct access_log *log) {
    char path[PATH_BYTES];
    snprintf(path, sizeof path, "%s/accesses-XXXXXX", folder);
    const int descriptor = mkostemp(path, O_CLOEXEC);
    FILE *const out = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    if (!out || fseek(out, sizeof in_hand.header, SEEK_SET) != 0) {
        complain(path, "cannot create it");
        return;
    }
    in_hand.header.lost_sites = log->lost_sites;
    for (size_t s = 0; s < MOST_SITES; s++) {
        struct site site = log->sites[s];
        site.lowest = ~site.lowest;
        for (size_t block = 0; block < SAMPLED_BLOCKS; block++)
            site.requests += log->seen[s][block];
        in_hand.header.site_count += fwrite(&site, sizeof site, 1, out);
    }
    for (size_t r = 0; r < sizeof log->requests / sizeof *log->requests; r++)
        if (log->requests[r].lanes)
            in_hand.header.request_count +=
                fwrite(&log->requests[r], sizeof *log->requests, 1, out);
    pthread_mutex_lock(&memory_lock);
    twalk_r(allocations, write_allocation, out);
    pthread_mutex_unlock(&memory_lock);
    const bool is_whole = !ferror(out) && fseek(out, 0, SEEK_SET) == 0 &&
                          fwrite(&in_hand.header, sizeof in_hand.header, 1, out) == 1;
    if (fclose(out) != 0 || !is_whole)
        complain(path, "cannot write it");
}

static void after_call(void) {
    struct access_log *const log = in_hand.header.blocks ? malloc(sizeof *log) : NULL;
    if (in_hand.header.blocks && SUCCEEDS(sanitizerStreamSynchronize(in_hand.stream))) {
        if ((log || complain("the log", "out of memory")) &&
            SUCCEEDS(sanitizerMemcpyDeviceToHost(log, in_hand.log, sizeof *log, in_hand.stream)))
            write_launch(log);
        clear(in_hand.log, in_hand.stream);
    }
    free(log);
    if (in_hand.module)
        SUCCEEDS(sanitizerUnpatchModule(in_hand.module));
    memset(&in_hand, 0, sizeof in_hand);
}

static void on_event(void *unused, Sanitizer_CallbackDomain domain, Sanitizer_CallbackId id,
                     const void *data) {
    (void)unused;
    const Sanitizer_CallbackData *const call = data;
    if (domain == SANITIZER_CB_DOMAIN_DRIVER_API && call->callbackSite == SANITIZER_API_ENTER) {
        pthread_mutex_lock(&launch_lock);
        before_call(call, call_of(id, call->functionParams));
    } else if (domain == SANITIZER_CB_DOMAIN_DRIVER_API) {
        after_call();
        pthread_mutex_unlock(&launch_lock);
    } else if (domain == SANITIZER_CB_DOMAIN_LAUNCH) {
        begin_launch(data);
    } else if (domain != SANITIZER_CB_DOMAIN_RESOURCE) {
        return;
    } else if (id == SANITIZER_CBID_RESOURCE_DEVICE_MEMORY_ALLOC ||
               id == SANITIZER_CBID_RESOURCE_MEMORY_ALLOC_ASYNC ||
               id == SANITIZER_CBID_RESOURCE_HOST_MEMORY_ALLOC) {
        note_memory(data, true);
    } else if (id == SANITIZER_CBID_RESOURCE_DEVICE_MEMORY_FREE ||
               id == SANITIZER_CBID_RESOURCE_MEMORY_FREE_ASYNC ||
               id == SANITIZER_CBID_RESOURCE_HOST_MEMORY_FREE) {
        note_memory(data, false);
    } else if (id == SANITIZER_CBID_RESOURCE_CONTEXT_DESTROY_STARTING) {
        struct context *const context =
            find_context(((const Sanitizer_ResourceContextData *)data)->context);
        if (context)
            context->handle = NULL;
    }
}

/* The driver calls this when the program starts to use CUDA. */
int InitializeInjection(void) {
    const char *const named = getenv(FOLDER_VARIABLE);
    FILE *const in =
        !folder && named && (folder = strdup(named)) ? open_in_folder("plan", "re") : NULL;
    if (!in)
        return 1;
    plan_count = fread(plan, sizeof *plan, MOST_KERNELS, in);
    fclose(in);
    void *const library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
    driver.module_of = dlsym(library, "cuFuncGetModule");
    driver.function_of = dlsym(library, "cuKernelGetFunction");
    driver.is_capturing = dlsym(library, "cuStreamIsCapturing");
    Sanitizer_SubscriberHandle subscriber = NULL;
    if (!((driver.module_of && driver.function_of && driver.is_capturing) ||
          complain("the driver", "it is older than CUDA 12.0")) ||
        !SUCCEEDS(sanitizerSubscribe(&subscriber, on_event, NULL)))
        return 1;
    SUCCEEDS(sanitizerEnableDomain(1, subscriber, SANITIZER_CB_DOMAIN_RESOURCE));
    SUCCEEDS(sanitizerEnableCallback(1, subscriber, SANITIZER_CB_DOMAIN_LAUNCH,
                                     SANITIZER_CBID_LAUNCH_BEGIN));
    const Sanitizer_CallbackId calls[] = {CALL(cuLaunchKernel),
                                          CALL(cuLaunchKernel_ptsz),
                                          CALL(cuLaunchKernelEx),
                                          CALL(cuLaunchKernelEx_ptsz),
                                          CALL(cuLaunchCooperativeKernel),
                                          CALL(cuLaunchCooperativeKernel_ptsz)};
    for (size_t i = 0; i < sizeof calls / sizeof *calls; i++)
        SUCCEEDS(sanitizerEnableCallback(1, subscriber, SANITIZER_CB_DOMAIN_DRIVER_API, calls[i]));
    return 1;
}
