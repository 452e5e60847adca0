/* Numbers and cases as people read them. */
#ifndef COALESCE_LIB_ANALYSIS_PROSE_NUMBER_FORMAT_H
#define COALESCE_LIB_ANALYSIS_PROSE_NUMBER_FORMAT_H

#include "lib/analysis/statistics.h"
#include "lib/base/text.h"

struct phrase number_phrase(double value);  /* three digits: 0.985, 14.7, 3050 */
struct phrase factor_phrase(double factor); /* 1.19×, 4.6×, 12× */
struct phrase size_phrase(size_t n);        /* 2^26, 1000003 */
struct phrase time_phrase(double ms);       /* 4.20 µs, 2.71 ms */

/* A row's median, or that the timer could not resolve it. */
struct phrase row_time_phrase(const struct row *row);

/* "14.7× faster", "1.33× slower", "tie 0.99×" or "noisy 1.20×"; then the same with its interval. */
struct phrase verdict_phrase(struct interval speedup);
struct phrase speedup_phrase(struct interval speedup);

/* A case's key in short: "random, 4 of 64 B, n=2^24". */
struct phrase case_phrase(const struct row *row);

#endif
