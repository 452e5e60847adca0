#include "tools/trace/injected/results.h"

#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "tools/trace/injected/driver.h"

#define CALL(name) CUPTI_DRIVER_TRACE_CBID_##name

static const uint64_t most_kept_bytes = (uint64_t)4 << 30;

enum form { FROM_DEVICE, ANY_WAY, IN_ROWS, IN_SLICES, HIDES_RESULTS };
enum queueing { AT_ONCE, ON_A_STREAM, ON_OWN_STREAM };

/* clang-format off */
#define COPY(form, name, asynchronous)                                                             \
    {CALL(name), form, AT_ONCE}, {CALL(name##_ptds), form, AT_ONCE},                               \
    {CALL(asynchronous), form, ON_A_STREAM}, {CALL(asynchronous##_ptsz), form, ON_OWN_STREAM}

static const struct followed {
    CUpti_CallbackId id;
    enum form form;
    enum queueing queueing;
} followed[] = {
    COPY(FROM_DEVICE, cuMemcpyDtoH_v2, cuMemcpyDtoHAsync_v2),
    COPY(ANY_WAY, cuMemcpy, cuMemcpyAsync),
    COPY(IN_ROWS, cuMemcpy2D_v2, cuMemcpy2DAsync_v2),
    COPY(IN_SLICES, cuMemcpy3D_v2, cuMemcpy3DAsync_v2),
    {CALL(cuMemcpy2DUnaligned_v2), IN_ROWS, AT_ONCE},
    {CALL(cuMemcpy2DUnaligned_v2_ptds), IN_ROWS, AT_ONCE},
    {CALL(cuMemAllocManaged), HIDES_RESULTS, AT_ONCE},
    {CALL(cuGraphAddMemcpyNode), HIDES_RESULTS, AT_ONCE},
};
/* clang-format on */

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int results = -1;
static int entries = -1;
static uint64_t reserved_bytes;

/* This is the drop-in pointer's converter, if that is the thread's last launch or copy. */
static _Thread_local char converter[sizeof(((struct copy_entry *)0)->symbol)];

/* Where a copy has put its bytes. */
struct target {
    const char *first;
    size_t row_bytes;
    size_t rows;
    size_t row_pitch;
    size_t slices;
    size_t slice_pitch;
    uint64_t offset; /* They go here in the file. */
};

static void add_entry(enum copy_kind kind, uint64_t bytes) {
    struct copy_entry entry = {.kind = kind, .bytes = bytes};
    if (kind == COPY_OF_RECORDS)
        memcpy(entry.symbol, converter, sizeof converter);
    if (write(entries, &entry, sizeof entry) != sizeof entry)
        complain("there was no room for its results; set TMPDIR to a folder that has some");
}

static bool write_at(const char *bytes, size_t size, uint64_t offset) {
    for (ssize_t written = 0; size > 0; size -= (size_t)written) {
        written = pwrite(results, bytes, size, (off_t)offset);
        if (written <= 0)
            return false;
        bytes += written;
        offset += (uint64_t)written;
    }
    return true;
}

static void write_target(void *context) {
    struct target *const target = context;
    bool is_whole = true;
    for (size_t row = 0; row < target->rows * target->slices && is_whole; row++) {
        const size_t start =
            row / target->rows * target->slice_pitch + row % target->rows * target->row_pitch;
        is_whole = write_at(target->first + start, target->row_bytes,
                            target->offset + row * target->row_bytes);
    }
    if (!is_whole)
        complain("there was no room for its results; set TMPDIR to a folder that has some");
    free(target);
}

/* The driver knows nothing of the host's ordinary memory. */
static CUmemorytype memory_type_of(CUdeviceptr address) {
    unsigned type = 0;
    return driver.cuPointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, address) ==
                   CUDA_SUCCESS
               ? (CUmemorytype)type
               : 0;
}

static bool is_on_the_host(CUmemorytype declared, CUdeviceptr address) {
    return declared == CU_MEMORYTYPE_HOST ||
           (declared == CU_MEMORYTYPE_UNIFIED && memory_type_of(address) != CU_MEMORYTYPE_DEVICE);
}

/* NOLINTBEGIN(performance-no-int-to-ptr): the driver has addresses as integers */
#define HOST_TARGET(copy)                                                                          \
    (is_on_the_host((copy)->srcMemoryType, (copy)->srcDevice) ||                                   \
             !is_on_the_host((copy)->dstMemoryType, (copy)->dstDevice)                             \
         ? NULL                                                                                    \
         : ((copy)->dstMemoryType == CU_MEMORYTYPE_HOST ? (const char *)(copy)->dstHost            \
                                                        : (const char *)(copy)->dstDevice) +       \
               (copy)->dstY * (copy)->dstPitch + (copy)->dstXInBytes)

/* Its `first` is NULL unless the copy is from the GPU to the host. A synchronous call lacks only
 * the last member of its asynchronous twin. */
static struct target target_of(struct followed call, const void *parameters, CUstream *stream) {
    const bool has_stream = call.queueing != AT_ONCE;
    if (call.form == IN_ROWS) {
        const cuMemcpy2DAsync_v2_params *const given = parameters;
        const CUDA_MEMCPY2D *const copy = given->pCopy;
        *stream = has_stream ? given->hStream : NULL;
        return (struct target){
            HOST_TARGET(copy), copy->WidthInBytes, copy->Height, copy->dstPitch, 1, 0, 0};
    }
    if (call.form == IN_SLICES) {
        const cuMemcpy3DAsync_v2_params *const given = parameters;
        const CUDA_MEMCPY3D *const copy = given->pCopy;
        const size_t slice_pitch = copy->dstPitch * copy->dstHeight;
        const char *const first = HOST_TARGET(copy);
        *stream = has_stream ? given->hStream : NULL;
        return (struct target){first ? first + copy->dstZ * slice_pitch : NULL,
                               copy->WidthInBytes,
                               copy->Height,
                               copy->dstPitch,
                               copy->Depth,
                               slice_pitch,
                               0};
    }
    const cuMemcpyAsync_params *const given = parameters;
    *stream = has_stream ? given->hStream : NULL;
    const bool comes_back =
        call.form == FROM_DEVICE || (!is_on_the_host(CU_MEMORYTYPE_UNIFIED, given->src) &&
                                     is_on_the_host(CU_MEMORYTYPE_UNIFIED, given->dst));
    return (struct target){
        comes_back ? (const char *)given->dst : NULL, given->ByteCount, 1, 0, 1, 0, 0};
}
/* NOLINTEND(performance-no-int-to-ptr) */

static void keep_copy(struct followed call, const void *parameters) {
    CUstream stream = NULL;
    struct target target = target_of(call, parameters, &stream);
    stream = !stream && call.queueing == ON_OWN_STREAM ? CU_STREAM_PER_THREAD : stream;
    const uint64_t bytes = target.row_bytes * target.rows * target.slices;
    if (!target.first || bytes == 0)
        return;
    if (call.queueing != AT_ONCE && is_captured(stream)) {
        add_entry(UNSEEN_RESULTS, 0);
        return;
    }
    pthread_mutex_lock(&lock);
    target.offset = reserved_bytes;
    reserved_bytes += bytes;
    const bool has_room = reserved_bytes <= most_kept_bytes;
    add_entry(!has_room ? LOST_RESULTS : *converter ? COPY_OF_RECORDS : COPY_OF_BYTES, bytes);
    pthread_mutex_unlock(&lock);
    if (!has_room)
        return;

    /* Only a copy into pinned memory is still on its way when the call returns. */
    struct target *const kept = memcpy(allocate(1, sizeof target), &target, sizeof target);
    if (call.queueing == AT_ONCE || memory_type_of((CUdeviceptr)target.first) != CU_MEMORYTYPE_HOST)
        write_target(kept);
    else if (driver.cuLaunchHostFunc(stream, write_target, kept) != CUDA_SUCCESS)
        complain("a copy to the host could not be read");
}

void keep_results(CUpti_CallbackId id, const CUpti_CallbackData *call, const char *launched) {
    if (results < 0)
        return;
    if (launched)
        snprintf(converter, sizeof converter, "%s",
                 starts_with(launched, "_ZN8coalesce7drop_in") ? launched : "");
    for (const struct followed *at = followed; at < followed + COUNT_OF(followed); at++) {
        if (at->id != id)
            continue;
        if (at->form == HIDES_RESULTS)
            add_entry(UNSEEN_RESULTS, 0);
        else
            keep_copy(*at, call->functionParams);
        *converter = '\0';
    }
}

/* The files of processes that run in turn sort in that order. */
CUptiResult follow_results(CUpti_SubscriberHandle subscriber) {
    if (!getenv(RESULTS_VARIABLE) || !find_driver())
        return CUPTI_SUCCESS;
    const uint64_t time = now_ns();
    const int flags = O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC;
    entries = open(in_folder(phrase("copies-%020" PRIu64, time).text).text, flags | O_APPEND, 0600);
    results = open(in_folder(phrase("results-%020" PRIu64, time).text).text, flags, 0600);
    if (entries < 0 || results < 0)
        complain("there was no room for its results; set TMPDIR to a folder that has some");
    CUptiResult result = CUPTI_SUCCESS;
    for (size_t i = 0; i < COUNT_OF(followed) && result == CUPTI_SUCCESS; i++)
        result = cuptiEnableCallback(1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API, followed[i].id);
    return result;
}
