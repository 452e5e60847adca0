#include "tools/trace/input.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/base/cleanup.h"
#include "lib/base/files.h"

static bool write_all(int to, const char *bytes, ssize_t size) {
    for (ssize_t written = 0; size > 0 && (written = write(to, bytes, (size_t)size)) > 0;
         size -= written)
        bytes += written;
    return size == 0;
}

/* The first run gets all of it, even if the copy has no room. */
static _Noreturn void copy_input(int copy, int onward) {
    static char buffer[1 << 16];
    bool is_whole = true;
    for (ssize_t size; (size = read(STDIN_FILENO, buffer, sizeof buffer)) > 0;) {
        is_whole = is_whole && write_all(copy, buffer, size);
        if (!write_all(onward, buffer, size))
            break;
    }
    _exit(!is_whole);
}

struct input share_input(void) {
    struct input input = {-1, lseek(STDIN_FILENO, 0, SEEK_CUR), -1, 0};
    if (input.start >= 0 || errno == EBADF || isatty(STDIN_FILENO))
        return input;
    char *const path = text_of("%s/input", scratch_folder());
    int ends[2];
    input.copy = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (input.copy < 0 || pipe2(ends, O_CLOEXEC) != 0 || (input.copier = fork()) < 0)
        die_unwritable(path);
    if (input.copier == 0) {
        close(ends[0]);
        close(STDOUT_FILENO);
        close(STDERR_FILENO);
        copy_input(input.copy, ends[1]);
    }
    stop_at_end(input.copier);
    close(ends[1]);
    free(path);
    input.first = ends[0];
    return input;
}

int input_again(const struct input *input) {
    if (input->copy < 0)
        return input->start >= 0 && !isatty(STDIN_FILENO) &&
                       lseek(STDIN_FILENO, input->start, SEEK_SET) >= 0
                   ? STDIN_FILENO
                   : open("/dev/null", O_RDONLY | O_CLOEXEC);
    int status = 0;
    kill(input->copier, SIGKILL);
    waitpid(input->copier, &status, 0);
    forget_child(input->copier);
    if ((WIFEXITED(status) && WEXITSTATUS(status) != 0) || lseek(input->copy, 0, SEEK_SET) != 0)
        notice("there was no room for a copy of the input, so the second run gets only part; set "
               "TMPDIR");
    return input->copy;
}
