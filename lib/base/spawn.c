#include "lib/base/spawn.h"

#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/base/cleanup.h"
#include "lib/base/text.h"

static struct child start(const char *const arguments[], const char *folder,
                          char *const environment[]) {
    struct child child = {-1, memfd_create("output", MFD_CLOEXEC),
                          memfd_create("messages", MFD_CLOEXEC)};
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t ignored_here; /* a program that ignored it would take a cut file for a whole one */
    if (child.output < 0 || child.messages < 0 || posix_spawn_file_actions_init(&actions) ||
        posix_spawn_file_actions_addchdir_np(&actions, folder) ||
        posix_spawn_file_actions_adddup2(&actions, child.output, STDOUT_FILENO) ||
        posix_spawn_file_actions_adddup2(&actions, child.messages, STDERR_FILENO) ||
        sigemptyset(&ignored_here) || sigaddset(&ignored_here, SIGXFSZ) ||
        posix_spawnattr_init(&attributes) ||
        posix_spawnattr_setsigdefault(&attributes, &ignored_here) ||
        posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF))
        die_out_of_memory();
    const int error = posix_spawnp(&child.pid, arguments[0], &actions, &attributes,
                                   (char **)arguments, environment);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    if (error)
        child.pid = -1;
    else
        stop_at_end(child.pid);
    errno = error;
    return child;
}

struct child start_program(const char *const arguments[], const char *folder) {
    return start(arguments, folder, environ);
}

struct child start_in_scratch(const char *const arguments[]) {
    struct texts environment = {0};
    for (char **variable = environ; *variable; variable++)
        if (!starts_with(*variable, "TMPDIR="))
            ADD_TEXT(environment, *variable);
    ADD_TEXT(environment, "TMPDIR=.");
    ADD_TEXT(environment, NULL);
    const struct child child = start(arguments, scratch_folder(), (char **)environment.all);
    free(environment.all);
    return child;
}

static char *take_text(int descriptor, size_t *size) {
    const off_t end = lseek(descriptor, 0, SEEK_END);
    char *const text = allocate((size_t)end + 1, 1);
    if (end < 0 || pread(descriptor, text, (size_t)end, 0) != end || close(descriptor) != 0)
        die(EXIT_FAILED, "cannot read what a program printed: %s", strerror(errno));
    *size = (size_t)end;
    return text;
}

struct printed finish_program(struct child child) {
    int status = 0;
    const bool ended = TEMP_FAILURE_RETRY(waitpid(child.pid, &status, 0)) == child.pid;
    forget_child(child.pid);
    struct printed printed = {.succeeded = ended && WIFEXITED(status) && WEXITSTATUS(status) == 0};
    size_t size = 0;
    printed.messages = take_text(child.messages, &size);
    printed.output = take_text(child.output, &printed.output_size);
    if (WIFSIGNALED(status))
        extend(&printed.messages, "%s\n", strsignal(WTERMSIG(status)));
    return printed;
}

void free_printed(struct printed *printed) {
    free(printed->output);
    free(printed->messages);
}
