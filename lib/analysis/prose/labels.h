/* The CSV's codes in ordinary words. */
#ifndef COALESCE_LIB_ANALYSIS_PROSE_LABELS_H
#define COALESCE_LIB_ANALYSIS_PROSE_LABELS_H

#include "lib/analysis/slices.h"

struct phrase layout_words(const struct row *row);     /* SoA */
struct phrase variant_words(const struct row *row);    /* SoA, tuned */
struct phrase variant_in_prose(const struct row *row); /* SoA (tuned) */

/* "random, 64-byte records, n = 2^24", leaving out what varies along `except`. */
struct phrase case_words(const struct row *row, enum axis except);

struct phrase axis_words(const struct row *row, enum axis axis);  /* record size (bytes) */
struct phrase place_words(const struct row *row, enum axis axis); /* 64 bytes */

/* What a reader has to be told of a row. A set of them has a bit for each. */
enum { CAUTION_COUNT = 4, CAUTION_THROTTLED = 1 << 2, CAUTION_CONVERTS = 1 << 3 };
unsigned cautions_of(const struct row *row);
struct phrase caution_marks(unsigned cautions);  /* to follow a number */
struct phrase caution_names(unsigned cautions);  /* " [throttled]", to follow a sentence */
struct phrase caution_footnote(unsigned number); /* a mark, and what it means */

#endif
