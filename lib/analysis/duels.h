/* The pairs of variants that answer a case's question, and who wins them along a curve. */
#ifndef COALESCE_LIB_ANALYSIS_DUELS_H
#define COALESCE_LIB_ANALYSIS_DUELS_H

#include "lib/analysis/headline_cases.h"

/* In the second, plain SoA meets plain AoS that is aligned to 16 bytes. */
enum duel_kind { PLAIN_LAYOUTS, ALIGNED_LAYOUTS, TUNED_LAYOUTS, NAMED_PAIR };

struct duel {
    enum duel_kind kind;
    const char *variant; /* These two are of a named pair. */
    const char *baseline;
};

/* Its `row` is NULL unless the case has both sides, and either may lack a time. */
struct comparison duel_in(struct duel duel, struct slice one_case);

enum { MOST_DUELS = 8 };
struct duels {
    struct duel all[MOST_DUELS];
    size_t count;
};

/* The pairs that the experiment declares as its answer. If it declares none and does not compare
 * layouts either, that is one with several causes, or else the widest gap. */
struct duels named_duels(struct slice one_case);

/* Those, and then its layouts. */
struct duels all_duels(struct slice one_case);

/* Neighbouring cases with one outcome. */
struct stretch {
    enum verdict verdict;
    struct comparison first;
    struct comparison last;
    double least_lead;
    double most_lead;
    size_t cases;
    unsigned cautions;
};

struct stretches {
    struct stretch *all; /* The caller frees them. */
    size_t count;
    enum axis axis;
};

/* Of one run's cases on the curve. Those that are too noisy or too quick to tell are left out. */
struct stretches stretches_of(struct slice curve, size_t run, struct duel duel);

#endif
