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

static double total_of(struct timing timing) {
    return timing.covered_turns ? mean_ms(timing) * (double)timing.turns : 0;
}

static void add_process(struct timed_program *program, const char *path) {
    size_t size = 0;
    struct times_file *const file = (struct times_file *)read_file(path, sizeof *file, &size);
    if (size < sizeof *file) {
        program->problem = "there was no room for the times; set TMPDIR to a folder that has some";
        free(file);
        return;
    }
    for (size_t k = 0; k < file->kernel_count && k < MOST_KERNELS; k++) {
        const struct kernel_times times = file->kernels[k];
        if (times.timing.turns == 0 || times.symbol_at >= SYMBOL_BYTES)
            continue;
        const char *const symbol = interned(file->symbols + times.symbol_at);
        APPEND(program->kernels, program->count,
               (struct timed_kernel){times, symbol, file->process, k});
        program->total_ms += total_of(times.timing);
    }
    program->total_ms += total_of(file->unlisted) + total_of(file->graphs);
    program->copies_ms += total_of(file->copies);
    if (file->last_ns > file->first_ns + file->tracing_ns)
        program->span_ms += (double)(file->last_ns - file->first_ns - file->tracing_ns) / 1e6;
    if (*file->problem)
        program->problem = interned(file->problem);
    if (*file->device.name && !*program->device.name)
        program->device = file->device;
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

struct timed_program read_times(const char *folder) {
    struct timed_program program = {.failures = read_failures(folder)};
    glob_t files = files_in(folder, "times-");
    for (size_t i = 0; i < files.gl_pathc; i++) {
        add_process(&program, files.gl_pathv[i]);
        unlink(files.gl_pathv[i]);
    }
    globfree(&files);
    return program;
}
