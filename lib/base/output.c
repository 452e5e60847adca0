#include "lib/base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/cleanup.h"
#include "lib/base/files.h"
#include "lib/base/text.h"

static bool is_regular(int descriptor) {
    struct stat status;
    return fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode);
}

/* A file system without locks gives another error, and then there is nothing to go by. */
static void lock_or_die(int descriptor, int kind, const char *path) {
    if (is_regular(descriptor) && flock(descriptor, kind | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        die(EXIT_BAD_INPUT,
            "%s is the same file as another output, of this run or of one that is "
            "still going: give each its own",
            path);
}

void protect_file(const char *path, bool force) {
    struct stat status;
    if (!force && stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0)
        die(EXIT_BAD_INPUT, "%s exists: choose another name, or pass --force to overwrite it",
            path);
}

/* The descriptor is negative if the file exists. */
static struct claim create_claimed(const char *path) {
    make_parent_folders(path);
    const struct claim claim = {path, open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666)};
    if (claim.descriptor < 0 && errno != EEXIST)
        die_unwritable(path);
    if (claim.descriptor >= 0) {
        lock_or_die(claim.descriptor, LOCK_EX, path);
        remove_at_end(path);
    }
    return claim;
}

struct claim claim_file(const char *path, bool force) {
    struct claim claim = path ? create_claimed(path) : (struct claim){NULL, -1};
    if (!path || claim.descriptor >= 0)
        return claim;
    claim.descriptor = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (claim.descriptor < 0)
        die_unwritable(path);
    lock_or_die(claim.descriptor, LOCK_EX, path);
    protect_file(path, force);
    return claim;
}

struct claim claim_new_csv(const char *stem) {
    for (unsigned number = 1;; number++) {
        char *const path = text_of("%s%s.csv", stem, number > 1 ? phrase("-%u", number).text : "");
        const struct claim claim = create_claimed(path);
        if (claim.descriptor >= 0)
            return claim;
        free(path);
    }
}

void start_claimed(const struct claim *claim) {
    if (is_regular(claim->descriptor) && ftruncate(claim->descriptor, 0) != 0)
        die_unwritable(claim->path);
    keep_path(claim->path);
}

enum contents { OTHER_CONTENTS, RESULT_ROWS, SAMPLES };

/* Results and traces have our columns in a line near their top,
 * and samples are Google Benchmark's JSON. */
static enum contents contents_of(const char *path) {
    struct stat status;
    FILE *const file =
        stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;
    if (!file)
        return OTHER_CONTENTS;
    lock_or_die(fileno(file), LOCK_SH, path);
    char start[8192], *rest = start;
    start[fread(start, 1, sizeof start - 1, file)] = '\0';
    fclose(file);
    if (strncmp(start, "{\n  \"context\"", strlen("{\n  \"context\"")) == 0)
        return SAMPLES;
    for (char *line; (line = strsep(&rest, "\r\n"));)
        if (strcasestr(line, "record_bytes") &&
            (strcasestr(line, "median_ms") || strcasestr(line, "total_ms")))
            return RESULT_ROWS;
    return OTHER_CONTENTS;
}

static void refuse_if(bool holds_results, const char *path) {
    if (holds_results)
        die(EXIT_BAD_INPUT, "this would overwrite the results in %s: choose another name", path);
}

void protect_results(const char *path) {
    refuse_if(contents_of(path) != OTHER_CONTENTS, path);
}

void protect_csv(const char *path) {
    refuse_if(contents_of(path) == RESULT_ROWS, path);
}

struct draft start_draft(const char *path) {
    protect_results(path);
    struct stat earlier;
    const bool exists = stat(path, &earlier) == 0;
    if (exists && !S_ISREG(earlier.st_mode)) /* a device or a pipe */
        return (struct draft){create_file(path), text_of("%s", path), NULL};

    char *const behind_links = realpath(path, NULL);
    struct draft draft = {.path = behind_links ? behind_links : text_of("%s", path)};
    draft.temporary = text_of("%s.%d.part", draft.path, (int)getpid());
    remove_at_end(draft.temporary);
    make_parent_folders(path);
    draft.out = fopen(draft.temporary, "we");
    if (!draft.out || (exists && (access(path, W_OK) != 0 ||
                                  fchmod(fileno(draft.out), earlier.st_mode & 0777) != 0)))
        die_unwritable(path);
    return draft;
}

void finish_draft(struct draft *draft) {
    close_file(draft->out, draft->path);
    if (draft->temporary) {
        if (rename(draft->temporary, draft->path) != 0)
            die_unwritable(draft->path);
        keep_path(draft->temporary);
    }
    free(draft->path);
    free(draft->temporary);
}
