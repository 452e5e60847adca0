/* What a run's `baselines` cells ask to have compared. Nothing here knows an experiment. */
#ifndef COALESCE_LIB_ANALYSIS_COMPARISONS_H
#define COALESCE_LIB_ANALYSIS_COMPARISONS_H

#include "lib/analysis/prose/labels.h"
#include "lib/analysis/prose/number_format.h"

/* A variant against one of its baselines, in one case. */
struct comparison {
    const struct row *row, *baseline;
    char differs[16]; /* layout, access, algorithm... */
    struct interval speedup;
};

/* One pair of variants in one workload, over all its cases in key order. */
struct edge {
    const struct comparison *cases;
    size_t count;
    /* The largest n of its headline, or else of its most measured record;
     * free of cautions if any is. */
    const struct comparison *headline;
};

struct comparisons {
    struct comparison *all;
    size_t count;
    struct edge *edges; /* in the order of the file */
    size_t edge_count;
};

struct comparison comparison_of(const struct row *row, const struct row *baseline,
                                const char *differs);
struct comparison winner_first(struct comparison comparison);

struct comparisons compare_variants(const struct run *run);
struct comparisons compare_in(struct slice slice); /* in its order, and without edges */
void free_comparisons(struct comparisons *comparisons);

/* What keeps either side out of headlines, or NULL;
 * and all that either side has to be marked with. */
const char *comparison_caution(const struct comparison *comparison);
unsigned cautions_in(const struct comparison *comparison);

static inline bool is_resolved(const struct row *row) {
    return row && row_is_ok(row) && !row_is_under_resolution(row);
}

/* Whether both sides have a time above the timer's resolution. */
bool has_ratio(const struct comparison *comparison);

/* The steps that lead from a `several` comparison's baseline to its variant, one change each.
 * Their speed-ups multiply to its own. */
enum { CHAIN_MAX_STEPS = 8 };
struct chain {
    struct comparison steps[CHAIN_MAX_STEPS];
    size_t count; /* 0 if the controls are missing */
};
struct chain chain_of(const struct comparisons *comparisons, const struct comparison *whole);

#endif
