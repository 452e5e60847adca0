#include "tools/report/rounding.h"

#include <math.h>

enum { WRITTEN_DIGITS = 6, MOST_DECIMALS = 12 };
static const double matters_above = 0.005; /* as a share of the time */

/* The most that any of a run's times has. Rounding limits one of the two. */
struct precision {
    int decimals, digits;
};

static int digits_before_point(double value) {
    return (int)floor(log10(value)) + 1;
}

static void include(struct precision *precision, double ms) {
    int decimals = 0;
    for (double scaled = ms;
         decimals < MOST_DECIMALS && fabs(scaled - round(scaled)) > 1e-9 * scaled; scaled *= 10)
        decimals++;
    const int digits = ms > 0 ? decimals + digits_before_point(ms) : 0;
    precision->decimals = decimals > precision->decimals ? decimals : precision->decimals;
    precision->digits = digits > precision->digits ? digits : precision->digits;
}

static double half_step(struct precision precision, double ms) {
    const double by_digits = ms > 0 ? pow(10, digits_before_point(ms) - precision.digits) : 0;
    return fmax(pow(10, -precision.decimals), by_digits) / 2;
}

void allow_for_rounding(struct run *run, const char *path) {
    struct precision precision = {0, 0};
    for (const struct row *row = run->rows; row < run->rows + run->count; row++)
        if (row_is_ok(row)) {
            include(&precision, row->median_ms);
            include(&precision, row->low_ms);
            include(&precision, row->high_ms);
        }
    /* Events count in 32 ns, which takes six decimals of a millisecond. */
    if (precision.digits >= WRITTEN_DIGITS && precision.decimals >= WRITTEN_DIGITS)
        return;
    size_t blurred = 0;
    for (struct row *row = run->rows; row < run->rows + run->count; row++) {
        const double step = row_is_ok(row) ? half_step(precision, row->median_ms) : 0;
        if (step <= 1e-4 * row->median_ms || step == 0)
            continue;
        row->low_ms = fmax(row->low_ms - step, row->low_ms / 2);
        row->high_ms += step;
        blurred += step > matters_above * row->median_ms;
    }
    if (blurred > 0)
        notice(
            "%s: warning: the times have been rounded, to %d decimals and %d digits at most. That "
            "blurs %zu of them, whose intervals were widened; export all digits",
            path, precision.decimals, precision.digits, blurred);
}
