/* What a run says, in words: which layout is faster, and each experiment's answer. */
#ifndef COALESCE_LIB_ANALYSIS_PROSE_FIRST_SCREEN_H
#define COALESCE_LIB_ANALYSIS_PROSE_FIRST_SCREEN_H

#include "lib/analysis/headline_cases.h"
#include "lib/base/grid.h"

#define LAYOUT_QUESTION "Which layout is faster when a kernel..."

#define ANSWER_LEGEND                                                                              \
    "AoS is an array of structs, and SoA one array per field. A plain kernel has one thread per "  \
    "record. Aligned: alignas(16). Via: the data is first copied into that layout, which is "      \
    "timed."
enum { SCREEN_LINES = 50, SCREEN_COLUMNS = 100 };

/* "SoA, 12×", "same speed", or why nobody knows; with the marks of its cautions. */
struct phrase winner_phrase(const struct comparison *layouts);

/* A row for each headline that compares layouts. Adds the cautions that it has marked. */
struct grid answer_grid(const struct headlines *headlines, unsigned *cautions);

/* The answer of the experiment whose first headline this is, for the caller to free; or NULL.
 * Unless `in_full`, only what the answer table does not say. */
char *answer_of(const struct headlines *headlines, size_t first, bool in_full);

/* What the experiment asks, or else its name. */
struct phrase question_of(const struct row *row);

/* The copy ceiling, and how many rows have each status. */
struct phrase run_phrase(const struct run *run);

void print_footnotes(FILE *out, unsigned cautions, enum text_format format);

/* One screen. */
void print_answers(FILE *out, const struct run *run, enum text_format format);

#endif
