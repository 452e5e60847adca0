#include "lib/trace/names.h"

#include <ctype.h>
#include <stdlib.h>

#include "lib/base/text.h"

/* NOLINTNEXTLINE(bugprone-reserved-identifier): the C++ library's, which has no header for C */
char *__cxa_demangle(const char *symbol, char *buffer, size_t *size, int *status);

/* Where the bracket opens that closes just before `end`. */
static char *opening(char *start, char *end, char open, char close) {
    for (int depth = 0; end > start;) {
        depth += (end[-1] == close) - (end[-1] == open);
        end--;
        if (depth == 0)
            break;
    }
    return end;
}

/* The start of the scope that ends at `end`: a name, with any arguments, or a part in brackets. */
static char *scope_before(char *start, char *end) {
    while (end > start && strchr(">)}", end[-1]))
        end = opening(start, end, strchr("><)(}{", end[-1])[1], end[-1]);
    while (end > start && (isalnum((unsigned char)end[-1]) || end[-1] == '_'))
        end--;
    return end;
}

static char *demangled(const char *symbol) {
    return starts_with(symbol, "_Z") ? __cxa_demangle(symbol, NULL, NULL, NULL) : NULL;
}

char *without_scopes(const char *name) {
    char *const text = text_of("%s", name), *out = text;
    for (const char *c = name; *c; c++)
        if (c[0] == ':' && c[1] == ':' && c[2] != '{') /* a lambda is known only by its function */
            out = scope_before(text, out), c++;
        else if (c[0] != ' ' || c[1] != '>')
            *out++ = *c;
    *out = '\0';
    return text;
}

static char *parameters_of(char *whole) {
    char *const end = whole + strlen(whole);
    return end[-1] == ')' ? opening(whole, end, '(', ')') : end;
}

char *short_name(const char *symbol) {
    char *const whole = demangled(symbol);
    if (!whole)
        return text_of("%s", symbol);
    *parameters_of(whole) = '\0';
    char *const name = without_scopes(whole + (starts_with(whole, "void ") ? strlen("void ") : 0));
    free(whole);
    return name;
}

/* The length of the first item of a list of arguments or parameters. */
static size_t item_length(const char *list) {
    size_t length = 0;
    for (int depth = 0; list[length] && (depth > 0 || !strchr(",>)}", list[length])); length++)
        depth += (strchr("<({", list[length]) != NULL) - (strchr(">)}", list[length]) != NULL);
    return length;
}

/* NULL if the symbol has no such parameter. */
static char *parameter_type(const char *symbol, size_t parameter) {
    char *const whole = demangled(symbol), *item = whole ? parameters_of(whole) : NULL,
                *type = NULL;
    for (; item && *item && *item != ')' && parameter > 0; parameter--)
        item += 1 + item_length(item + 1);
    if (item && *item && *item != ')') {
        item += 1 + strspn(item + 1, " ");
        type = text_of("%.*s", (int)item_length(item), item);
    }
    free(whole);
    return type;
}

/* Of the type that ends before the last `end`. */
static char *bare_name(char *type, char end) {
    *strrchr(type, end) = '\0';
    while (matches(type, " (const|volatile)?$"))
        *strrchr(type, ' ') = '\0';
    return without_scopes(type);
}

char *pointee_name(const char *symbol, size_t parameter) {
    char *const type = parameter_type(symbol, parameter), *const name =
                                                              type && matches(
                                                                          type,
                                                                          "[^*]\\*( restrict)?$")
                                                                  ? bare_name(type, '*')
                                                                  : NULL;
    free(type);
    return name;
}

char *drop_in_pointee_name(const char *symbol, size_t parameter) {
    char *const type = parameter_type(symbol, parameter), *const name =
                                                              type && matches(type,
                                                                              "^coalesce::ptr<.*>$")
                                                                  ? bare_name(strchr(type, '<') + 1,
                                                                              '>')
                                                                  : NULL;
    free(type);
    return name;
}

/* "DeviceMergeSortMergeKernel" is "merge_sort_merge". A kernel that serves many algorithms has
 * them among its namespaces, as in "__stable_sort::". */
static char *algorithm_of(const char *whole, const char *own) {
    char *name = text_of("%s", "");
    if (starts_with(own, "Device")) {
        const char *const end = strstr(own, "Kernel");
        for (const char *c = own + strlen("Device"); *c && c != end && *c != '<'; c++)
            extend(&name, "%s%c", *name && isupper((unsigned char)*c) ? "_" : "",
                   tolower((unsigned char)*c));
        return name;
    }
    for (const char *at = whole; !*name && (at = strstr(at, "::__")); at += 2) {
        const int length = (int)strspn(at + 4, "abcdefghijklmnopqrstuvwxyz_");
        if (starts_with(at + 4 + length, "::") && !matches(at, "^::__(parallel_for|detail)::"))
            extend(&name, "%.*s", length, at + 4);
    }
    if (!*name)
        extend(&name, "%.*s", (int)strcspn(own, "<"),
               matches(whole, "for_each::|for_each_f") ? "for_each"
               : starts_with(own, "transform_kernel")  ? "transform"
                                                       : own);
    return name;
}

