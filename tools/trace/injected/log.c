#include "tools/trace/injected/log.h"

#include <fcntl.h>
#include <pthread.h>
#include <search.h>
#include <stdlib.h>

#include "tools/trace/injected/code.h"

static pthread_mutex_t memory_lock = PTHREAD_MUTEX_INITIALIZER;
static void *allocations; /* This is a tree of those that are live. */

bool succeeds(SanitizerResult result, const char *call) {
    const char *text = "an unknown error";
    if (result == SANITIZER_SUCCESS)
        return true;
    sanitizerGetResultString(result, &text);
    if (result == SANITIZER_ERROR_NOT_COMPATIBLE || result == SANITIZER_ERROR_NOT_SUPPORTED)
        return complain("the driver refuses tracing (%s). A Jetson needs root or the group debug, "
                        "and no other tool such as Nsight may be attached",
                        text);
    return complain("%.*s gave %s", (int)strcspn(call, "("), call, text);
}

static int by_start_and_size(const void *left, const void *right) {
    return memcmp(left, right, sizeof(struct allocation));
}

void note_memory(const Sanitizer_ResourceMemoryData *memory, bool is_live) {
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

struct access_log *new_log(CUcontext context, uint64_t only_blocks, Sanitizer_StreamHandle stream) {
    struct access_log *log = NULL;
    const bool is_ready = SUCCEEDS(sanitizerAlloc(context, (void **)&log, sizeof *log)) &&
                          SUCCEEDS(sanitizerMemset(log, 0, sizeof *log, stream)) &&
                          SUCCEEDS(sanitizerMemcpyHostToDeviceAsync(&log->only_blocks, &only_blocks,
                                                                    sizeof only_blocks, stream)) &&
                          SUCCEEDS(sanitizerStreamSynchronize(stream));
    return is_ready ? log : NULL;
}

struct writing {
    FILE *out;
    uint64_t *count;
};

static void write_allocation(const void *node, VISIT visit, void *context) {
    const struct writing *const writing = context;
    if (visit == postorder || visit == leaf)
        *writing->count +=
            fwrite(*(struct allocation *const *)node, sizeof(struct allocation), 1, writing->out);
}

/* The header comes last, so that a file which was cut short has none. */
static bool write_launch(struct launch_header header, const struct access_log *log) {
    const int descriptor = mkostemp(in_folder("accesses-XXXXXX").text, O_CLOEXEC);
    FILE *const out = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    if (!out)
        return false;
    bool is_whole = fseek(out, sizeof header, SEEK_SET) == 0;
    header.lost_sites = log->lost_sites;
    header.site_count = fwrite(log->sites, sizeof *log->sites, MOST_SITES, out);
    for (size_t r = 0; r < COUNT_OF(log->requests); r++)
        if (log->requests[r].lanes)
            header.request_count += fwrite(&log->requests[r], sizeof *log->requests, 1, out);
    pthread_mutex_lock(&memory_lock);
    twalk_r(allocations, write_allocation, &(struct writing){out, &header.allocation_count});
    pthread_mutex_unlock(&memory_lock);
    is_whole = is_whole && !ferror(out) && fseek(out, 0, SEEK_SET) == 0 &&
               fwrite(&header, sizeof header, 1, out) == 1;
    return fclose(out) == 0 && is_whole;
}

static void finish_site(struct site *site, const struct tally tallies[SAMPLED_BLOCKS]) {
    site->lowest = ~site->lowest; /* The log starts as zeros, so the patch keeps it inverted. */
    for (size_t block = 0; block < SAMPLED_BLOCKS && site->key; block++) {
        site->tally.requests += tallies[block].requests;
        site->tally.cost += tallies[block].cost;
        site->tally.least_cost += tallies[block].least_cost;
    }
}

bool save_log(struct launch_header header, struct access_log *log, CUmodule module,
              Sanitizer_StreamHandle stream) {
    static struct access_log *copy; /* Touching so much fresh memory takes longer than the copy. */
    copy = copy ? copy : allocate(1, sizeof *copy);
    if (!SUCCEEDS(sanitizerMemcpyDeviceToHost(copy, log, sizeof *copy, stream)))
        return false;
    for (size_t s = 0; s < MOST_SITES; s++)
        finish_site(&copy->sites[s], copy->tallies[s]);
    const char *const symbol = table->symbols + table->kernels[header.kernel].symbol_at;
    header.code = locate_sites(module, symbol, copy->sites);
    return write_launch(header, copy) ||
           complain("there was no room for the accesses; set TMPDIR to a folder that has some");
}
