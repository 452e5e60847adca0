#include "lib/base/cleanup.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/base/text.h"

enum { MOST_PENDING = 256 };

/* A fixed table, as a signal handler reads it. A forked child leaves its parent's entries alone. */
static volatile struct pending {
    pid_t owner; /* 0 for a free entry */
    pid_t child;
    const char *path;
} pending[MOST_PENDING];

static volatile sig_atomic_t *volatile deferred_to;

/* nftw and readdir allocate, which a signal handler must not. */
static void remove_tree(int parent, const char *name) {
    const int folder = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    _Alignas(struct dirent64) char entries[2048];
    for (ssize_t size; folder >= 0 && (size = getdents64(folder, entries, sizeof entries)) > 0;)
        for (const char *at = entries; at < entries + size;) {
            const struct dirent64 *const entry = (const struct dirent64 *)at;
            if (!same(entry->d_name, ".") && !same(entry->d_name, ".."))
                remove_tree(folder, entry->d_name);
            at += entry->d_reclen;
        }
    if (folder >= 0)
        close(folder);
    unlinkat(parent, name, folder >= 0 ? AT_REMOVEDIR : 0);
}

void clean_up(void) {
    const pid_t self = getpid();
    for (size_t i = 0; i < MOST_PENDING; i++)
        if (pending[i].owner == self && pending[i].child && kill(pending[i].child, SIGTERM) == 0)
            waitpid(pending[i].child, NULL, 0);
    for (size_t i = 0; i < MOST_PENDING; i++)
        if (pending[i].owner == self && pending[i].path)
            remove_tree(AT_FDCWD, pending[i].path);
}

static void on_signal(int number) {
    if (deferred_to && !*deferred_to && number != SIGPIPE) {
        *deferred_to = number;
        return;
    }
    clean_up();
    signal(number, SIG_DFL);
    raise(number);
}

/* A signal that was ignored from the start, as under nohup, stays ignored. */
static void start_watching(void) {
    static bool watching;
    if (watching)
        return;
    watching = true;
    const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    const struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    bool done = atexit(clean_up) == 0;
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        struct sigaction before;
        done = done && sigaction(endings[i], NULL, &before) == 0 &&
               ((endings[i] != SIGINT && before.sa_handler == SIG_IGN) ||
                sigaction(endings[i], &action, NULL) == 0);
    }
    /* A file over its size limit is then a write error like any other. */
    if (!done || signal(SIGXFSZ, SIG_IGN) == SIG_ERR)
        die(EXIT_FAILED, "cannot handle signals");
}

static void add_pending(pid_t child, const char *path) {
    start_watching();
    size_t i = 0;
    while (i < MOST_PENDING && pending[i].owner)
        i++;
    if (i == MOST_PENDING)
        die(EXIT_FAILED, "too many temporary files at once; please report this");
    pending[i].child = child;
    pending[i].path = path;
    pending[i].owner = getpid();
}

static void drop_pending(pid_t child, const char *path) {
    for (size_t i = 0; i < MOST_PENDING; i++)
        if (pending[i].child == child && pending[i].path == path)
            pending[i].owner = 0;
}

void remove_at_end(const char *path) {
    add_pending(0, path);
}

void keep_path(const char *path) {
    drop_pending(0, path);
}

void remove_now(const char *path) {
    remove_tree(AT_FDCWD, path);
    keep_path(path);
}

void stop_at_end(pid_t child) {
    add_pending(child, NULL);
}

void forget_child(pid_t child) {
    drop_pending(child, NULL);
}

void defer_interrupts(volatile sig_atomic_t *flag) {
    start_watching();
    deferred_to = flag;
}

const char *scratch_folder(void) {
    static char *scratch;
    if (scratch)
        return scratch;
    const char *const parent = getenv("TMPDIR");
    scratch = text_of("%s/coalesce-XXXXXX", parent && *parent ? parent : P_tmpdir);
    if (!mkdtemp(scratch))
        die(EXIT_FAILED, "cannot create %s: %s; set TMPDIR to a folder with room", scratch,
            strerror(errno));
    remove_at_end(scratch);
    return scratch;
}
