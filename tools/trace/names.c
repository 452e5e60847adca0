#include "tools/trace/names.h"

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

char *readable_name(const char *symbol) {
    char *const whole =
        strncmp(symbol, "_Z", 2) == 0 ? __cxa_demangle(symbol, NULL, NULL, NULL) : NULL;
    if (!whole)
        return text_of("%s", symbol);
    char *end = whole + strlen(whole), *out = whole;
    end = end[-1] == ')' ? opening(whole, end, '(', ')') : end;
    for (const char *c = whole + (strncmp(whole, "void ", 5) == 0 ? 5 : 0); c < end; c++)
        if (c[0] == ':' && c[1] == ':' && c[2] != '{') /* a lambda is known only by its function */
            out = scope_before(whole, out), c++;
        else if (c[0] != ' ' || c[1] != '>')
            *out++ = *c;
    *out = '\0';
    return whole;
}
