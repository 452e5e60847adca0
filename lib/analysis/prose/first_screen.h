/* What one run says, on one screen. */
#ifndef COALESCE_LIB_ANALYSIS_PROSE_FIRST_SCREEN_H
#define COALESCE_LIB_ANALYSIS_PROSE_FIRST_SCREEN_H

#include "lib/analysis/prose/answers.h"

/* The copy ceiling, and how many rows have each status. */
struct phrase run_phrase(const struct run *run);

/* Returns their number of lines. */
size_t print_footnotes(FILE *out, unsigned cautions, enum text_format format);

void print_answers(FILE *out, const struct run *run, enum text_format format);

#endif
