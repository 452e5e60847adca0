#include "tools/trace/source.h"

#include <ctype.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/files.h"

enum { LARGEST_SOURCE = 64 << 20, LONGEST_LINE = 200 };

static bool is_a_librarys(const char *file) {
    return matches(
        file,
        "^/usr/(include|lib)/|(^|/)(cccl|crt|site-packages|dist-packages)/|"
        "(^|/)(thrust|cub)/(detail|system|agent|block|device|iterator|thread|warp)/|"
        "include/(c\\+\\+|cuda|cub|thrust|coalesce|cooperative_groups|cutlass|cute)/|"
        "/targets/[^/]*/include/|/(Eigen|glm)/|"
        "(^|/)(sm_[0-9]+_[a-z_]*|device_[a-z_]*functions|cuda_(fp|bf|pipeline|awbarrier)[a-z0-9_]*|"
        "vector_functions|__nv_nvrtc_builtin_header)\\.h(pp)?$");
}

static bool has_hash(const char *symbol, const void *hash) {
    return hash_of_symbol(symbol) == *(const uint64_t *)hash;
}

struct position position_of(const struct line_table *table, const struct site *site) {
    const struct call_chain chain = lines_at(table, has_hash, &site->function, site->offset);
    struct position position = {0};
    for (size_t depth = 0; depth < chain.count; depth++) {
        if (is_a_librarys(chain.lines[depth].file))
            continue;
        position.own = position.own.file ? position.own : chain.lines[depth];
        position.outermost = chain.lines[depth];
    }
    /* A Triton kernel may itself be installed as a package. */
    if (!position.own.file && chain.count > 0 && is_python(chain.lines[chain.count - 1].file))
        position = (struct position){chain.lines[chain.count - 1], chain.lines[chain.count - 1]};
    return position;
}

/* Each file is read once. */
static const char *contents_of(const char *file) {
    static struct texts paths;
    static struct texts contents;
    for (size_t i = 0; i < paths.count; i++)
        if (same(paths.all[i], file))
            return contents.all[i];
    struct stat status;
    const bool is_readable = stat(file, &status) == 0 && S_ISREG(status.st_mode) &&
                             status.st_size < LARGEST_SOURCE && access(file, R_OK) == 0;
    size_t size = 0;
    ADD_TEXT(paths, interned(file));
    ADD_TEXT(contents, is_readable ? read_file(file, LARGEST_SOURCE, &size) : "");
    return contents.all[contents.count - 1];
}

static const char *start_of_line(const char *text, unsigned line) {
    for (; line > 1 && *text; line--) {
        text += strcspn(text, "\n");
        text += *text != '\0';
    }
    return text;
}

/* A control character of the file must not reach a terminal. */
static const char *printable(const char *text, size_t length) {
    char *const copy = text_of("%.*s", (int)utf8_prefix(text, length), text);
    for (char *c = copy; *c; c++)
        *c = iscntrl((unsigned char)*c) ? ' ' : *c;
    for (size_t end = strlen(copy); end > 0 && copy[end - 1] == ' '; end--)
        copy[end - 1] = '\0';
    const char *const lasting = interned(copy);
    free(copy);
    return lasting;
}

const char *text_of_line(struct source_line line) {
    const char *start = start_of_line(contents_of(line.file), line.line);
    start += strspn(start, " \t");
    const size_t length = strcspn(start, "\n");
    return printable(start, length < LONGEST_LINE ? length : LONGEST_LINE);
}

const char *shown_path(const char *file) {
    char *const here = realpath(".", NULL);
    char *const real = realpath(file, NULL);
    const char *shown = real ? real : file;
    if (here && starts_with(shown, here) && shown[strlen(here)] == '/')
        shown += strlen(here) + 1;
    shown = printable(shown, strlen(shown));
    free(here);
    free(real);
    return shown;
}

bool is_python(const char *file) {
    return matches(file, "\\.py$");
}

static bool is_of_a_name(char c) {
    return isalnum((unsigned char)c) || c == '_';
}

/* Returns where the comment or the space at `at` ends. */
static const char *past_blanks(const char *at) {
    for (const char *before = NULL; at != before;) {
        before = at;
        at += strspn(at, " \t\r\n\\");
        const char *const end = starts_with(at, "/*") ? strstr(at, "*/") : NULL;
        at = end ? end + 2 : at;
        at += starts_with(at, "//") || starts_with(at, "# ") ? strcspn(at, "\n") : 0;
    }
    return at;
}

/* A parameter's name is its last word in C, and its first in Python. Neither has it in brackets or
 * after a default. Returns where the parameter ends. */
static const char *add_parameter(struct texts *names, const char *at, bool in_python) {
    const char *name = "";
    bool is_settled = false;
    bool is_constant = false;
    for (int depth = 0; *(at = past_blanks(at)) && (depth > 0 || !strchr(",)", *at));) {
        size_t length = 0;
        while (is_of_a_name(at[length]))
            length++;
        const struct phrase word = phrase("%.*s", (int)length, at);
        if (length > 0 && depth == 0 && !is_settled)
            name = interned(word.text);
        is_constant = is_constant || (in_python && same(word.text, "constexpr"));
        is_settled = is_settled || *at == '=' || (in_python && length > 0);
        depth += (strchr("(<[{", *at) != NULL) - (strchr(")>]}", *at) != NULL);
        at += length ? length : 1;
    }
    if (!is_constant)
        ADD_TEXT(*names,
                 matches(name, "^(const|void|char|int|float|double|__restrict__|)$") ? "" : name);
    return at;
}

struct texts parameter_names(struct source_line within, const char *kernel) {
    const char *const text = contents_of(within.file);
    const char *const limit = start_of_line(text, within.line + 1);
    const bool in_python = is_python(within.file);
    struct texts found = {0};
    for (const char *at = text; *kernel && (at = strstr(at, kernel)) && at < limit; at++) {
        const char *list = past_blanks(at + strlen(kernel));
        if ((at > text && is_of_a_name(at[-1])) || *list != '(')
            continue;
        struct texts names = {0};
        do
            list = add_parameter(&names, list + 1, in_python);
        while (*list == ',');
        /* Only a definition has a body. */
        const bool is_defined = *list == ')' && *past_blanks(list + 1) == (in_python ? ':' : '{');
        free((void *)(is_defined ? found.all : names.all));
        found = is_defined ? names : found;
    }
    return found;
}
