#include "lib/dwarf/commands.h"

#include <jansson.h>
#include <libgen.h>
#include <limits.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "lib/base/files.h"
#include "lib/base/spawn.h"
#include "lib/base/toolchain.h"

struct entry {
    size_t number; /* from 1 */
    const char *folder, *file, *path;
    const json_t *json;
    size_t nearness;
};

static const char *text_in(const json_t *entry, const char *key) {
    const char *const text = json_string_value(json_object_get(entry, key));
    return text ? text : "";
}

static bool is_cuda(const struct entry *entry) {
    return matches(entry->file, "\\.cuh?$");
}

/* The header itself, or else CUDA before other code, and the nearer the better. */
static size_t nearness_to(const struct entry *entry, const char *header) {
    char *const from = realpath(entry->path, NULL), *const to = realpath(header, NULL);
    size_t shared = 0;
    while (from && to && from[shared] && from[shared] == to[shared])
        shared++;
    free(from);
    free(to);
    return same_file(entry->path, header) ? SIZE_MAX : shared + (is_cuda(entry) ? PATH_MAX : 0);
}

static int nearer_first(const void *left, const void *right) {
    const struct entry *const a = left, *const b = right;
    if (a->nearness != b->nearness)
        return a->nearness > b->nearness ? -1 : 1;
    return a->number < b->number ? -1 : 1;
}

static struct source source_of(const struct entry *entry, struct source source, const char *path) {
    const json_t *const arguments = json_object_get(entry->json, "arguments");
    struct texts words =
        arguments ? (struct texts){0} : words_of(&source, text_in(entry->json, "command"), path);
    for (size_t i = 0; i < json_array_size(arguments); i++)
        if (json_is_string(json_array_get(arguments, i)))
            ADD_TEXT(words, json_string_value(json_array_get(arguments, i)));
    source.entry = text_of("entry %zu (%s)", entry->number, entry->file);
    source.is_c = matches(entry->file, "\\.c$");
    add_flags(&source, words, entry->folder);
    ADD_TEXT(source.flag_files, path);
    return source;
}

static char *flags_in_words(const struct source *source) {
    const struct texts lists[] = {source->folders[QUOTE_FOLDER],
                                  source->folders[PLAIN_FOLDER],
                                  source->folders[SYSTEM_FOLDER],
                                  source->folders[LAST_FOLDER],
                                  source->forced_includes,
                                  source->directives,
                                  source->flags,
                                  source->host_flags};
    char *text =
        text_of("%d %d %s %s", source->is_c, source->problem != NULL,
                source->standard ? source->standard : "", source->target ? source->target : "");
    for (size_t l = 0; l < COUNT_OF(lists); l++)
        for (size_t i = 0; i < lists[l].count; i++)
            extend(&text, "\n%zu %s", l, lists[l].all[i]);
    return text;
}

/* The host's preprocessor lists what a file includes, and goes on past what it cannot find. */
static struct child start_listing(const struct entry *entry, const struct source *source) {
    struct texts words = {0};
    const char *first[] = {host_compiler(),
                           "-x",
                           source->is_c ? "c" : "c++",
                           "-M",
                           "-MG",
                           "-H",
                           "-w",
                           is_cuda(entry) ? "-D__CUDACC__" : "-U__CUDACC__"};
    add_texts(&words, (struct texts){first, COUNT_OF(first)});
    add_texts(&words, source->directives);
    const struct {
        const char *flag;
        struct texts values;
    } lists[] = {{"-D", source->macros},
                 {"-iquote", source->folders[QUOTE_FOLDER]},
                 {"-I", source->folders[PLAIN_FOLDER]},
                 {"-isystem", source->folders[SYSTEM_FOLDER]},
                 {"-idirafter", source->folders[LAST_FOLDER]},
                 {"-include", source->forced_includes}};
    for (size_t l = 0; l < COUNT_OF(lists); l++)
        for (size_t i = 0; i < lists[l].values.count; i++)
            ADD_TEXT(words, text_of("%s%s", lists[l].flag, lists[l].values.all[i]));
    ADD_TEXT(words, entry->path);
    ADD_TEXT(words, NULL);
    const struct child child = start_program(words.all, ".");
    if (child.pid < 0)
        die(EXIT_FAILED, "cannot run %s; name a C++ compiler in CXX", *words.all);
    free(words.all);
    return child;
}

static bool lists_header(struct child listing, const struct entry *entry,
                         const struct source *source) {
    struct printed printed = finish_program(listing);
    bool found =
        same_file(entry->path, source->header) || has_file(source->forced_includes, source->header);
    for (char *rest = printed.messages, *line; !found && (line = strsep(&rest, "\n"));)
        found = *line == '.' && line[strspn(line, ".")] == ' ' &&
                same_file(line + strspn(line, ".") + 1, source->header);
    free_printed(&printed);
    return found;
}

