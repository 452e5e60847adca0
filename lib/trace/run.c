#include "lib/trace/run.h"

#include <errno.h>
#include <stdlib.h>

#include "lib/base/cleanup.h"
#include "lib/base/files.h"
#include "lib/base/installed.h"
#include "lib/trace/files.h"

volatile sig_atomic_t interrupted;

char *find_library(const char *name) {
    char *const found = find_companion(name, phrase("lib/coalesce/%s", name).text);
    if (!found)
        die(EXIT_FAILED,
            "%s is missing; `make` builds it where the toolkit has CUPTI and the Compute Sanitizer "
            "API",
            name);
    return found;
}

struct printed run_injected(const char *const arguments[], const char *library, const char *folder,
                            struct spawning how) {
    char *const variables[] = {text_of("CUDA_INJECTION64_PATH=%s", library),
                               text_of(FOLDER_VARIABLE "=%s", folder)};
    how.variables = (struct texts){(const char **)variables, COUNT_OF(variables)};
    const struct child child = spawn(arguments, how);
    if (child.pid < 0)
        die(EXIT_BAD_INPUT, "cannot run %s: %s", arguments[0], strerror(errno));
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        free(variables[i]);
    return finish_or_interrupt(child, &interrupted);
}

char *fresh_folder(void) {
    char *const pattern = text_of("%s/run-XXXXXX", scratch_folder());
    char *const folder = mkdtemp(pattern) ? realpath(pattern, NULL) : NULL;
    if (!folder)
        die_unwritable(pattern);
    free(pattern);
    return folder;
}
