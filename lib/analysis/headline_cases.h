/* The cases that a run is told by. An experiment declares them. For one that has not, they are the
 * largest n of the records that it has at the most sizes. */
#ifndef COALESCE_LIB_ANALYSIS_HEADLINE_CASES_H
#define COALESCE_LIB_ANALYSIS_HEADLINE_CASES_H

#include "lib/analysis/comparisons.h"
#include "lib/analysis/slices.h"

enum { MOST_HEADLINES = 64 };

struct headline {
    struct phrase words; /* what the kernel does */
    struct slice at;     /* its one case */
    struct slice curve;  /* the cases through that one, along the most telling axis that it has */
    struct slice sizes;  /* and those along n */
};

struct headlines {
    struct headline all[MOST_HEADLINES]; /* in the order of the file */
    size_t count;
    struct slices *owned;
    size_t owned_count;
};

struct headlines *find_headlines(const struct run *run);
void free_headlines(struct headlines *headlines);

static inline const struct row *row_of_headline(const struct headline *headline) {
    return headline->at.entries->row;
}

/* Whether an earlier headline lies on the same curve. */
bool repeats_a_curve(const struct headlines *headlines, size_t number);

/* A case's fastest row of a layout and a tuning, either of which may be NULL for any. If one of
 * them has failed it is that one, as nobody knows which was fastest. NULL if there is none. */
const struct row *fastest_in(struct slice one_case, const char *layout, const char *tuning);

/* The fastest SoA against the fastest AoS; where there is no SoA, the fastest other layout. A
 * variant that converts its data counts only if its layout has no other. The result's `row` is NULL
 * unless there are both, and either may lack a time. */
struct comparison layouts_in(struct slice one_case, const char *tuning);

bool compares_layouts(struct slice one_case);

/* Whether variants differ in which thread accesses what. */
bool compares_patterns(struct slice slice);

#endif
