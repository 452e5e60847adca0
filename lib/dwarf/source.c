#include "lib/dwarf/source.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>
#include <wordexp.h>

#include "lib/base/files.h"

#define MACRO_PATTERN "^[A-Za-z_][A-Za-z0-9_$]*($|[=(])"

/* The host's flags that move members or define macros, and nvcc's own. */
#define HOST_LAYOUT_FLAGS                                                                          \
    "^-(m(arch=|cpu=|(no-)?(avx|sse|fma)|ms-bitfields|align-double|long-double)|pthread$|"         \
    "f(no-)?(short-|pack-struct|(un)?signed-|openmp$|fast-math|ms-extensions|rtti|exceptions))"
#define NVCC_MACRO_FLAGS "^-(G|-device-debug|-?use_fast_math)$"

/* These change only warnings, or where the debug information goes, which the probe decides. */
#define UNWANTED_HOST_FLAGS "^-(g|W|f(no-)?(debug-|lto|emit-struct-debug))"

char *macro_definition(const char *macro) {
    const size_t name = strcspn(macro, "=");
    return text_of("%.*s %s", (int)name, macro, macro[name] ? macro + name + 1 : "1");
}

static const char bad_macro[] = "-D takes NAME or NAME=VALUE, on one line. To nvcc a comma starts "
                                "the next macro, unless it is written \\,";

static bool is_macro(const char *macro) {
    return is_one_line(macro) && matches(macro, MACRO_PATTERN);
}

static void note_problem(struct source *source, const char *problem) {
    if (!source->problem)
        source->problem = problem;
}

void check_source(const struct source *source) {
    if (!source->name || !*source->name || !is_one_line(source->name) ||
        strpbrk(source->name, ";{}#/\\\"'@"))
        die(EXIT_BAD_INPUT, "--struct takes the name of a type in the header, such as render::Ray");
}

/* nvcc splits a value at each comma that has no backslash and is outside double quotes. */
static struct texts list_of(const char *value) {
    struct texts items = {0};
    char *out = text_of("%s", value);
    ADD_TEXT(items, out);
    for (bool is_quoted = false; *value; value++) {
        is_quoted ^= *value == '"';
        if (*value == ',' && !is_quoted) {
            *out++ = '\0';
            ADD_TEXT(items, out);
        } else {
            value += *value == '\\' && value[1];
            *out++ = *value;
        }
    }
    *out = '\0';
    return items;
}

void add_folder(struct source *source, const char *value) {
    add_texts(&source->folders[PLAIN_FOLDER],
              access(value, F_OK) == 0 ? (struct texts){&value, 1} : list_of(value));
}

void add_macro(struct source *source, const char *value) {
    if (matches(value, "^[A-Za-z_]\\w*(=[^,()\"'\\]*)?(,[A-Za-z_]\\w*(=[^,()\"'\\]*)?)+$"))
        add_texts(&source->macros, list_of(value));
    else if (is_macro(value))
        ADD_TEXT(source->macros, value);
    else
        die(EXIT_BAD_INPUT, "%s", bad_macro);
}

const char *path_in(const char *folder, const char *path) {
    return *path == '/' || !folder ? path : text_of("%s/%s", folder, path);
}

static void blank_out(char *text, const char *characters) {
    for (char *found; (found = strpbrk(text, characters));)
        *found = ' ';
}

struct texts words_of(struct source *source, const char *command, const char *origin) {
    char *const flat = text_of("%s", command);
    blank_out(flat, "\r\n");
    wordexp_t words;
    if (wordexp(flat, &words, WRDE_NOCMD) != 0) {
        note_problem(source, text_of("%s has a command that needs a shell; pass its flags after -- "
                                     "instead",
                                     origin));
        /* What is left of it still tells where its file finds its headers. */
        blank_out(flat, "|&;<>(){}$`'\"\\");
        if (wordexp(flat, &words, WRDE_NOCMD) != 0)
            die_out_of_memory();
    }
    free(flat);
    return (struct texts){(const char **)words.we_wordv, words.we_wordc};
}

enum meaning {
    INCLUDE_QUOTED = QUOTE_FOLDER,
    INCLUDE = PLAIN_FOLDER,
    INCLUDE_SYSTEM = SYSTEM_FOLDER,
    INCLUDE_LAST = LAST_FOLDER,
    FORCED_INCLUDE = FOLDER_KINDS,
    DEFINE,
    UNDEFINE,
    OPTIONS_FILE,
    FIRST_SINGLE, /* to nvcc, the value of each one above is a list of values */
    FOR_THE_HOST = FIRST_SINGLE,
    FOR_THE_PREPROCESSOR,
    STANDARD,
    LANGUAGE,
    TARGET,
    RELOCATABLE,
    IGNORED,
};

