#include "lib/base/spawn.h"

#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/base/cleanup.h"
#include "lib/base/text.h"

static bool is_replaced(const char *variable, struct texts variables) {
    for (size_t i = 0; i < variables.count; i++)
        if (strncmp(variable, variables.all[i], strcspn(variables.all[i], "=") + 1) == 0)
            return true;
    return false;
}

static struct texts environment_with(struct texts variables) {
    struct texts environment = {0};
    for (char **variable = environ; *variable; variable++)
        if (!is_replaced(*variable, variables))
            ADD_TEXT(environment, *variable);
    add_texts(&environment, variables);
    ADD_TEXT(environment, NULL);
    return environment;
}

static void require(bool succeeded) {
    if (!succeeded)
        die_out_of_memory();
}

static int memory_file_as(int stream, posix_spawn_file_actions_t *actions) {
    const int file = memfd_create("printed", MFD_CLOEXEC);
    require(file >= 0 && posix_spawn_file_actions_adddup2(actions, file, stream) == 0);
    return file;
}

struct child spawn(const char *const arguments[], struct spawning how) {
    struct child child = {-1, -1, -1, how.in_own_group};
    posix_spawn_file_actions_t actions;
    require(posix_spawn_file_actions_init(&actions) == 0);
    if (how.folder)
        require(posix_spawn_file_actions_addchdir_np(&actions, how.folder) == 0);
    if (how.input > 0)
        require(posix_spawn_file_actions_adddup2(&actions, how.input, STDIN_FILENO) == 0);
    if (how.keeps_output) {
        child.output = memory_file_as(STDOUT_FILENO, &actions);
        child.messages = memory_file_as(STDERR_FILENO, &actions);
    }

    /* We ignore this signal, and a program that did too would take a cut file for a whole one. */
    sigset_t restored;
    require(sigemptyset(&restored) == 0 && sigaddset(&restored, SIGXFSZ) == 0);
    posix_spawnattr_t attributes;
    const short flags = POSIX_SPAWN_SETSIGDEF | (how.in_own_group ? POSIX_SPAWN_SETPGROUP : 0);
    require(posix_spawnattr_init(&attributes) == 0);
    require(posix_spawnattr_setsigdefault(&attributes, &restored) == 0);
    require(posix_spawnattr_setflags(&attributes, flags) == 0);

    const struct texts environment = environment_with(how.variables);
    const int error = posix_spawnp(&child.pid, arguments[0], &actions, &attributes,
                                   (char **)arguments, (char **)environment.all);
    free(environment.all);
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
    return spawn(arguments, (struct spawning){.folder = folder, .keeps_output = true});
}

struct child start_in_scratch(const char *const arguments[]) {
    const char *variables[] = {"TMPDIR=."};
    return spawn(arguments, (struct spawning){.folder = scratch_folder(),
                                              .variables = {variables, COUNT_OF(variables)},
                                              .keeps_output = true});
}

static char *take_text(int descriptor, size_t *size) {
    *size = 0;
    if (descriptor < 0)
        return text_of("%s", "");
    const off_t end = lseek(descriptor, 0, SEEK_END);
    char *const text = allocate((size_t)end + 1, 1);
    if (end < 0 || pread(descriptor, text, (size_t)end, 0) != end || close(descriptor) != 0)
        die(EXIT_FAILED, "cannot read what a program printed: %s", strerror(errno));
    *size = (size_t)end;
    return text;
}

static int wait_for(struct child child, const volatile sig_atomic_t *interrupt) {
    enum { POLL_US = 10000, GRACE_POLLS = 50 };
    /* A terminal's interrupt has reached the program too, unless it is in a group of its own. */
    int polls = child.in_own_group ? GRACE_POLLS : 0;
    for (;;) {
        int status = 0;
        const pid_t ended =
            TEMP_FAILURE_RETRY(waitpid(child.pid, &status, interrupt ? WNOHANG : 0));
        if (ended == child.pid)
            return status;
        if (ended < 0)
            die(EXIT_FAILED, "cannot wait for a program: %s", strerror(errno));
        if (interrupt && *interrupt && polls++ == GRACE_POLLS)
            kill(child.in_own_group ? -child.pid : child.pid, *interrupt);
        usleep(POLL_US);
    }
}

struct printed finish_or_interrupt(struct child child, const volatile sig_atomic_t *interrupt) {
    struct printed printed = {.status = wait_for(child, interrupt)};
    forget_child(child.pid);
    printed.succeeded = WIFEXITED(printed.status) && WEXITSTATUS(printed.status) == 0;
    size_t size = 0;
    printed.messages = take_text(child.messages, &size);
    printed.output = take_text(child.output, &printed.output_size);
    if (WIFSIGNALED(printed.status))
        extend(&printed.messages, "%s\n", strsignal(WTERMSIG(printed.status)));
    return printed;
}

struct printed finish_program(struct child child) {
    return finish_or_interrupt(child, NULL);
}

struct phrase ending_phrase(int status) {
    if (WIFEXITED(status))
        return phrase("exited with status %d", WEXITSTATUS(status));
    return phrase("was killed by signal %d (%s)", WTERMSIG(status), strsignal(WTERMSIG(status)));
}

void free_printed(struct printed *printed) {
    free(printed->output);
    free(printed->messages);
}
