#include "lib/trace/times.h"

#include <stdlib.h>
#include <unistd.h>

#include "lib/base/files.h"
#include "lib/trace/names.h"

glob_t files_in(const char *folder, const char *prefix) {
    char *pattern = text_of("%s", "");
    for (const char *c = folder; *c; c++)
        extend(&pattern, "%s%c", strchr("*?[\\", *c) ? "\\" : "", *c);
    extend(&pattern, "/%s*", prefix);
    glob_t found = {0};
    if (glob(pattern, 0, NULL, &found) == GLOB_NOSPACE)
        die_out_of_memory();
    free(pattern);
    return found;
}

static void add_kernel(struct timed_program *program, struct timed_kernel kernel) {
    program->total_ms += (double)kernel.times.total_ns / 1e6;
    for (struct timed_kernel *at = program->kernels; at < program->kernels + program->count; at++)
        if (at->times.hash == kernel.times.hash && at->times.in_graphs == kernel.times.in_graphs) {
            const struct kernel_times other =
                at->times.longest_ns < kernel.times.longest_ns ? at->times : kernel.times;
            *at = at->times.longest_ns < kernel.times.longest_ns ? kernel : *at;
            at->times.launches += other.launches;
            at->times.total_ns += other.total_ns;
            at->times.grids_differ |=
                other.grids_differ || other.longest_blocks != at->times.longest_blocks;
            return;
        }
    APPEND(program->kernels, program->count, kernel);
}

static void add_process(struct timed_program *program, const char *path) {
    size_t size = 0;
    struct times_file *const file = (struct times_file *)read_file(path, sizeof *file, &size);
    if (size < sizeof *file) {
        program->problem = "there was no room for the times; set TMPDIR to a folder that has some";
        free(file);
        return;
    }
    for (const struct kernel_times *at = file->kernels; at < file->kernels + MOST_KERNELS; at++)
        if (at->launches > 0 && at->symbol_at < SYMBOL_BYTES)
            add_kernel(program,
                       (struct timed_kernel){*at, interned(file->symbols + at->symbol_at), NULL});
    program->total_ms += (double)file->unlisted_ns / 1e6;
    if (file->unlisted_ns > 0 || *file->problem)
        program->problem = *file->problem
                               ? interned(file->problem)
                               : "the program has more different kernels than can be listed";
    for (const struct device_times *at = file->devices; at < file->devices + MOST_DEVICES; at++)
        program->device = at->total_ns > program->device.total_ns ? *at : program->device;
    for (const char *object = file->objects; *object; object += strlen(object) + 1)
        if (!has_text(program->objects, object))
            ADD_TEXT(program->objects, interned(object));
    free(file);
}

static const char *failure_words(long error, const char *symbol) {
    enum { OUT_OF_RESOURCES = 701 };
    char *const name = readable_name(*symbol ? symbol : "a kernel");
    const struct phrase words =
        error == OUT_OF_RESOURCES
            ? phrase("%.80s did not launch, as it needs too many registers for its block", name)
            : phrase("%.80s failed with CUDA error %ld", name, error);
    free(name);
    return interned(words.text);
}

static struct texts read_failures(const char *folder) {
    char *const path = text_of("%s/failures", folder);
    size_t size = 0;
    char *const text = access(path, F_OK) == 0 ? read_file(path, SIZE_MAX, &size) : NULL;
    struct texts failures = {0};
    for (char *rest = text, *line, *symbol; (line = strsep(&rest, "\n")) && *line;) {
        const long error = strtol(line, &symbol, 10);
        const char *const words = failure_words(error, symbol + strspn(symbol, " "));
        if (!has_text(failures, words))
            ADD_TEXT(failures, words);
    }
    free(text);
    free(path);
    return failures;
}

static int by_time(const void *left, const void *right) {
    const struct timed_kernel *const a = left, *const b = right;
    return a->times.total_ns != b->times.total_ns
               ? (a->times.total_ns < b->times.total_ns) - (a->times.total_ns > b->times.total_ns)
               : strcmp(a->symbol, b->symbol);
}

struct timed_program read_times(const char *folder) {
    struct timed_program program = {.failures = read_failures(folder)};
    glob_t files = files_in(folder, "times-");
    for (size_t i = 0; i < files.gl_pathc; i++) {
        add_process(&program, files.gl_pathv[i]);
        unlink(files.gl_pathv[i]);
    }
    globfree(&files);
    if (program.kernels)
        qsort(program.kernels, program.count, sizeof *program.kernels, by_time);
    return program;
}