/* The flags that take a value. It follows, or comes after =, or is joined to the short name. */
static const struct flag {
    const char *name, *long_name;
    enum meaning meaning;
    bool joins;
} known_flags[] = {
    {"-I", "--include-path", INCLUDE, true},
    {"-iquote", "", INCLUDE_QUOTED, true},
    {"-isystem", "--system-include", INCLUDE_SYSTEM, true},
    {"-idirafter", "", INCLUDE_LAST, true},
    {"-include", "--pre-include", FORCED_INCLUDE, false},
    {"-imacros", "", FORCED_INCLUDE, false},
    {"-D", "--define-macro", DEFINE, true},
    {"-U", "--undefine-macro", UNDEFINE, true},
    {"-optf", "--options-file", OPTIONS_FILE, false},
    {"@", "", OPTIONS_FILE, true},
    {"-Xcompiler", "--compiler-options", FOR_THE_HOST, false},
    {"-Wp,", "", FOR_THE_PREPROCESSOR, true},
    {"-Xpreprocessor", "", FOR_THE_PREPROCESSOR, false},
    {"-std", "--std", STANDARD, false},
    {"-x", "--x", LANGUAGE, false},
    {"-gencode", "--generate-code", TARGET, false},
    {"-arch", "--gpu-architecture", TARGET, false},
    {"-rdc", "--relocatable-device-code", RELOCATABLE, false},
    {"-code", "--gpu-code", IGNORED, false},
    {"-Xptxas", "--ptxas-options", IGNORED, false},
    {"-Xlinker", "--linker-options", IGNORED, false},
    {"-o", "--output-file", IGNORED, false},
};

/* Wherever they stand, the flags for nvcc's host compiler count first and those for the
 * preprocessor last, so they are collected apart. */
struct command {
    struct source *own, *host, *preprocessor;
    const char *folder;
    bool is_nvcc;
    unsigned depth; /* of files of options */
};

static const char *safe(struct command command, const char *flag) {
    if (!matches(flag, "^-[A-Za-z0-9_=+,.:/-]*$"))
        note_problem(command.own,
                     text_of("'%s' is no flag that can be passed on: join a flag and its value "
                             "with =, and use no quotes or spaces",
                             flag));
    return text_of("%s", flag);
}

static void read_words(struct command command, struct texts words);

static void add_file(struct command command, const char *path) {
    enum { DEEPEST = 16 };
    if (++command.depth > DEEPEST) {
        note_problem(command.own,
                     text_of("%s includes itself as a file of options; remove that line", path));
        return;
    }
    if (access(path, R_OK) != 0) {
        note_problem(command.own, text_of("cannot read %s: %s", path, strerror(errno)));
        return;
    }
    size_t size = 0;
    char *const text = read_file(path, 1 << 20, &size);
    ADD_TEXT(command.own->flag_files, path);
    read_words(command, words_of(command.own, text, path));
    free(text);
}

/* All at once, as a flag's value may be the next item. */
static void add_host_words(struct command command, struct texts items) {
    struct texts words = {0};
    for (size_t i = 0; i < items.count; i++)
        add_texts(&words, words_of(command.own, items.all[i], "-Xcompiler"));
    command.is_nvcc = false;
    read_words(command, words);
    free(words.all);
}

/* One target is enough to read the code, and the last counts. */
static void add_target(struct source *source, const char *value) {
    const char *const compute = strstr(value, "compute_"), *const target =
                                                               compute ? compute
                                                                       : strstr(value, "sm_");
    if (!target)
        return;
    const char *const number = strchr(target, '_') + 1;
    source->target = text_of("%.*s", (int)strspn(number, "0123456789af"), number);
}

