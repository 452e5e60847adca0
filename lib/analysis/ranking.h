/* Scores runs by kind of work. docs/comparing.md has the rule. */
#ifndef COALESCE_LIB_ANALYSIS_RANKING_H
#define COALESCE_LIB_ANALYSIS_RANKING_H

#include "lib/base/text.h"
#include "lib/csv/row.h"

enum work { ALL_WORK, STREAMING, STRIDED, RANDOM, ATOMICS, SORTING, CACHED, WORK_KINDS };

extern const char *const work_names[WORK_KINDS];

/* Each is a run's speed over the first run's, and NaN for a kind that not every run has. */
struct scorecard {
    double of[WORK_KINDS];
};

struct ranking {
    const struct run *runs;
    size_t run_count;
    struct scorecard *scores;
    size_t counted;  /* So many variants in their cases count. */
    size_t left_out; /* And so many do not, as some run has no time for them beyond its cache. */
    struct texts missing; /* Of these experiments nothing counts for that reason. */
};

struct ranking rank_runs(const struct run *runs, size_t run_count);
void free_ranking(struct ranking *ranking);

static inline bool has_work(const struct ranking *ranking, enum work work) {
    return ranking->scores->of[work] > 0;
}

#endif
