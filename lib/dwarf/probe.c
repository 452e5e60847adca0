/* nvcc hands its arguments to a shell, so none of them comes from the user: folders are reached
 * through links with names of ours, and macros go into the probe's text. */
#include "lib/dwarf/probe.h"

#include <ctype.h>
#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/base/cleanup.h"
#include "lib/base/files.h"
#include "lib/base/installed.h"
#include "lib/base/spawn.h"
#include "lib/base/toolchain.h"
#include "lib/dwarf/preprocessed.h"

#define SIZE_VARIABLE "coalesce_device_size"

struct attempt {
    bool with_nvcc;
    const char *standard;
    const char *tag; /* what goes before the struct's name */
};

/* The user's kernels are compiled by nvcc, so its view counts. C is for what C++ cannot read. */
static const struct attempt attempts[] = {
    {true, "-std=c++17", ""},
    {false, "-std=gnu11", "struct "},
    {false, "-std=gnu11", ""},
    {true, "-std=c++20", ""},
};

static char *in_scratch(const char *name) {
    return text_of("%s/%s", scratch_folder(), name);
}

static void link_to(const char *target, const char *name) {
    char *const real = realpath(target, NULL), *const link = in_scratch(name);
    if (!real || access(real, R_OK) != 0)
        die(EXIT_BAD_INPUT, "cannot read %s: %s", target, strerror(errno));
    make_parent_folders(link);
    if ((unlink(link) != 0 && errno != ENOENT) || symlink(real, link) != 0)
        die(EXIT_FAILED, "cannot create %s: %s", link, strerror(errno));
    free(real);
    free(link);
}

static struct phrase folder_link(size_t kind, size_t number) {
    static const char *const names[FOLDER_KINDS] = {"quoted", "include", "system", "last"};
    return phrase("%s%zu", names[kind], number);
}

/* Links the header under a plain name that is still its own in the compiler's messages. */
static struct phrase link_source(const struct source *source) {
    char *const copy = text_of("%s", source->header);
    const char *const base = basename(copy);
    struct phrase name =
        phrase("%s/%.200s", matches(base, "^[A-Za-z0-9_.-]{1,200}$") ? "beside" : "header", base);
    for (char *c = strchr(name.text, '/') + 1; *c; c++)
        *c = isalnum((unsigned char)*c) || strchr(".-", *c) ? *c : '_';
    link_to(source->header, starts_with(name.text, "header") ? name.text : "readable");
    link_to(dirname(copy), "beside");
    link_to(library_include_folder(), "library");
    for (size_t kind = 0; kind < FOLDER_KINDS; kind++)
        for (size_t i = 0; i < source->folders[kind].count; i++)
            link_to(source->folders[kind].all[i], folder_link(kind, i).text);
    for (size_t i = 0; i < source->forced_includes.count; i++)
        if (access(source->forced_includes.all[i], F_OK) == 0) {
            char *const forced = text_of("%s", source->forced_includes.all[i]);
            link_to(dirname(forced), phrase("forced%zu", i).text);
            free(forced);
        }
    free(copy);
    return name;
}

/* One that is no file is left for the compiler to find. */
static void write_forced_include(FILE *out, const char *path, size_t number) {
    const char *const slash = strrchr(path, '/');
    const bool is_file = access(path, F_OK) == 0;
    const char *const name = is_file && slash ? slash + 1 : path;
    if (!is_one_line(name) || strchr(name, '"'))
        die(EXIT_BAD_INPUT, "C cannot spell the name of the file in -include %s; rename it", path);
    fprintf(out, "#include \"%s%s\"\n", is_file ? phrase("forced%zu/", number).text : "", name);
}

static void write_macro(FILE *out, const char *macro, bool is_defined) {
    char *const definition = macro_definition(macro);
    fprintf(out, "#undef %.*s\n", (int)strcspn(definition, " ("), definition);
    if (is_defined)
        fprintf(out, "#define %s\n\n", definition);
    free(definition);
}