static void add_value(struct command command, enum meaning meaning, const char *value) {
    struct source *const source = command.is_nvcc ? command.own : command.host;
    const char *const path = path_in(command.folder, value);
    const bool exists = access(path, F_OK) == 0;
    switch (meaning) {
    case INCLUDE_QUOTED:
    case INCLUDE:
    case INCLUDE_SYSTEM:
    case INCLUDE_LAST:
        if (exists || !command.folder)
            ADD_TEXT(source->folders[meaning], path);
        break;
    case FORCED_INCLUDE: ADD_TEXT(source->forced_includes, exists ? path : value); break;
    case DEFINE:
    case UNDEFINE:
        if (is_macro(value))
            ADD_TEXT(source->directives, text_of("-%c%s", meaning == DEFINE ? 'D' : 'U', value));
        else
            note_problem(command.own, bad_macro);
        break;
    case OPTIONS_FILE: add_file(command, path); break;
    case FOR_THE_HOST: add_host_words(command, list_of(value)); break;
    case FOR_THE_PREPROCESSOR:
        command.host = command.preprocessor;
        add_host_words(command, list_of(value));
        break;
    case STANDARD:
        command.own->standard = safe(command, phrase("-std=%s", value).text);
        command.own->is_c = !strstr(value, "++");
        break;
    case LANGUAGE: command.own->is_c = same(value, "c"); break;
    case TARGET: add_target(command.own, value); break;
    case RELOCATABLE:
        ADD_TEXT(command.own->flags, safe(command, phrase("-rdc=%s", value).text));
        break;
    case IGNORED: break;
    }
}

/* What comes after the flag's name in this word, or NULL if it is another flag. */
static const char *rest_of(const char *word, const struct flag *flag) {
    const bool is_long = *flag->long_name && starts_with(word, flag->long_name);
    if (!is_long && !starts_with(word, flag->name))
        return NULL;
    const char *const rest = word + strlen(is_long ? flag->long_name : flag->name);
    return !*rest || *rest == '=' || (flag->joins && !is_long) ? rest : NULL;
}

static void add_switch(struct command command, const char *word) {
    if (same(word, "-dc") || same(word, "--device-c"))
        add_value(command, RELOCATABLE, "true");
    else if (matches(word, HOST_LAYOUT_FLAGS "|^-O([0-3sg]|fast)?$") ||
             (!command.folder && !command.is_nvcc && !matches(word, UNWANTED_HOST_FLAGS)))
        ADD_TEXT(command.own->host_flags, safe(command, word));
    else if (command.is_nvcc && (!command.folder || matches(word, NVCC_MACRO_FLAGS)))
        ADD_TEXT(command.own->flags, safe(command, word));
}

static void read_words(struct command command, struct texts words) {
    for (size_t i = 0; i < words.count; i++) {
        const struct flag *flag = known_flags;
        const char *rest = NULL;
        while (flag < known_flags + COUNT_OF(known_flags) && !(rest = rest_of(words.all[i], flag)))
            flag++;
        if (!rest) {
            add_switch(command, words.all[i]);
            continue;
        }
        if (!*rest && i + 1 == words.count) {
            note_problem(command.own, text_of("the compiler flag %s needs a value", words.all[i]));
            return;
        }
        const char *value = *rest ? rest + (*rest == '=') : words.all[++i];
        const bool is_list = command.is_nvcc && flag->meaning < FIRST_SINGLE;
        const struct texts values = is_list ? list_of(value) : (struct texts){&value, 1};
        for (size_t v = 0; v < values.count; v++)
            if (*values.all[v])
                add_value(command, flag->meaning, values.all[v]);
    }
}

static void add_lists(struct source *to, const struct source *from) {
    for (size_t kind = 0; kind < FOLDER_KINDS; kind++)
        add_texts(&to->folders[kind], from->folders[kind]);
    add_texts(&to->forced_includes, from->forced_includes);
    add_texts(&to->directives, from->directives);
    add_texts(&to->flags, from->flags);
    add_texts(&to->host_flags, from->host_flags);
    add_texts(&to->flag_files, from->flag_files);
}

void add_flags(struct source *source, struct texts words, const char *folder) {
    bool is_nvcc = !folder;
    for (size_t i = 0; i < words.count && *words.all[i] != '-'; i++) /* also after ccache */
        is_nvcc = is_nvcc || matches(words.all[i], "(^|/)nvcc[^/]*$");
    struct source own = {.standard = source->standard,
                         .target = source->target,
                         .is_c = source->is_c,
                         .problem = source->problem},
                  host = {0}, preprocessor = {0};
    read_words((struct command){&own, &host, &preprocessor, folder, is_nvcc, 0}, words);
    /* New lists, as another copy of the source may share the present ones. */
    struct source whole = {
        source->header,       source->name,     .macros = source->macros, .standard = own.standard,
        .target = own.target, .is_c = own.is_c, .entry = source->entry,   .problem = own.problem};
    add_lists(&whole, source);
    add_lists(&whole, &host);
    add_lists(&whole, &own);
    add_lists(&whole, &preprocessor);
    *source = whole;
}
