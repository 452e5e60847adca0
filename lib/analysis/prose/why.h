/* The sentences that explain a ratio. Each is computed from the rows, is NULL where they do not
 * support it, and is the caller's to free. */
#ifndef COALESCE_LIB_ANALYSIS_PROSE_WHY_H
#define COALESCE_LIB_ANALYSIS_PROSE_WHY_H

#include "lib/analysis/headline_cases.h"

/* What each step contributes to a comparison in which several things differ; and the largest. */
char *chain_reason(const struct comparisons *comparisons, const struct comparison *whole);
char *main_cause(const struct comparisons *comparisons, const struct comparison *whole);

/* The predicted traffic that holds the loser back, if the winner has clearly less of it. */
char *model_reason(const struct comparison *comparison);

/* What allocating costs per call. */
char *allocation_reason(const struct comparison *comparison);

/* Where along the edge's cases the winner changes. If `thorough` it looks at flagged cases too,
 * and also says that the winner never changes. */
char *crossover_reason(const struct edge *edge, bool thorough);

/* For a workload such as aos-to-soa: how many plain passes of the headline cases repay it. */
char *payback_reason(const struct headlines *headlines, const struct row *conversion);

#endif