static void write_probe(const struct probe *probe, const char *file, const char *before,
                        const char *after) {
    const struct source *const source = probe->source;
    char *const path = in_scratch(file);
    FILE *const out = create_file(path);
    for (size_t i = 0; i < source->directives.count; i++)
        write_macro(out, source->directives.all[i] + strlen("-D"),
                    starts_with(source->directives.all[i], "-D"));
    for (size_t i = 0; i < source->macros.count; i++)
        write_macro(out, source->macros.all[i], true);
    fputs(before, out);
    for (size_t i = 0; i < source->forced_includes.count; i++)
        write_forced_include(out, source->forced_includes.all[i], i);
    fprintf(out, "#include \"%s\"\n%s", probe->header, after);
    close_file(out, path);
    free(path);
}

/* The two families have different flags for describing a class that nothing constructs. */
static bool is_clang(const char *host) {
    const struct child child = start_program((const char *[]){host, "--version", NULL}, ".");
    if (child.pid < 0)
        die(EXIT_FAILED, "cannot run %s: %s; name a C++ compiler in CXX", host, strerror(errno));
    struct printed printed = finish_program(child);
    const bool found = strstr(printed.output, "clang") != NULL;
    free_printed(&printed);
    return found;
}

/* NULL if it succeeded, or else what it said. Its temporary files are among ours. */
static char *run_compiler(const char *const arguments[]) {
    const struct child compiler = start_in_scratch(arguments);
    if (compiler.pid < 0)
        return text_of("error: cannot run %s: %s; put it on the PATH\n", arguments[0],
                       strerror(errno));
    struct printed printed = finish_program(compiler);
    char *const messages =
        printed.succeeded ? NULL : text_of("%s%s", printed.output, printed.messages);
    free_printed(&printed);
    return messages;
}

/* -isystem would have the compiler name the files by their real paths, so -I stands in for it. That
 * leaves one of its rules to us: a folder that has it and another flag is searched in its place. */
static void add_folders(struct texts *arguments, const struct probe *probe) {
    static const char *const flags[FOLDER_KINDS] = {"-iquote", "-I", "-I", "-idirafter"};
    const struct source *const source = probe->source;
    const bool is_linked_alone = starts_with(probe->header, "header"); /* without its neighbours */
    ADD_TEXT(*arguments, "-Ilibrary");
    ADD_TEXT(*arguments, is_linked_alone ? "-Ibeside" : "-I.");
    for (size_t kind = 0; kind < FOLDER_KINDS; kind++) {
        const bool is_passed_on = probe->attempt->with_nvcc && !same(flags[kind], "-I");
        for (size_t i = 0; i < source->folders[kind].count; i++)
            if (kind == SYSTEM_FOLDER ||
                !has_file(source->folders[SYSTEM_FOLDER], source->folders[kind].all[i]))
                ADD_TEXT(*arguments, interned(phrase("%s%s%s", is_passed_on ? "-Xcompiler=" : "",
                                                     flags[kind], folder_link(kind, i).text)
                                                  .text));
    }
    ADD_TEXT(*arguments, is_linked_alone ? "-I." : "-Ibeside");
}