static struct sources sources_that_include(const struct entry *entries, size_t count,
                                           const struct source *base, const char *path) {
    enum { AT_ONCE = 16 };
    struct sources found = {0};
    struct texts taken = {0};
    for (size_t next = 0; next < count;) {
        struct {
            const struct entry *entry;
            struct source source;
            const char *flags;
            struct child listing;
        } batch[AT_ONCE], *end = batch;
        for (; next < count && end < batch + AT_ONCE; next++) {
            end->entry = &entries[next];
            end->source = source_of(end->entry, *base, path);
            end->flags = flags_in_words(&end->source);
            if (has_text(taken, end->flags))
                continue;
            end->listing = start_listing(end->entry, &end->source);
            end++;
        }
        for (ptrdiff_t k = 0; k < end - batch; k++)
            if (lists_header(batch[k].listing, batch[k].entry, &batch[k].source) &&
                !has_text(taken, batch[k].flags)) {
                ADD_TEXT(taken, batch[k].flags);
                APPEND(found.all, found.count, batch[k].source);
            }
    }
    free(taken.all);
    return found;
}

static const struct entry *entry_named(const struct entry *entries, size_t count, const char *name,
                                       const char *path) {
    const struct entry *found = NULL;
    for (const struct entry *at = entries; at < entries + count; at++) {
        if (!same(phrase("%zu", at->number).text, name) && !same(at->file, name) &&
            !same_file(at->path, name))
            continue;
        if (found)
            die(EXIT_BAD_INPUT,
                "%s compiles %s in entries %zu and %zu; give --entry one of the numbers", path,
                name, found->number, at->number);
        found = at;
    }
    if (!found)
        die(EXIT_BAD_INPUT,
            "%s has no entry %s; give --entry a file that it compiles, or a number up to %zu", path,
            name, count);
    return found;
}

/* An entry may be another compiler's or another toolkit's, with a standard or a target that this
 * nvcc lacks. Neither moves a member on the host, so nvcc's nearest takes its place. */
static void fit_to_nvcc(struct source *source) {
    if (source->is_c)
        return;
    const char *const standard = source->standard ? strstr(source->standard, "++") : NULL;
    if (standard && !nvcc_accepts(phrase("-std=c%s", standard).text)) {
        const char *const nearest = standard[strlen("++")] == '2' ? "-std=c++20" : "-std=c++17";
        notice("nvcc lacks the %s of %s, and reads the struct with %s", source->standard,
               source->entry, nearest);
        source->standard = nearest;
    }
    if (source->target && !nvcc_accepts(phrase("-arch=sm_%s", source->target).text)) {
        notice("nvcc lacks the sm_%s of %s, and reads the struct for its default target",
               source->target, source->entry);
        source->target = NULL;
    }
}

struct sources sources_in(const char *path, const struct source *base, const char *wanted) {
    struct stat status;
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode))
        path = text_of("%s/compile_commands.json", path);
    json_error_t error;
    const json_t *const json =
        json_load_file(path, 0, &error); /* kept, as the flags point into it */
    const size_t count = json_array_size(json);
    if (count == 0)
        die(EXIT_BAD_INPUT,
            "%s has no compile commands%s%s; cmake -DCMAKE_EXPORT_COMPILE_COMMANDS=ON writes them",
            path, json ? "" : ": ", json ? "" : error.text);
    const char *const home = dirname(text_of("%s%s", *path == '/' ? "" : "./", path));
    struct entry *const entries = allocate(count, sizeof *entries);
    for (size_t i = 0; i < count; i++) {
        const json_t *const item = json_array_get(json, i);
        const char *const folder = path_in(home, text_in(item, "directory")), *const file = text_in(
                                                                                  item, "file");
        entries[i] = (struct entry){i + 1, folder, file, path_in(folder, file), item, 0};
        entries[i].nearness = nearness_to(&entries[i], base->header);
    }
    qsort(entries, count, sizeof *entries, nearer_first);

    struct sources found =
        wanted ? (struct sources){0} : sources_that_include(entries, count, base, path);
    if (found.count == 0 && !wanted)
        notice("warning: no file in %s includes %s, so the flags of the nearest may give another "
               "struct than your program has; name the right one with --entry",
               path, base->header);
    if (found.count == 0)
        APPEND(
            found.all, found.count,
            source_of(wanted ? entry_named(entries, count, wanted, path) : entries, *base, path));
    for (size_t i = 0; i < found.count; i++)
        if (!found.all[i].problem)
            fit_to_nvcc(&found.all[i]);
    free(entries);
    return found;
}
