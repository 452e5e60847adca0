#include "tools/trace/injected/log.h"

#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char *folder;
static pthread_mutex_t memory_lock = PTHREAD_MUTEX_INITIALIZER;
static void *allocations; /* a tree of those that are live */

FILE *open_in_folder(const char *name, const char *mode) {
    const char *const named = getenv(FOLDER_VARIABLE);
    if (!folder && !(named && (folder = strdup(named))))
        return NULL;
    char path[PATH_BYTES];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return fopen(path, mode);
}

bool complain(uint64_t hash, const char *what, const char *why) {
    FILE *const out = open_in_folder("problem", "ae");
    if (out) {
        fprintf(out, "%016" PRIx64 "%s%s%s\n", hash, what, why ? ": " : "", why ? why : "");
        fclose(out);
    }
    return false;
}

bool succeeds(SanitizerResult result, const char *call) {
    const char *text = "an unknown error";
    if (result == SANITIZER_SUCCESS)
        return true;
    sanitizerGetResultString(result, &text);
    return complain(0, call, text);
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

void add_arguments(struct launch_header *header, const void *value, size_t bytes,
                   size_t parameter) {
    const uint64_t lowest = (uint64_t)1 << 32, highest = (uint64_t)1 << 57; /* of any mapping */
    for (size_t at = 0; at + sizeof(uint64_t) <= bytes; at += sizeof(uint64_t)) {
        struct argument argument = {0, parameter};
        memcpy(&argument.address, (const char *)value + at, sizeof(uint64_t));
        bool is_new = argument.address >= lowest && argument.address < highest;
        for (size_t a = 0; a < header->argument_count; a++)
            is_new = is_new && header->arguments[a].address != argument.address;
        if (is_new && header->argument_count < MOST_ARGUMENTS)
            header->arguments[header->argument_count++] = argument;
    }
}

static bool clear(struct access_log *log, uint64_t only_blocks, Sanitizer_StreamHandle stream) {
    return SUCCEEDS(sanitizerMemset(log, 0, sizeof *log, stream)) &&
           SUCCEEDS(sanitizerMemcpyHostToDeviceAsync(&log->only_blocks, &only_blocks,
                                                     sizeof only_blocks, stream)) &&
           SUCCEEDS(sanitizerStreamSynchronize(stream));
}

struct access_log *new_log(CUcontext context, uint64_t only_blocks, Sanitizer_StreamHandle stream) {
    void *log = NULL;
    return SUCCEEDS(sanitizerAlloc(context, &log, sizeof(struct access_log))) &&
                   clear(log, only_blocks, stream)
               ? log
               : NULL;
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
static void write_launch(struct launch_header header, const struct access_log *log) {
    char path[PATH_BYTES];
    snprintf(path, sizeof path, "%s/accesses-XXXXXX", folder);
    const int descriptor = mkostemp(path, O_CLOEXEC);
    FILE *const out = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    if (!out || fseek(out, sizeof header, SEEK_SET) != 0) {
        complain(0, path, "cannot create it");
        return;
    }
    header.process = (uint64_t)getpid();
    header.lost_sites = log->lost_sites;
    for (size_t s = 0; s < MOST_SITES; s++) {
        struct site site = log->sites[s];
        site.lowest = ~site.lowest;
        for (size_t block = 0; block < SAMPLED_BLOCKS; block++)
            site.requests += log->seen[s][block];
        header.site_count += fwrite(&site, sizeof site, 1, out);
    }
    for (size_t r = 0; r < sizeof log->requests / sizeof *log->requests; r++)
        if (log->requests[r].lanes)
            header.request_count += fwrite(&log->requests[r], sizeof *log->requests, 1, out);
    pthread_mutex_lock(&memory_lock);
    twalk_r(allocations, write_allocation, &(struct writing){out, &header.allocation_count});
    pthread_mutex_unlock(&memory_lock);
    const bool is_whole =
        !ferror(out) && fseek(out, 0, SEEK_SET) == 0 && fwrite(&header, sizeof header, 1, out) == 1;
    if (fclose(out) != 0 || !is_whole)
        complain(0, path, "cannot write it");
}

void save_log(struct launch_header header, struct access_log *log, uint64_t only_blocks,
              Sanitizer_StreamHandle stream) {
    struct access_log *const copy = malloc(sizeof *copy);
    if ((copy || complain(0, "the log", "out of memory")) &&
        SUCCEEDS(sanitizerMemcpyDeviceToHost(copy, log, sizeof *copy, stream)))
        write_launch(header, copy);
    clear(log, only_blocks, stream);
    free(copy);
}