/* Compiles to probe.o, or only preprocesses to probe.txt. */
static char *compile(const struct probe *probe, const char *before, const char *after,
                     bool only_preprocess) {
    const struct source *const source = probe->source;
    const bool with_nvcc = probe->attempt->with_nvcc;
    const char *const file = with_nvcc ? "probe.cu" : "probe.c", *const host = host_compiler();
    const char *const for_the_host = with_nvcc ? "-Xcompiler=" : "";
    write_probe(probe, file, before, after);
    struct texts arguments = {0};
    if (with_nvcc)
        add_texts(&arguments, nvcc_command());
    if (with_nvcc)
        add_words(&arguments,
                  (const char *[]){"-ccbin", host, "--keep", "--expt-relaxed-constexpr",
                                   "--extended-lambda", "-Xcompiler=-fPIC",
                                   is_clang(host) ? "-Xcompiler=-fstandalone-debug"
                                                  : "-Xcompiler=-femit-class-debug-always",
                                   NULL});
    else
        add_words(&arguments, (const char *[]){host, "-x", "c", "-fPIC", "-save-temps", NULL});
    add_texts(&arguments, with_nvcc ? source->flags : (struct texts){0});
    if (with_nvcc && source->target)
        ADD_TEXT(arguments, interned(phrase("-gencode=arch=compute_%s,code=sm_%s", source->target,
                                            source->target)
                                         .text));
    for (size_t i = 0; i < source->host_flags.count; i++)
        ADD_TEXT(arguments, interned(phrase("%s%s", for_the_host, source->host_flags.all[i]).text));
    const bool has_own_standard =
        source->standard && (strstr(source->standard, "++") != NULL) == with_nvcc;
    const char *const standard = has_own_standard ? source->standard : probe->attempt->standard,
                      *const plus = strstr(standard, "++");
    ADD_TEXT(arguments,
             plus ? interned(phrase("-std=c%s", plus).text) : standard); /* nvcc has no gnu++ */
    add_folders(&arguments, probe);
    add_words(&arguments,
              only_preprocess
                  ? (const char *[]){"-w", "-E", interned(phrase("%s-dD", for_the_host).text), file,
                                     "-o", "probe.txt", NULL}
                  : (const char *[]){"-w", "-g", "-c", file, "-o", "probe.o", NULL});
    ADD_TEXT(arguments, NULL);
    char *const messages = run_compiler(arguments.all);
    free(arguments.all);
    return messages;
}

char *compile_beside(const struct probe *probe, const char *before, const char *after) {
    return compile(probe, before, after, false);
}

static char *scratch_text(const char *name) {
    size_t size = 0;
    char *const path = in_scratch(name), *const text = read_file(path, (size_t)1 << 30, &size);
    free(path);
    return text;
}

char *preprocessed_text(const struct probe *probe) {
    return probe->attempt->with_nvcc ? scratch_text("probe.cpp4.ii") : text_of("%s", "");
}

char *first_error(const struct probe *probe, const char *messages) {
    const char *const error = strstr(messages, "error");
    const char *const previous = error ? memrchr(messages, '\n', (size_t)(error - messages)) : NULL;
    const char *line = previous ? previous + 1 : messages;
    const bool is_in_header = strncmp(line, probe->header, strlen(probe->header)) == 0;
    line += is_in_header ? strlen(probe->header) : 0;
    return text_of("%s%.*s", is_in_header ? probe->source->header : "", (int)strcspn(line, "\n"),
                   line);
}

/* libdw reads a library without having to relocate it. */
static const char *link_probe(void) {
    char *const messages = run_compiler((const char *[]){
        host_compiler(), "-shared", "-nostdlib", "-Wl,--unresolved-symbols=ignore-all",
        "-Wl,--defsym=__dso_handle=0", "probe.o", "-o", "probe.so", NULL});
    if (messages)
        die(EXIT_FAILED, "cannot link the probe; check the compiler in CXX:\n%.4000s", messages);
    return in_scratch("probe.so");
}

