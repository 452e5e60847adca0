#include "tools/advise/results.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "lib/base/files.h"
#include "lib/trace/times.h"

/* The converter's symbol has the struct's name, after its length. */
static bool converts(const char *symbol, const struct record *record) {
    const char *const name =
        record->root.type && *record->root.type ? record->root.type : record->name;
    return strstr(symbol, phrase("%zu%s", strlen(name), name).text) != NULL;
}

/* NULL if the file lacks any of those bytes. */
static const unsigned char *map_file(const char *path, size_t size) {
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return NULL;
    const bool is_whole = lseek(file, 0, SEEK_END) >= (off_t)size;
    void *const bytes = is_whole ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0) : MAP_FAILED;
    close(file);
    unlink(path);
    return bytes == MAP_FAILED ? NULL : bytes;
}

static void add_process(struct results *results, const char *entries_path, const char *bytes_path,
                        const struct record *record) {
    size_t entry_bytes = 0;
    struct copy_entry *const entries =
        (struct copy_entry *)read_file(entries_path, SIZE_MAX, &entry_bytes);
    const struct copy_entry *const end = entries + entry_bytes / sizeof *entries;
    size_t size = 0;
    for (const struct copy_entry *at = entries; at < end; at++) {
        size += at->bytes;
        results->has_unseen = results->has_unseen || at->kind == UNSEEN_RESULTS;
        results->is_lost = results->is_lost || at->kind == LOST_RESULTS;
    }
    const unsigned char *bytes = size > 0 ? map_file(bytes_path, size) : NULL;
    results->is_lost = results->is_lost || (size > 0 && !bytes);
    for (const struct copy_entry *at = entries; at < end && bytes; at++) {
        if (at->bytes == 0)
            continue;
        const bool holds_records = at->kind == COPY_OF_RECORDS && converts(at->symbol, record);
        APPEND(results->copies, results->count,
               (struct copy){bytes, at->bytes, results->size, holds_records});
        bytes += at->bytes;
        results->size += at->bytes;
    }
    free(entries);
}

struct results read_results(const char *folder, const struct record *record) {
    struct results results = {0};
    glob_t files = files_in(folder, "copies-");
    for (size_t i = 0; i < files.gl_pathc; i++) {
        char *const bytes_path = text_of("%s/results%s", folder, strrchr(files.gl_pathv[i], '-'));
        add_process(&results, files.gl_pathv[i], bytes_path, record);
        free(bytes_path);
    }
    globfree(&files);
    return results;
}

/* A copy need not start at a page, and those of one process lie end to end in one mapping. */
void free_results(struct results *results) {
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    for (const struct copy *at = results->copies; at < results->copies + results->count; at++) {
        const size_t earlier = (size_t)at->bytes % page;
        munmap((void *)(at->bytes - earlier), earlier + at->size);
    }
    free(results->copies);
    *results = (struct results){0};
}
