#include "bench/build_cache.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/cleanup.h"
#include "lib/base/files.h"
#include "lib/base/output.h"

static const size_t largest_file = (size_t)1 << 32;

/* These are the constants of the hash FNV-1a. */
static const uint64_t empty_digest = 0xCBF29CE484222325;
static const uint64_t digest_prime = 0x100000001B3;

static uint64_t with_bytes(uint64_t digest, const char *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        digest = (digest ^ (unsigned char)bytes[i]) * digest_prime;
    return digest;
}

/* A line of the list of dependencies has a digest, a space and a path. The caller frees it. */
static char *line_for(const char *path) {
    if (!is_regular_file(path) || access(path, R_OK) != 0)
        return text_of("gone %s", path);
    size_t size = 0;
    char *const bytes = read_file(path, largest_file, &size);
    const uint64_t digest = with_bytes(empty_digest, bytes, size);
    free(bytes);
    return text_of("%016" PRIx64 " %s", digest, path);
}

static char *cache_folder(void) {
    const char *const cache = getenv("XDG_CACHE_HOME");
    const char *const home = getenv("HOME");
    if (cache && *cache == '/')
        return text_of("%s/coalesce", cache);
    if (!home || *home != '/')
        die(EXIT_FAILED, "set HOME or XDG_CACHE_HOME to a folder for the compiled program");
    return text_of("%s/.cache/coalesce", home);
}

struct build find_build(struct texts identity) {
    uint64_t digest = empty_digest;
    for (size_t i = 0; i < identity.count; i++)
        digest = with_bytes(digest, identity.all[i], strlen(identity.all[i]) + 1);
    char *const cache = cache_folder();
    char *const folder = text_of("%s/%016" PRIx64, cache, digest);
    free(cache);
    return (struct build){.folder = folder, .program = text_of("%s/program", folder)};
}

/* The lock ends with the exec that runs the program. */
static void lock(const struct build *build) {
    make_parent_folders(build->program);
    const int folder = open(build->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        die_unwritable(build->folder);
    /* Some network file systems have no locks. Two runs at once then both compile. */
    flock(folder, LOCK_EX);
}

static char *path_of_list(const struct build *build) {
    return text_of("%s/dependencies", build->folder);
}

bool is_up_to_date(const struct build *build) {
    lock(build);
    char *const path = path_of_list(build);
    const bool is_built = is_regular_file(path) && is_regular_file(build->program);
    size_t size = 0;
    char *const list = is_built ? read_file(path, largest_file, &size) : NULL;
    bool is_same = size > 0;
    char *rest = list;
    for (const char *line; is_same && (line = strsep(&rest, "\n")) && *line;) {
        const char *const space = strchr(line, ' ');
        char *const now = space ? line_for(space + 1) : NULL;
        is_same = now && same(now, line) && !starts_with(line, "gone");
        free(now);
    }
    free(list);
    free(path);
    return is_same;
}

void start_build(struct build *build) {
    char *const list = path_of_list(build);
    if (unlink(list) != 0 && errno != ENOENT)
        die_unwritable(list);
    free(list);
    build->workshop = text_of("%s/XXXXXX", build->folder);
    if (!mkdtemp(build->workshop))
        die_unwritable(build->folder);
    remove_at_end(build->workshop);
    build->draft = text_of("%s/program", build->workshop);
    clock_gettime(CLOCK_REALTIME, &build->start);
}

/* The rule is "TARGET : FILE FILE...", with a backslash before a line end or a path's space. */
void add_dependencies_in(struct build *build, const char *name) {
    char *const path = text_of("%s/%s", build->workshop, name);
    size_t size = 0;
    char *const rule = read_file(path, largest_file, &size);
    const char *const colon = strstr(rule, " : ");
    char *word = NULL;
    for (const char *at = colon ? colon + 2 : rule + size; at <= rule + size; at++) {
        const bool is_escape = *at == '\\' && isspace((unsigned char)at[1]);
        at += is_escape;
        if (*at && (!isspace((unsigned char)*at) || (is_escape && *at != '\n'))) {
            extend(&word, "%c", *at);
        } else if (word) {
            ADD_TEXT(build->dependencies, word);
            word = NULL;
        }
    }
    free(rule);
    free(path);
}

/* nvcc may not have seen what was saved while it ran. */
static bool has_changed_since(const char *path, struct timespec start) {
    struct stat status;
    if (stat(path, &status) != 0)
        return true;
    const struct timespec changed = status.st_ctim;
    return changed.tv_sec != start.tv_sec ? changed.tv_sec > start.tv_sec
                                          : changed.tv_nsec > start.tv_nsec;
}

const char *finish_build(struct build *build) {
    if (rename(build->draft, build->program) != 0)
        die_unwritable(build->program);
    char *const path = path_of_list(build);
    struct draft list = start_draft(path);
    for (size_t d = 0; d < build->dependencies.count; d++) {
        const char *const dependency = build->dependencies.all[d];
        char *const line = line_for(dependency);
        fprintf(list.out, "%s%s\n", has_changed_since(dependency, build->start) ? "gone" : "",
                line);
        free(line);
    }
    finish_draft(&list);
    free(path);
    remove_now(build->workshop);
    return build->program;
}
