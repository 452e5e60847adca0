#include "base/spawn.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

pid_t start_program(const char *const arguments[], const char *folder, const char *log) {
    posix_spawn_file_actions_t actions;
    pid_t program = -1;
    int error = posix_spawn_file_actions_init(&actions);
    if (!error)
        error = posix_spawn_file_actions_addchdir_np(&actions, folder);
    if (!error && log)
        error = posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, log,
                                                 O_WRONLY | O_CREAT | O_TRUNC, 0600);
    if (!error)
        error = posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    if (!error)
        error = posix_spawnp(&program, arguments[0], &actions, NULL, (char **)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    errno = error;
    return error ? -1 : program;
}

bool finish_program(pid_t program) {
    int status = 0;
    return TEMP_FAILURE_RETRY(waitpid(program, &status, 0)) == program && WIFEXITED(status) &&
           WEXITSTATUS(status) == 0;
}
