/* Medians with intervals, and when two of them differ. */
#ifndef COALESCE_LIB_ANALYSIS_STATISTICS_H
#define COALESCE_LIB_ANALYSIS_STATISTICS_H

#include "lib/csv/row.h"

struct interval {
    double value, low, high;
};

/* Orders two size_t for qsort and bsearch. */
int rising_counts(const void *a, const void *b);

/* The median and its 95% confidence interval, from order statistics: no distribution is assumed.
 * Sorts the samples. */
struct interval median_of(double *samples, size_t count);

static inline struct interval time_of(const struct row *row) {
    return (struct interval){row->median_ms, row->low_ms, row->high_ms};
}

/* How many times faster `time` is than `baseline`, from the worst to the best that both allow. */
struct interval speedup_of(struct interval time, struct interval baseline);

enum verdict { VERDICT_SLOWER = -1, VERDICT_TIE, VERDICT_FASTER };

/* A difference under 3%, or one that the intervals do not separate, is a tie. */
enum verdict verdict_of(struct interval speedup);

/* Whether a tie's interval is too wide to say that the two are alike. */
bool is_too_noisy(struct interval speedup);

/* The larger time over the smaller. */
double lead_of(struct interval speedup);

#endif
