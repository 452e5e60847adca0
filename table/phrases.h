/* Numbers and cases as people read them. */
#ifndef COALESCE_TABLE_PHRASES_H
#define COALESCE_TABLE_PHRASES_H

#include "base/text.h"
#include "table/statistics.h"

struct phrase number_phrase(double value); /* three digits: 0.985, 14.7, 3050 */
struct phrase size_phrase(size_t n);       /* 2^26, 1000003 */
struct phrase time_phrase(double ms);      /* 4.20 µs, 2.71 ms */

/* A row's median, or that the timer could not resolve it. */
struct phrase row_time_phrase(const struct row *row);

/* "14.7× faster", "1.33× slower" or "tie 0.99×"; then the same with its interval. */
struct phrase verdict_phrase(struct interval speedup);
struct phrase speedup_phrase(struct interval speedup);

/* "random, 4 of 64 B, n=2^24", leaving out the key column `except` unless that is COLUMNS_IN_ALL.
 */
struct phrase case_phrase(const struct row *row, enum column_id except);

#endif