/* nvcc has kept the text that it read for the host and for the device, and the device's code. */
static void note_what_was_read(struct probe *probe) {
    const bool with_nvcc = probe->attempt->with_nvcc;
    for (int pass = 0; pass <= with_nvcc; pass++) {
        char *const text = scratch_text(!with_nvcc ? "probe.i"
                                        : pass     ? "probe.cpp1.ii"
                                                   : "probe.cpp4.ii");
        add_files_in(&probe->files, text);
        free(text);
    }
    add_texts(&probe->paths, probe->source->flag_files);
    for (size_t i = 0; i < probe->files.count; i++) {
        const char *const real = realpath(path_in(scratch_folder(), probe->files.all[i]), NULL);
        if (real)
            ADD_TEXT(probe->paths, real);
    }
    if (!with_nvcc)
        return;
    char *const code = scratch_text("probe.ptx");
    const char *const array = strstr(code, SIZE_VARIABLE "[");
    if (!array)
        die(EXIT_FAILED,
            "nvcc wrote no device code for the struct; leave out the flag that keeps it from that");
    probe->device_size = (unsigned)strtoul(array + strlen(SIZE_VARIABLE "["), NULL, 10);
    free(code);
}

/* The header has compiled as C, after nvcc refused it. That stands only if both read the same
 * lines. */
static void check_same_in_c(const struct probe *as_c, const char *refusal) {
    struct probe as_cuda = *as_c;
    as_cuda.attempt = attempts;
    const char *difference = "";
    if (!compile(&as_cuda, READING_STRUCT, "", true)) {
        char *const cuda_text = scratch_text("probe.txt");
        char *const c_text =
            compile(as_c, READING_STRUCT, "", true) ? NULL : scratch_text("probe.txt");
        const char *const line = c_text ? line_in_only_one(cuda_text, c_text) : NULL;
        difference = line ? text_of(" (%s is in only one)", strchr(line, '/') + 1) : NULL;
        free(cuda_text);
        free(c_text);
    }
    if (difference)
        die(EXIT_BAD_INPUT,
            "%s\n%s does not compile as CUDA, and may be another struct as C%s. Pass what it needs "
            "with -I, -D or --compile-commands; or -- -x c if your program has it in C.\n\n%.4000s",
            first_error(as_c, refusal), as_c->source->header, difference, refusal);
}

static char *question_for(const struct probe *probe) {
    return text_of("typedef %s%s coalesce_record;\n"
                   "struct coalesce_pair { coalesce_record record; char "
                   "align[__alignof__(coalesce_record)]; };\n"
                   "struct coalesce_pair *" PROBE_VARIABLE ";\n%s",
                   probe->attempt->tag, probe->source->name,
                   probe->attempt->with_nvcc ? "__device__ char " SIZE_VARIABLE
                                               "[sizeof(coalesce_record)];\n"
                                             : "");
}

struct probe compile_probe(const struct source *source) {
    struct probe probe = {.source = source, .header = interned(link_source(source).text)};
    const bool may_be_c = source->is_c || matches(probe.header, "(/[^.]*|\\.[ch])$");
    char *said = NULL;
    for (probe.attempt = attempts; probe.attempt < attempts + COUNT_OF(attempts); probe.attempt++) {
        if (probe.attempt->with_nvcc ? source->is_c || (said && source->standard) : !may_be_c)
            continue;
        char *const question = question_for(&probe);
        char *const messages = compile_beside(&probe, READING_STRUCT, question);
        free(question);
        if (!messages) {
            note_what_was_read(&probe);
            probe.library = link_probe();
            if (!probe.attempt->with_nvcc && said && !source->is_c)
                check_same_in_c(&probe, said);
            free(said);
            return probe;
        }
        if (said)
            free(messages);
        said = said ? said : messages;
    }
    if (source->entry)
        notice("with the flags of %s:", source->entry);
    const char *const error = first_error(&probe, said ? said : "");
    if (strncmp(error, "probe.cu", strlen("probe.cu")) == 0 &&
        strstr(error, source->name + strspn(source->name, ":")) && !strstr(error, "No such file"))
        die(EXIT_BAD_INPUT, "%s has no struct '%s'; check --struct, and -D if a macro hides it",
            source->header, source->name);
    die(EXIT_BAD_INPUT,
        "%s\n%s does not compile, or has no struct '%s'. Pass what it needs with -I, -D, "
        "--compile-commands, or after --.\n\n%.4000s",
        error, source->header, source->name, said);
}
