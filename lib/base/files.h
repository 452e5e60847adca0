/* Files and folders. Whatever fails ends the program with the path and the cause. */
#ifndef COALESCE_LIB_BASE_FILES_H
#define COALESCE_LIB_BASE_FILES_H

#include "lib/base/text.h"

/* With errno's reason. */
_Noreturn void die_unwritable(const char *path);

FILE *create_file(const char *path);

/* Notices any earlier write that failed. */
void close_file(FILE *file, const char *path);

/* Returns `status` if all of standard output was written. */
int finish_output(int status);

/* The whole file and a final NUL. One of more than `limit` bytes is bad input. */
char *read_file(const char *path, size_t limit, size_t *size);

bool is_regular_file(const char *path);

/* Whether two paths lead to one existing file. */
bool same_file(const char *a, const char *b);
bool has_file(struct texts paths, const char *path);

/* The same path from the root, with its links unresolved. The caller frees it. */
char *absolute_path(const char *path);

void make_parent_folders(const char *path);

/* The rest of the first line of a file that starts with `prefix`, or "". */
struct phrase line_after(const char *path, const char *prefix);

#endif
