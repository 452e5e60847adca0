/* The headlines of several runs, matched with each other. Each run has its own at its own size, so
 * that a small card stands beside a large one. */
#ifndef COALESCE_LIB_ANALYSIS_SURVEY_H
#define COALESCE_LIB_ANALYSIS_SURVEY_H

#include "lib/analysis/duels.h"

struct topic {
    const struct headline **of_runs; /* One is NULL where that run lacks it. */
    const struct headline *first;
    size_t first_run;
};

struct survey {
    const struct run *runs;
    size_t run_count;
    struct headlines **headlines; /* Each run has its own. */
    struct topic *topics;         /* Those of one experiment lie together. */
    size_t count;
};

#define FOR_TOPICS(at, survey)                                                                     \
    for (const struct topic *at = (survey)->topics; at < (survey)->topics + (survey)->count; at++)

struct survey take_survey(const struct run *runs, size_t run_count);
void free_survey(struct survey *survey);

static inline const char *experiment_of(const struct topic *topic) {
    return row_of_headline(topic->first)->experiment;
}

bool starts_an_experiment(const struct survey *survey, const struct topic *topic);

/* Whether it is one of the two pairs that the suite is built around: the rotation and the sort. */
bool is_a_leading_pair(const struct topic *topic);

/* Whether its variants are a user's own functions, which have no layout and no model. */
bool is_a_users(const struct topic *topic);

/* Every run's curve through its headline, along the first's axis or else along n. */
struct slices curve_of_all(const struct survey *survey, const struct topic *topic, bool is_along_n);

#endif
