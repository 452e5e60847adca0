#include "tools/advise/outputs.h"

#include <stdlib.h>

static int by_text(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

struct texts sorted_lines(char *text) {
    struct texts lines = {0};
    for (char *line; (line = strsep(&text, "\r\n"));)
        if (*line)
            ADD_TEXT(lines, line);
    if (lines.all)
        qsort(lines.all, lines.count, sizeof *lines.all, by_text);
    return lines;
}

const char *keep_common_lines(struct texts *lines, struct texts other) {
    const char *missing = NULL;
    size_t kept = 0;
    for (size_t i = 0; i < lines->count; i++)
        if (other.all &&
            bsearch(&lines->all[i], other.all, other.count, sizeof *other.all, by_text))
            lines->all[kept++] = lines->all[i];
        else if (!missing || lines->all[i] < missing) /* their addresses are in the printed order */
            missing = lines->all[i];
    lines->count = kept;
    return missing;
}

const char *nearest_line(struct texts other, const char *line) {
    const char *nearest = "";
    for (size_t i = 0, most = 0; i < other.count; i++) {
        size_t shared = 0;
        while (line[shared] && line[shared] == other.all[i][shared])
            shared++;
        if (shared > most)
            most = shared, nearest = other.all[i];
    }
    return nearest;
}
