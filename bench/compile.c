#include "bench/compile.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <unistd.h>

#include "bench/build_cache.h"
#include "lib/base/files.h"
#include "lib/base/installed.h"
#include "lib/base/spawn.h"
#include "lib/base/toolchain.h"

/* The words of the command line, sorted by the step that takes them. */
struct recipe {
    struct texts sources;
    struct texts flags;
    struct texts link_inputs;
};

/* nvcc puts its arguments between double quotes, and gives them to a shell. */
static void require_inert(const char *path) {
    if (strpbrk(path, "$`\"\\\n"))
        die(EXIT_BAD_INPUT, "nvcc would run part of the path '%s' as a command: rename it", path);
}

static void add_source(struct recipe *recipe, const char *path) {
    if (!is_regular_file(path) || access(path, R_OK) != 0)
        die(EXIT_BAD_INPUT, "cannot read the file %s", path);
    char *const absolute = absolute_path(path);
    require_inert(absolute);
    free(absolute);
    ADD_TEXT(recipe->sources, *path == '-' ? text_of("./%s", path) : path);
}

static bool has_flag(struct texts flags, const char *pattern) {
    for (size_t f = 0; f < flags.count; f++)
        if (matches(flags.all[f], pattern))
            return true;
    return false;
}

/* As in make: ARCH, else the GPU's own if nvcc knows it, else what this program was built for. */
static const char *architecture_flag(int device) {
    const char *const chosen = getenv("ARCH");
    if (chosen && matches(chosen, "^sm_[0-9]+[a-z]?$"))
        return text_of("-arch=%s", chosen);
    const int capability = capability_of_gpu(device < 0 ? 0 : device);
    const char *const own = text_of("-arch=sm_%d", capability);
    const bool differs = capability > 0 && !same(own, "-arch=" BUILD_ARCH);
    return differs && nvcc_accepts(own) ? own : "-arch=" BUILD_ARCH;
}

static struct recipe recipe_of(const struct options *options) {
    struct recipe recipe = {0};
    for (size_t f = 0; f < options->files.count; f++)
        add_source(&recipe, options->files.all[f]);
    struct texts given = {0};
    for (size_t f = 0; f < options->compiler_flags.count; f++) {
        const char *const word = options->compiler_flags.all[f];
        if (matches(word, "^[^-].*\\.(cu|cc|cpp|cxx)$"))
            add_source(&recipe, word);
        else if (matches(word, "^[^-].*\\.(o|a|so)$"))
            ADD_TEXT(recipe.link_inputs, word);
        else
            ADD_TEXT(given, word);
    }

    /* nvcc warns of a flag that comes twice, so the user's takes the place of ours. */
    if (!has_flag(given, "^(-std|--std)"))
        ADD_TEXT(recipe.flags, "-std=c++17");
    if (!has_flag(given, "^(-O|--optimize)"))
        ADD_TEXT(recipe.flags, "-O3");
    if (!has_flag(given, "^(-arch|--gpu-architecture|-gencode|--generate-code)"))
        ADD_TEXT(recipe.flags, architecture_flag(options->device));
    if (!has_flag(given, "^(-ccbin|--compiler-bindir)"))
        add_words(&recipe.flags, (const char *[]){"-ccbin", host_compiler(), NULL});
    require_inert(library_include_folder());
    add_words(&recipe.flags, (const char *[]){"--extended-lambda", "-Wno-deprecated-gpu-targets",
                                              "-I", library_include_folder(), NULL});
    add_texts(&recipe.flags, given);
    return recipe;
}

/* The values that a flag is given, whether they are attached to it or follow. */
static struct texts values_of_flag(struct texts flags, const char *name) {
    struct texts values = {0};
    for (size_t at = 0; at < flags.count; at++) {
        if (!starts_with(flags.all[at], name))
            continue;
        const char *const attached = flags.all[at] + strlen(name);
        ADD_TEXT(values, *attached || at + 1 == flags.count ? attached : flags.all[at + 1]);
    }
    return values;
}

/* The archives that -L and -l name become part of the program, so they must not change either. */
static struct texts libraries_named_in(struct texts flags) {
    const struct texts folders = values_of_flag(flags, "-L");
    const struct texts names = values_of_flag(flags, "-l");
    struct texts found = {0};
    for (size_t folder = 0; folder < folders.count; folder++)
        for (size_t name = 0; name < names.count; name++) {
            const char *const path = text_of("%s/lib%s.a", folders.all[folder], names.all[name]);
            if (is_regular_file(path))
                ADD_TEXT(found, path);
        }
    free((void *)folders.all);
    free((void *)names.all);
    return found;
}

