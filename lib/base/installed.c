#include "lib/base/installed.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>

#include "lib/base/text.h"

static char *resolved(const char *folder, const char *between, const char *name) {
    char *const path = text_of("%s/%s%s", folder, between, name);
    char *const real = realpath(path, NULL);
    free(path);
    return real;
}

char *find_companion(const char *in_build, const char *in_prefix) {
    char *const self = realpath("/proc/self/exe", NULL);
    if (!self)
        die(EXIT_FAILED, "cannot find this program's own file: %s", strerror(errno));
    const char *const folder = dirname(self);
    char *found = resolved(folder, "", in_build);
    if (!found)
        found = resolved(folder, "../", in_prefix);
    free(self);
    return found;
}

const char *library_include_folder(void) {
    static const char *folder;
    if (folder)
        return folder;
    char *const headers = find_companion("include/coalesce", "include/coalesce");
    if (!headers)
        die(EXIT_FAILED, "the library's headers are not in ../include/coalesce from this program: "
                         "install it with make install, which copies them too");
    folder = dirname(headers);
    return folder;
}
