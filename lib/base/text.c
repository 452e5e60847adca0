#include "lib/base/text.h"

#include <ctype.h>
#include <iconv.h>
#include <regex.h>
#include <search.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>

static char *formatted(const char *format, va_list arguments) {
    char *text;
    if (vasprintf(&text, format, arguments) < 0)
        die_out_of_memory();
    return text;
}

char *text_of(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *const text = formatted(format, arguments);
    va_end(arguments);
    return text;
}

void extend(char **text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *const tail = formatted(format, arguments);
    va_end(arguments);
    char *const longer = text_of("%s%s", *text ? *text : "", tail);
    free(tail);
    free(*text);
    *text = longer;
}

struct phrase phrase(const char *format, ...) {
    struct phrase result;
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    if (length >= (int)sizeof result.text)
        result.text[utf8_prefix(result.text, sizeof result.text - 1)] = '\0';
    return result;
}

size_t utf8_prefix(const char *bytes, size_t size) {
    iconv_t decoder = iconv_open("WCHAR_T", "UTF-8");
    if ((intptr_t)decoder == -1)
        die(EXIT_FAILED, "the C library cannot decode UTF-8");
    char *next = (char *)bytes;
    for (size_t left = size, before = 0; left > 0 && left != before;) {
        char scratch[1 << 16];
        char *out = scratch;
        size_t room = sizeof scratch;
        before = left;
        iconv(decoder, &next, &left, &out, &room);
    }
    iconv_close(decoder);
    return (size_t)(next - bytes);
}

bool is_one_line(const char *text) {
    for (const char *c = text; *c; c++)
        if (iscntrl((unsigned char)*c))
            return false;
    return utf8_prefix(text, strlen(text)) == strlen(text);
}

size_t text_width(const char *text) {
    size_t width = 0;
    for (; *text; text++)
        width += (*text & 0xC0) != 0x80;
    return width;
}

static int by_text(const void *left, const void *right) {
    return strcmp(left, right);
}

const char *interned(const char *text) {
    static void *known;
    const char *const *found = tfind(text, &known, by_text);
    found = found ? found : tsearch(text_of("%s", text), &known, by_text);
    if (!found)
        die_out_of_memory();
    return *found;
}

char *wrapped(const char *text, size_t width) {
    char *const copy = text_of("%s", text), *gap = NULL;
    size_t used = 0, since_gap = 0;
    for (char *c = copy; *c; c++) {
        const bool counts = (*c & 0xC0) != 0x80;
        used += counts, since_gap += counts;
        if (*c == ' ' && c > copy && c[-1] != ' ' && !isdigit((unsigned char)c[-1]))
            gap = c, since_gap = 0;
        if (used > width && gap)
            *gap = '\n', gap = NULL, used = since_gap;
    }
    return copy;
}

struct extent extent_of(const char *text) {
    struct extent extent = {1, 0};
    for (size_t width = 0; *text; text++) {
        extent.lines += *text == '\n';
        width = *text == '\n' ? 0 : width + ((*text & 0xC0) != 0x80);
        extent.width = width > extent.width ? width : extent.width;
    }
    return extent;
}

void add_texts(struct texts *list, struct texts more) {
    for (size_t i = 0; i < more.count; i++)
        ADD_TEXT(*list, more.all[i]);
}

void add_words(struct texts *list, const char *const words[]) {
    while (*words)
        ADD_TEXT(*list, *words++);
}

bool has_text(struct texts list, const char *text) {
    for (size_t i = 0; i < list.count; i++)
        if (same(list.all[i], text))
            return true;
    return false;
}

bool matches(const char *text, const char *pattern) {
    regex_t compiled;
    if (regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB) != 0)
        die_out_of_memory();
    const bool found = regexec(&compiled, text, 0, NULL, 0) == 0;
    regfree(&compiled);
    return found;
}

char *shell_quoted(const char *text) {
    if (matches(text, "^[A-Za-z0-9_+,.:/-]+$"))
        return text_of("%s", text);
    char *quoted = text_of("'");
    for (; *text; text++)
        extend(&quoted, "%s", *text == '\'' ? "'\\''" : (char[]){*text, '\0'});
    extend(&quoted, "'");
    return quoted;
}
