#include "lib/dwarf/methods.h"

#include <ctype.h>

#include "lib/base/text.h"

static bool is_in_name(char c) {
    return isalnum((unsigned char)c) || c == '_';
}

/* The next whole word that is `name`, or NULL. */
static const char *find_word(const char *text, const char *from, const char *name) {
    while ((from = strstr(from, name)) &&
           ((from > text && is_in_name(from[-1])) || is_in_name(from[strlen(name)])))
        from++;
    return from;
}

/* The same, before a parenthesis. */
static const char *find_function(const char *text, const char *from, const char *name) {
    while ((from = find_word(text, from, name)) &&
           from[strlen(name) + strspn(from + strlen(name), " \n")] != '(')
        from++;
    return from;
}

static bool is_declared_for_device(const char *text, const char *name) {
    for (const char *at = text; (at = find_function(text, at, name)); at++) {
        const char *start = at;
        while (start > text && !strchr(";{}", start[-1]))
            start--;
        if (memmem(start, (size_t)(at - start), "device", strlen("device")) ||
            memmem(start, (size_t)(at - start), "constexpr", strlen("constexpr")))
            return true;
    }
    return false;
}

void mark_methods(const char *preprocessed, const struct part *whole) {
    for (size_t m = 0; m < whole->method_count; m++)
        whole->methods[m].is_host_only =
            !is_declared_for_device(preprocessed, whole->methods[m].name);
    FOR_PARTS (part, whole)
        mark_methods(preprocessed, part);
}
