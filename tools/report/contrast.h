/* What differs between runs, in words: which is faster, which layout wins on each,
 * and where that changes. */
#ifndef COALESCE_TOOLS_REPORT_CONTRAST_H
#define COALESCE_TOOLS_REPORT_CONTRAST_H

#include "tools/report/across.h"

/* "H200 is 1.33× faster than H100", for a run after the first. */
struct phrase speed_sentence(const struct across *across, size_t run);

/* That with its basis and its extremes. The caller frees it. */
char *speed_paragraph(const struct across *across, size_t run);

/* A row for each headline. Adds the cautions that it has marked. */
struct grid contrast_grid(const struct across *across, unsigned *cautions);

/* The cases beyond the cache in which the runs name opposite layouts. It lists up to `most`, and
 * counts all. */
struct grid reversal_grid(const struct across *across, size_t most, size_t *count,
                          unsigned *cautions);

#endif
