/* Every comparison of a run, each at its headline case, with the reasons that the rows give. */
#ifndef COALESCE_LIB_ANALYSIS_PROSE_FULL_LISTING_H
#define COALESCE_LIB_ANALYSIS_PROSE_FULL_LISTING_H

#include "lib/analysis/comparisons.h"

/* "soa-plain vs aos-plain"; its result; its case, with any caution. */
struct phrase pair_phrase(const struct comparison *comparison);
struct phrase result_phrase(const struct comparison *comparison, bool with_interval);
struct phrase where_phrase(const struct comparison *comparison);

void print_findings(FILE *out, const struct run *run);

#endif
