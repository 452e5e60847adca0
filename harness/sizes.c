#include "harness/sizes.h"

#include <ctype.h>
#include <stdlib.h>

#include "lib/base/text.h"

static size_t scale_of(const char *suffix) {
    if (same(suffix, ""))
        return 1;
    if (same(suffix, "k") || same(suffix, "K"))
        return 1000;
    return same(suffix, "M") ? 1000000 : same(suffix, "G") ? 1000000000 : 0;
}

size_t parse_size(const char *option, const char *text) {
    const bool is_power = strncmp(text, "2^", 2) == 0;
    const char *const digits = is_power ? text + 2 : text;
    char *suffix = NULL;
    const size_t number = strtoull(digits, &suffix, 10); /* saturates */
    const size_t scale = scale_of(suffix);
    if (!isdigit((unsigned char)*digits) || scale == 0 || (is_power ? scale > 1 : number == 0))
        die(EXIT_BAD_INPUT, "%s: '%s' is not a size; write 1 or more, as in 1000003, 6M or 2^20",
            option, text);
    if (is_power ? number > 48 : number > LARGEST_SIZE / scale)
        die(EXIT_BAD_INPUT, "%s: %s would overflow a count of bytes; the limit is 2^48", option,
            text);
    return is_power ? (size_t)1 << number : number * scale;
}

void parse_sizes(const char *option, const char *text, size_t **sizes, size_t *count) {
    char *const list = text_of("%s", text);
    for (char *rest = list, *item; (item = strsep(&rest, ","));) {
        char *const dots = strstr(item, "..");
        if (dots)
            *dots = '\0';
        const size_t first = parse_size(option, item);
        const size_t last = dots ? parse_size(option, dots + 2) : first;
        if (last < first)
            die(EXIT_BAD_INPUT, "%s: the range %s..%s runs backwards", option, item, dots + 2);
        for (size_t n = first; n <= last; n *= 2) {
            size_t seen = 0;
            while (seen < *count && (*sizes)[seen] != n)
                seen++;
            if (seen == *count)
                APPEND(*sizes, *count, n);
        }
    }
    free(list);
}
