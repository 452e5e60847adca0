#include "lib/analysis/prose/number_format.h"

#include <math.h>
#include <stdlib.h>

struct phrase number_phrase(double value) {
    const double size = fabs(value);
    return phrase("%.*f", size >= 99.95 ? 0 : size >= 9.995 ? 1 : size >= 0.1 ? 2 : 3, value);
}

struct phrase factor_phrase(double factor) {
    return phrase("%.*f×", factor >= 9.95 ? 0 : factor >= 1.995 ? 1 : 2, factor);
}

struct phrase size_phrase(size_t n) {
    const bool is_power = n >= 1024 && (n & (n - 1)) == 0;
    return is_power ? phrase("2^%d", __builtin_ctzl(n)) : phrase("%zu", n);
}

struct phrase time_phrase(double ms) {
    if (fabs(ms) < 0.9995)
        return phrase("%s µs", number_phrase(ms * 1e3).text);
    return phrase("%s ms", number_phrase(ms).text);
}

struct phrase row_time_phrase(const struct row *row) {
    return row_is_under_resolution(row) ? phrase("under resolution") : time_phrase(row->median_ms);
}

/* A slowdown reads better as a factor above one. */
static struct interval as_told(struct interval speedup) {
    if (verdict_of(speedup) != VERDICT_SLOWER)
        return speedup;
    return (struct interval){1 / speedup.value, 1 / speedup.high, 1 / speedup.low};
}

struct phrase verdict_phrase(struct interval speedup) {
    const enum verdict verdict = verdict_of(speedup);
    const struct phrase factor = number_phrase(as_told(speedup).value);
    if (verdict == VERDICT_TIE)
        return phrase("%s %s×", is_too_noisy(speedup) ? "noisy" : "tie", factor.text);
    return phrase("%s× %s", factor.text, verdict == VERDICT_FASTER ? "faster" : "slower");
}

struct phrase speedup_phrase(struct interval speedup) {
    const struct interval told = as_told(speedup);
    return phrase("%s (%s–%s)", verdict_phrase(speedup).text, number_phrase(told.low).text,
                  number_phrase(told.high).text);
}

struct phrase case_phrase(const struct row *row) {
    char *parts = text_of("%s", "");
    if (*row->workload && !same(row->workload, "sequential"))
        extend(&parts, ", %s", row->workload);
    if (row->record_bytes != NO_COUNT && row->touched_bytes < row->record_bytes)
        extend(&parts, ", %zu of %zu B", row->touched_bytes, row->record_bytes);
    else if (row->record_bytes != NO_COUNT)
        extend(&parts, ", %zu B", row->record_bytes);
    if (row->offset_bytes != 0 && row->offset_bytes != NO_COUNT)
        extend(&parts, ", offset %zu", row->offset_bytes);
    extend(&parts, ", n=%s", size_phrase(row->n).text);
    if (*row->cache && !same(row->cache, "cold"))
        extend(&parts, ", %s", row->cache);
    const struct phrase result = phrase("%s", parts + (*parts ? strlen(", ") : 0));
    free(parts);
    return result;
}
