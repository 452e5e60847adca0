/* Findings as sentences. Each is computed from the rows, has no full stop, is NULL where they say
 * nothing, and is the caller's to free. */
#ifndef COALESCE_LIB_ANALYSIS_PROSE_WHO_WINS_H
#define COALESCE_LIB_ANALYSIS_PROSE_WHO_WINS_H

#include "lib/analysis/duels.h"

/* "SoA (tuned) is 4.7× faster than SoA (plain)" */
char *pair_sentence(const struct comparison *comparison);

/* The same after "at 64 bytes,". */
char *placed_sentence(const struct comparison *comparison, enum axis axis);

/* "SoA", "thrust::sort_by_key" */
struct phrase side_words(struct duel duel, const struct row *row);

/* "up to 16 bytes", "from n = 2^20 on" */
struct phrase span_words(const struct stretches *stretches, const struct stretch *stretch);

/* What a figure of the slice shows of one run, as in "with plain kernels, AoS and SoA tie up to 16
 * bytes; SoA wins from 28 bytes on (20× at most)". */
char *finding_of(struct slice slice, size_t run);

/* Appends one, with a capital and a full stop, and frees it. */
void add_sentence(char **paragraph, char *sentence);

#endif
