#include "lib/base/toolchain.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/base/files.h"
#include "lib/base/spawn.h"

/* Compilers run in other folders, where a relative path would lead nowhere. A link keeps its name,
 * by which ccache knows what to run. */
static const char *from_any_folder(const char *word) {
    if (!strchr(word, '/') || access(word, X_OK) != 0)
        return word;
    return absolute_path(word);
}

static struct texts command_of(const char *variable, const char *of_the_build, const char *usual) {
    const char *command = getenv(variable);
    if (!command || !*command)
        command = access(of_the_build, X_OK) == 0 ? of_the_build : usual;
    struct texts words = {0};
    if (access(command, X_OK) == 0) { /* A path may have a space in it. */
        ADD_TEXT(words, from_any_folder(command));
        return words;
    }
    for (char *rest = text_of("%s", command), *word; (word = strsep(&rest, " \t"));)
        if (*word)
            ADD_TEXT(words, from_any_folder(word));
    if (words.count == 0)
        ADD_TEXT(words, usual);
    return words;
}

const char *host_compiler(void) {
    static const char *compiler;
    if (compiler)
        return compiler;
    const struct texts words = command_of("CXX", BUILD_CXX, "g++");
    compiler = words.all[0];
    for (size_t i = 1; i < words.count && *words.all[i] != '-'; i++)
        compiler = words.all[i];
    free(words.all);
    return compiler;
}

static struct {
    struct texts command;
    const char *version;
} nvcc;

static struct printed run_nvcc(const char *const flags[]) {
    struct texts arguments = {0};
    add_texts(&arguments, nvcc.command);
    add_words(&arguments, flags);
    ADD_TEXT(arguments, NULL);
    const struct child child = start_in_scratch(arguments.all);
    free(arguments.all);
    if (child.pid < 0)
        return (struct printed){.messages = text_of("%s\n", strerror(errno))};
    return finish_program(child);
}

struct texts nvcc_command(void) {
    if (nvcc.version)
        return nvcc.command;
    nvcc.command = command_of("NVCC", BUILD_NVCC, "nvcc");
    const struct printed printed = run_nvcc((const char *[]){"--version", NULL});
    if (printed.succeeded && strstr(printed.output, "Cuda compilation tools")) {
        nvcc.version = printed.output;
        return nvcc.command;
    }
    const char *const chosen = getenv("NVCC");
    const char *const cause = *printed.messages ? printed.messages : "it gives no CUDA release";
    const int cause_length = (int)strcspn(cause, "\n");
    if (chosen && *chosen)
        die(EXIT_FAILED, "NVCC is '%s', which does not run nvcc (%.*s); correct it, or unset it",
            chosen, cause_length, cause);
    die(EXIT_FAILED, "cannot run nvcc (%.*s); put it on the PATH, or name it in NVCC", cause_length,
        cause);
}

const char *nvcc_version(void) {
    nvcc_command();
    return nvcc.version;
}

bool nvcc_accepts(const char *flag) {
    nvcc_command();
    struct printed printed = run_nvcc((const char *[]){"-ccbin", host_compiler(), flag, "--dryrun",
                                                       "-c", "-x", "cu", "/dev/null", NULL});
    free_printed(&printed);
    return printed.succeeded;
}
