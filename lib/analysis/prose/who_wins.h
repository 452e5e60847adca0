/* Findings as sentences. Each is computed from the rows, has no full stop, is NULL where they say
 * nothing, and is the caller's to free. */
#ifndef COALESCE_LIB_ANALYSIS_PROSE_WHO_WINS_H
#define COALESCE_LIB_ANALYSIS_PROSE_WHO_WINS_H

#include "lib/analysis/headline_cases.h"

/* "SoA (tuned) is 4.7× faster than SoA (plain)" */
char *pair_sentence(const struct comparison *comparison);

/* The same after "at 64 bytes,". */
char *placed_sentence(const struct comparison *comparison, enum axis axis);

/* "with plain kernels, AoS and SoA tie up to 16 bytes; SoA wins from 28 bytes on (20× at most)" */
char *trend_sentence(struct slice curve, size_t run, const char *tuning);

/* Whether that tells of more than one winner, or of a winner and a tie. */
bool outcome_changes(struct slice curve, size_t run, const char *tuning);

/* The comparisons of a case that answer its experiment's question. If it declares none and does not
 * compare layouts either, that is one with several causes, or else the widest gap. */
struct comparisons answers_in(struct slice one_case);

/* What a figure of the slice shows of one run. */
char *finding_of(struct slice slice, size_t run);

/* Appends one, with a capital and a full stop, and frees it. */
void add_sentence(char **paragraph, char *sentence);

#endif
