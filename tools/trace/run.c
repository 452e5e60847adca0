#include "tools/trace/run.h"

#include <errno.h>
#include <libgen.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/base/cleanup.h"
#include "lib/base/files.h"
#include "tools/trace/injected/files.h"

volatile sig_atomic_t interrupted;

char *find_library(const char *name) {
    char *const self = realpath("/proc/self/exe", NULL), *found = NULL;
    const char *const folder = self ? dirname(self) : ".", *const places[] = {"",
                                                                              "/../lib/coalesce"};
    for (size_t i = 0; i < COUNT_OF(places) && !found; i++) {
        char *const path = text_of("%s%s/%s", folder, places[i], name);
        found = realpath(path, NULL);
        free(path);
    }
    if (!found)
        die(EXIT_FAILED,
            "%s is missing from %s; `make` builds it where the toolkit has CUPTI and the Compute "
            "Sanitizer API",
            name, folder);
    free(self);
    return found;
}

static pid_t start(char *const arguments[], const struct injection *injection) {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t ignored_here;
    if (setenv("CUDA_INJECTION64_PATH", injection->library, 1) ||
        setenv(FOLDER_VARIABLE, injection->folder, 1) || posix_spawn_file_actions_init(&actions) ||
        posix_spawnattr_init(&attributes) ||
        (injection->input >= 0 &&
         posix_spawn_file_actions_adddup2(&actions, injection->input, STDIN_FILENO)) ||
        (injection->output >= 0 &&
         (posix_spawn_file_actions_adddup2(&actions, injection->output, STDOUT_FILENO) ||
          posix_spawn_file_actions_adddup2(&actions, injection->errors, STDERR_FILENO))) ||
        sigemptyset(&ignored_here) || sigaddset(&ignored_here, SIGXFSZ) ||
        posix_spawnattr_setsigdefault(&attributes, &ignored_here) ||
        posix_spawnattr_setflags(&attributes,
                                 POSIX_SPAWN_SETSIGDEF |
                                     (injection->in_own_group ? POSIX_SPAWN_SETPGROUP : 0)))
        die_out_of_memory();
    pid_t child = 0;
    const int error = posix_spawnp(&child, arguments[0], &actions, &attributes, arguments, environ);
    if (error)
        die(EXIT_BAD_INPUT, "cannot run %s: %s", arguments[0], strerror(error));
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    unsetenv("CUDA_INJECTION64_PATH");
    return child;
}

int run_injected(char *const arguments[], const struct injection *injection) {
    enum {
        POLL_US = 10000,
        GRACE_POLLS = 50
    }; /* a terminal's interrupt has reached the program too */
    const pid_t child = start(arguments, injection);
    stop_at_end(child);
    int status = 0, polls = injection->in_own_group ? GRACE_POLLS : 0;
    for (pid_t ended; (ended = waitpid(child, &status, WNOHANG)) != child; usleep(POLL_US)) {
        if (ended < 0)
            die(EXIT_FAILED, "cannot wait for %s: %s", arguments[0], strerror(errno));
        if (interrupted && polls++ == GRACE_POLLS)
            kill(injection->in_own_group ? -child : child, interrupted);
    }
    forget_child(child);
    return status;
}

struct phrase ending_phrase(int status) {
    return WIFEXITED(status) ? phrase("exited with status %d", WEXITSTATUS(status))
                             : phrase("was killed by signal %d (%s)", WTERMSIG(status),
                                      strsignal(WTERMSIG(status)));
}

char *fresh_folder(void) {
    char *const pattern = text_of("%s/run-XXXXXX", scratch_folder());
    char *const folder = mkdtemp(pattern) ? realpath(pattern, NULL) : NULL;
    if (!folder)
        die_unwritable(pattern);
    free(pattern);
    return folder;
}
