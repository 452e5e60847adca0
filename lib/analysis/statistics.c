#include "lib/analysis/statistics.h"

#include <math.h>
#include <stdlib.h>

static const double tie_ratio = 1.03, widest_tie = 1.1;
static const double tail_probability = 0.025;

int rising_counts(const void *a, const void *b) {
    return compare_counts(*(const size_t *)a, *(const size_t *)b);
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The true median lies below the sample of rank k if at most k samples do, which is as likely as
 * at most k heads in `count` tosses. */
static size_t lower_rank(size_t count) {
    double exactly = pow(0.5, (double)count), at_most = exactly;
    for (size_t rank = 0;; rank++) {
        exactly *= (double)(count - rank) / (double)(rank + 1);
        at_most += exactly;
        if (at_most > tail_probability)
            return rank;
    }
}

struct interval median_of(double *samples, size_t count) {
    qsort(samples, count, sizeof *samples, ascending);
    const size_t rank = lower_rank(count);
    return (struct interval){(samples[(count - 1) / 2] + samples[count / 2]) / 2, samples[rank],
                             samples[count - 1 - rank]};
}

struct interval speedup_of(struct interval time, struct interval baseline) {
    return (struct interval){baseline.value / time.value, baseline.low / time.high,
                             baseline.high / time.low};
}

enum verdict verdict_of(struct interval speedup) {
    if (speedup.value >= tie_ratio && speedup.low > 1)
        return VERDICT_FASTER;
    return speedup.value <= 1 / tie_ratio && speedup.high < 1 ? VERDICT_SLOWER : VERDICT_TIE;
}

bool is_too_noisy(struct interval speedup) {
    return verdict_of(speedup) == VERDICT_TIE &&
           !(speedup.low >= 1 / widest_tie && speedup.high <= widest_tie);
}

double lead_of(struct interval speedup) {
    return fmax(speedup.value, 1 / speedup.value);
}