static struct child start_nvcc(struct texts flags, struct texts more) {
    struct texts command = {0};
    add_texts(&command, nvcc_command());
    add_texts(&command, flags);
    add_texts(&command, more);
    ADD_TEXT(command, NULL);
    const struct child child = spawn(command.all, (struct spawning){.keeps_output = true});
    if (child.pid < 0)
        die(EXIT_FAILED, "cannot run %s: %s", command.all[0], strerror(errno));
    return child;
}

static bool finish_nvcc(struct child child) {
    struct printed printed = finish_program(child);
    fputs(printed.output, stderr);
    fputs(printed.messages, stderr);
    free_printed(&printed);
    return printed.succeeded;
}

/* Compiles the sources side by side, and returns their objects. */
static struct texts compile(const struct recipe *recipe, struct build *build) {
    struct texts objects = {0};
    struct child *const children = allocate(recipe->sources.count, sizeof *children);
    for (size_t s = 0; s < recipe->sources.count; s++) {
        ADD_TEXT(objects, text_of("%s/%zu.o", build->workshop, s));
        struct texts words = {0};
        add_words(&words, (const char *[]){"-c", recipe->sources.all[s], "-o", objects.all[s],
                                           "-MD", "-MF", text_of("%s.d", objects.all[s]), NULL});
        children[s] = start_nvcc(recipe->flags, words);
    }
    bool succeeded = true;
    for (size_t s = 0; s < recipe->sources.count; s++)
        succeeded = finish_nvcc(children[s]) && succeeded;
    if (!succeeded)
        die(EXIT_BAD_INPUT, "nvcc could not compile that; flags for it follow --");
    for (size_t s = 0; s < recipe->sources.count; s++)
        add_dependencies_in(build, phrase("%zu.o.d", s).text);
    free(children);
    return objects;
}

static void link_program(const struct recipe *recipe, struct texts objects, const char *library,
                         const struct build *build) {
    char *const beside = text_of("%s/coalesce", dirname(text_of("%s", library)));
    struct texts words = objects;
    add_texts(&words, recipe->link_inputs);
    add_words(&words, (const char *[]){library, "-L", beside, "-lbenchmark", "-Xlinker",
                                       text_of("\"-rpath=%s\"", beside), "-Xlinker", LINKER_FLAGS,
                                       "-Xcompiler", "-fopenmp", "-o", build->draft, NULL});
    if (!finish_nvcc(start_nvcc(recipe->flags, words)))
        die(EXIT_BAD_INPUT, "nvcc could not link that; libraries and objects follow --");
}

const char *compile_users_files(const struct options *options) {
    const char *const library =
        find_companion("lib/libcoalesce-bench.a", "lib/libcoalesce-bench.a");
    if (!library)
        die(EXIT_FAILED, "libcoalesce-bench.a is missing: run make, or make install, again");
    require_inert(library);
    const struct recipe recipe = recipe_of(options);

    struct texts identity = {0};
    add_texts(&identity, nvcc_command());
    add_texts(&identity, recipe.sources);
    add_texts(&identity, recipe.flags);
    add_texts(&identity, recipe.link_inputs);
    const char *const variables[] = {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "CPATH",
                                     "CPLUS_INCLUDE_PATH", "LIBRARY_PATH"};
    for (size_t v = 0; v < COUNT_OF(variables); v++)
        ADD_TEXT(identity, getenv(variables[v]) ? getenv(variables[v]) : "");
    add_words(&identity, (const char *[]){nvcc_version(), library, absolute_path("."), NULL});
    struct build build = find_build(identity);
    require_inert(build.program);
    if (is_up_to_date(&build))
        return build.program;

    notice("compiling %s%s", recipe.sources.all[0],
           recipe.sources.count > 1 ? " and the rest" : "");
    start_build(&build);
    const struct texts objects = compile(&recipe, &build);
    link_program(&recipe, objects, library, &build);
    ADD_TEXT(build.dependencies, library);
    add_texts(&build.dependencies, recipe.link_inputs);
    add_texts(&build.dependencies, libraries_named_in(recipe.flags));
    return finish_build(&build);
}
