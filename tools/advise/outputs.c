#include "tools/advise/outputs.h"

#include <stdlib.h>

/* A program that prints more has its results in a file. */
enum { MOST_LINES = 2000 };

/* These are its last lines, which point into `text`. */
static struct texts lines_of(char *text) {
    struct texts lines = {0};
    for (char *line; (line = strsep(&text, "\r\n"));)
        if (*line)
            ADD_TEXT(lines, line);
    if (lines.count > MOST_LINES) {
        memmove((void *)lines.all, (const void *)(lines.all + lines.count - MOST_LINES),
                MOST_LINES * sizeof *lines.all);
        lines.count = MOST_LINES;
    }
    return lines;
}

void learn_output(struct known_output *known, const char *output) {
    const struct texts lines = lines_of(text_of("%s", output));
    add_texts(&known->all, lines);
    if (known->runs++ == 0)
        add_texts(&known->steady, lines);
    size_t kept = 0;
    for (size_t i = 0; i < known->steady.count; i++)
        if (has_text(lines, known->steady.all[i]))
            known->steady.all[kept++] = known->steady.all[i];
    known->steady.count = kept;
    free((void *)lines.all);
}

/* NULL if no line starts with the same words, up to its first digit. */
static const char *line_like(struct texts lines, const char *line) {
    const size_t words = strcspn(line, "-0123456789");
    for (size_t i = 0; i < lines.count; i++)
        if (strcspn(lines.all[i], "-0123456789") == words &&
            strncmp(lines.all[i], line, words) == 0)
            return lines.all[i];
    return NULL;
}

struct phrase news_in(const struct known_output *known, const char *output) {
    char *const text = text_of("%s", output);
    const struct texts lines = lines_of(text);
    struct texts new_lines = {0};
    for (size_t i = 0; i < lines.count; i++)
        if (!has_text(known->steady, lines.all[i]))
            ADD_TEXT(new_lines, lines.all[i]);
    struct phrase news = {""};
    for (size_t i = 0; i < known->steady.count && !*news.text; i++) {
        const char *const line = known->steady.all[i];
        const char *const instead = line_like(new_lines, line);
        if (!has_text(lines, line))
            news = instead ? phrase("printed \"%.100s\" in place of \"%.100s\"", instead, line)
                           : phrase("did not print \"%.100s\"", line);
    }
    for (size_t i = 0; i < new_lines.count && !*news.text; i++)
        if (!line_like(known->all, new_lines.all[i]))
            news = phrase("also printed \"%.100s\"", new_lines.all[i]);
    free((void *)new_lines.all);
    free((void *)lines.all);
    free(text);
    return news;
}
