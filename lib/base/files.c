#include "lib/base/files.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

void die_unwritable(const char *path) {
    die(EXIT_FAILED, "cannot write %s: %s; free some space or choose another place", path,
        strerror(errno));
}

FILE *create_file(const char *path) {
    make_parent_folders(path);
    FILE *const file = fopen(path, "we");
    if (!file)
        die_unwritable(path);
    return file;
}

static void flush_file(FILE *file, const char *path) {
    if (fflush(file) != 0 || ferror(file))
        die_unwritable(path);
}

void close_file(FILE *file, const char *path) {
    flush_file(file, path);
    if (fclose(file) != 0)
        die_unwritable(path);
}

int finish_output(int status) {
    flush_file(stdout, "standard output");
    return status;
}

static void refuse_above(const char *path, size_t size, size_t limit) {
    if (size > limit)
        die(EXIT_BAD_INPUT, "%s: larger than the limit of %zu MiB; split it", path, limit >> 20);
}

char *read_file(const char *path, size_t limit, size_t *size) {
    enum { BLOCK_BYTES = 1 << 16 };
    FILE *const file = fopen(path, "re");
    struct stat status;
    if (!file || fstat(fileno(file), &status) != 0)
        die(EXIT_BAD_INPUT, "cannot read %s: %s", path, strerror(errno));
    refuse_above(path, (size_t)status.st_size, limit);

    char *bytes = NULL;
    *size = 0;
    for (size_t blocks = 0; *size == blocks * BLOCK_BYTES; blocks++) {
        bytes = with_room(bytes, blocks, BLOCK_BYTES);
        *size += fread(bytes + *size, 1, BLOCK_BYTES, file);
        refuse_above(path, *size, limit); /* a pipe has no size beforehand */
    }
    if (ferror(file))
        die(EXIT_BAD_INPUT, "cannot read %s: %s", path, strerror(errno));
    fclose(file);
    bytes[*size] = '\0';
    return bytes;
}

bool is_regular_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool same_file(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool has_file(struct texts paths, const char *path) {
    for (size_t i = 0; i < paths.count; i++)
        if (same_file(paths.all[i], path))
            return true;
    return false;
}

char *absolute_path(const char *path) {
    if (*path == '/')
        return text_of("%s", path);
    char *folder = get_current_dir_name();
    if (!folder)
        die(EXIT_FAILED, "cannot find the current folder: %s", strerror(errno));
    extend(&folder, "/%s", path);
    return folder;
}

void make_parent_folders(const char *path) {
    char *const copy = text_of("%s", path);
    const char *const parent = dirname(copy);
    struct stat status;
    if (!same(parent, path) && stat(parent, &status) != 0) {
        make_parent_folders(parent);
        if (mkdir(parent, 0777) != 0 && errno != EEXIST)
            die_unwritable(parent);
    }
    free(copy);
}

struct phrase line_after(const char *path, const char *prefix) {
    struct phrase line, found = {""};
    FILE *const file = fopen(path, "re");
    while (file && !*found.text && fgets(line.text, sizeof line.text, file))
        if (strncmp(line.text, prefix, strlen(prefix)) == 0)
            found = phrase("%.*s", (int)strcspn(line.text + strlen(prefix), "\n"),
                           line.text + strlen(prefix));
    if (file)
        fclose(file);
    return found;
}