/* The arguments, at any depth, that are the user's own and not the type of an array. */
static void add_functors(char **name, const char *whole, const char *end) {
    static const char not_own[] = "^((cub|thrust|cuda|std)::|__nv_|__half|[-0-9&]|\\([^a]|("
                                  "unsigned|signed|char|short|int|long|"
                                  "float|double|bool|void|true|false|u?(char|short|int|long|float|"
                                  "double)[1-4])([^_[:alnum:]]|$))";
    struct texts seen = {0};
    for (const char *at = strchr(whole, '<'); at && at < end; at = strpbrk(at + 1, "<,")) {
        const char *const item = at + 1 + strspn(at + 1, " ");
        char *const own = text_of("%.*s", (int)item_length(item), item);
        own[strlen(own) - (matches(own, " $") ? 1 : 0)] = '\0';
        if (*own && !matches(own, not_own)) {
            char *const uses[] = {text_of("%s*", own), text_of("%s const*", own),
                                  text_of("ptr<%s>", own), text_of("ptr<%s const>", own)};
            bool is_functor = !matches(own, "([*&]| const)$") && !has_text(seen, own);
            for (size_t u = 0; u < COUNT_OF(uses); u++)
                is_functor = is_functor && !strstr(whole, uses[u]), free(uses[u]);
            if (is_functor) {
                char *const brief = without_scopes(own);
                extend(name, "%s%s", seen.count ? " and " : " with ", brief);
                ADD_TEXT(seen, interned(own));
                free(brief);
            }
            at = item + strlen(own) - 1;
        }
        free(own);
    }
    free(seen.all);
}

bool is_pytorchs(const char *symbol) {
    return strstr(symbol, "2at6native") || strstr(symbol, "2at4cuda");
}

static char *without_ending(char *name, const char *const endings[]) {
    for (; *endings; endings++) {
        const size_t length = strlen(name);
        const size_t ending = strlen(*endings);
        if (length > ending && same(name + length - ending, *endings))
            name[length - ending] = '\0';
    }
    return name;
}

/* A few kernels serve all of PyTorch's operations. The operation is the first name among their
 * template arguments that is not one of its plumbing. */
static char *pytorch_operation(const char *whole) {
    static const char plumbing[] = "^(void|at|native|cuda|c10|std|detail|memory|anonymous|"
                                   "namespace|lambda|operator|const|array|Array|"
                                   "bool|char|int|long|short|unsigned|signed|float|double|true|"
                                   "false|u|ul|Half|BFloat16|complex|OpaqueType|"
                                   "TensorIterator(Base)?|[AB]?(Unary|Binary)Functor|[a-z]*_"
                                   "internal|gpu_.*kernel.*|ReduceOp|func_wrapper_t|"
                                   "(.*_)?elementwise_kernel.*|reduce_kernel|multi_tensor_apply_"
                                   "kernel|TensorListMetadata|launch_.*kernel)$";
    static const char *const endings[] = {"_impl",   "_cuda",    "_kernel", "_internal",
                                          "Functor", "_functor", "Ops",     NULL};
    for (const char *at = whole; *at; at++) {
        if (!isalpha((unsigned char)*at) && *at != '_')
            continue;
        size_t length = 0;
        while (isalnum((unsigned char)at[length]) || at[length] == '_')
            length++;
        char *const word = text_of("%.*s", (int)length, at);
        if (!matches(word, plumbing)) {
            const char *const start = starts_with(word, "CUDAFunctor") ? strchr(word, '_') : word;
            char *const operation = text_of("%s", start ? start + strspn(start, "_") : word);
            free(word);
            return without_ending(operation, endings);
        }
        free(word);
        at += length - 1;
    }
    return text_of("kernel");
}

char *readable_name(const char *symbol) {
    char *const whole = demangled(symbol), *name = short_name(symbol);
    if (whole && matches(whole, "^(void )?at::(native|cuda)::") && !strstr(whole, "cub::")) {
        char *const operation = pytorch_operation(whole);
        free(name);
        name = text_of("PyTorch's %s", operation);
        free(operation);
    } else if (whole && matches(whole, "^(void )?([_[:alnum:]]+::)*(cub|thrust)::")) {
        char *const own = name;
        name = algorithm_of(whole, own);
        add_functors(&name, whole, parameters_of(whole));
        free(own);
    }
    free(whole);
    return name;
}
