/* Small string helpers. */
#ifndef COALESCE_LIB_BASE_TEXT_H
#define COALESCE_LIB_BASE_TEXT_H

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "lib/base/fail.h"

static inline bool same(const char *a, const char *b) {
    return strcmp(a, b) == 0;
}

static inline bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* Whether a POSIX extended regular expression of ours matches somewhere in the text. */
bool matches(const char *text, const char *pattern);

/* Like sprintf, into memory that the caller frees. */
PRINTF_LIKE(1) __attribute__((returns_nonnull)) char *text_of(const char *format, ...);

/* Appends to a string from text_of, or to NULL. */
PRINTF_LIKE(2) void extend(char **text, const char *format, ...);

/* The one lasting copy of a text. Sorting and joining then mostly compare addresses. */
const char *interned(const char *text);

/* A list of texts that last. */
struct texts {
    const char **all;
    size_t count;
};

#define ADD_TEXT(list, text) APPEND((list).all, (list).count, text)
void add_texts(struct texts *list, struct texts more);
void add_words(struct texts *list, const char *const words[]); /* up to a NULL */
bool has_text(struct texts list, const char *text);

/* Short text by value: `phrase(...).text` lasts to the end of the full expression. */
struct phrase {
    char text[256];
};
PRINTF_LIKE(1) struct phrase phrase(const char *format, ...);

/* The text as one word of a command that a user may paste. The caller frees it. */
char *shell_quoted(const char *text);

/* The number of bytes before the first that is not UTF-8. */
size_t utf8_prefix(const char *bytes, size_t size);

/* Whether a user's text is one line of UTF-8, as a name or a label must be. */
bool is_one_line(const char *text);

/* The characters of UTF-8 text, for lining up columns. */
size_t text_width(const char *text);

/* A copy in which spaces have become line ends, so that lines have up to `width` characters where
 * words allow. A number stays with the word after it. */
char *wrapped(const char *text, size_t width);

/* How many lines a text has, and the characters of the longest. */
struct extent {
    size_t lines, width;
};
struct extent extent_of(const char *text);

#endif
