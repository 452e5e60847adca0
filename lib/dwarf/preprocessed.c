#include "lib/dwarf/preprocessed.h"

#include <ctype.h>
#include <stdlib.h>

/* Linkage, and macros that only say where a function runs. */
#define HARMLESS_LINE                                                                              \
    "^(#(define|undef) \\w+)?([[:space:]{};]|extern|\"C\"|static|(__)?(force)?inline(__)?|"        \
    "__(host|device)__|(__)?restrict(__)?)*$"

struct cursor {
    const char *next; /* in the output */
    const char *file, *text;
    size_t line, length;
    bool is_system;
};

/* As in: # 12 "a \"b\".h" 1 3 */
static void read_marker(struct cursor *at) {
    char *in = NULL;
    at->line = strtoul(at->text + 1, &in, 10) - 1;
    char *const name = allocate(at->length, 1), *out = name;
    const char *const end = at->text + at->length;
    for (in += strspn(in, " ") + 1; in < end && *in != '"'; in++)
        if (*in == '\\' && isdigit((unsigned char)in[1])) {
            *out++ = (char)strtol(phrase("%.3s", in + 1).text, NULL, 8);
            in += 3;
        } else {
            const bool is_escaped = *in == '\\';
            in += is_escaped;
            *out++ = (char)(is_escaped && *in == 'n' ? '\n' : *in);
        }
    at->file = interned(name);
    at->is_system = in < end && memchr(in, '3', (size_t)(end - in));
    free(name);
}

/* Returns false at the end. A marker is a line of no length. */
static bool advance(struct cursor *at) {
    const char *const end = strchr(at->next, '\n');
    if (!end)
        return false;
    at->text = at->next;
    at->length = (size_t)(end - at->text);
    at->next = end + 1;
    at->line++;
    if (starts_with(at->text, "# ") && isdigit((unsigned char)at->text[2])) {
        read_marker(at);
        at->length = 0;
    }
    return true;
}

void add_files_in(struct texts *files, const char *preprocessed) {
    const char *last = "";
    for (struct cursor at = {preprocessed, .file = last}; advance(&at); last = at.file)
        if (at.file != last && *at.file != '<' && !has_text(*files, at.file))
            ADD_TEXT(*files, at.file);
}

/* The user's files are those that the probe reaches through its links. */
static bool is_users(const struct cursor *at) {
    return at->length > 0 && !strchr("/<", *at->file) && strchr(at->file, '/');
}

static struct texts lines_that_matter(const char *preprocessed) {
    struct texts lines = {0};
    for (struct cursor at = {preprocessed, .file = ""}; advance(&at);)
        if (is_users(&at) && !at.is_system &&
            !matches(phrase("%.*s", (int)at.length, at.text).text, HARMLESS_LINE))
            ADD_TEXT(lines, interned(phrase("%s:%zu", at.file, at.line).text));
    return lines;
}

const char *line_in_only_one(const char *first, const char *second) {
    const struct texts lines[] = {lines_that_matter(first), lines_that_matter(second)};
    const char *found = NULL;
    for (size_t side = 0; side < 2; side++)
        for (size_t i = 0; !found && i < lines[side].count; i++)
            found = has_text(lines[1 - side], lines[side].all[i]) ? NULL : lines[side].all[i];
    free(lines[0].all);
    free(lines[1].all);
    return found;
}
