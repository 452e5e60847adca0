/* A record, its kernels and its candidate layouts, and what is known of each. */
#ifndef COALESCE_TOOLS_ADVISE_STUDY_H
#define COALESCE_TOOLS_ADVISE_STUDY_H

#include "lib/analysis/statistics.h"
#include "lib/model/model.h"
#include "tools/advise/candidates.h"

/* The question. No step changes it. */
struct study {
    const struct record *record;
    const struct workload *workload;
    struct candidates candidates;
    size_t current;
};

struct score {
    size_t candidate;
    struct traffic predicted[MAX_KERNELS];
    double predicted_cost; /* weighted, in bytes of DRAM traffic that would take as long */

    /* NaN until measured. */
    double kernel_ms[MAX_KERNELS], kernel_low_ms[MAX_KERNELS], kernel_high_ms[MAX_KERNELS];
    struct interval total_ms;
    double conversion_ms; /* from the current layout */
};

struct scores {
    struct score *all;
    size_t count;

    /* Once they are measured. */
    double weights[MAX_KERNELS]; /* of the kernels' times in a total */
    size_t cache_bytes;
};

/* Of the distinct candidates, the lowest predicted cost first. */
struct scores predict_scores(const struct study *study);

/* The model's favourites, the current layout, those of a declaration, SoA and `wanted`. */
struct scores shortlist(const struct study *study, struct scores predicted, size_t wanted);

/* Sets the weights, and each total from its kernels' times. A total from a trace is the whole
 * program's, in which a model kernel counts for no more than the real kernel took. */
void add_up(const struct study *study, struct scores *scores);

/* The first kernel of a trace that a layout slows, by its times or else by the model; or NULL. */
const struct kernel *slowed_kernel(const struct study *study, const struct score *score,
                                   const struct score *current);

/* The fastest first, with those that have none last. */
void rank_by_time(struct scores scores);

/* NULL if the candidate has none. */
const struct score *score_of(struct scores scores, size_t candidate);

#endif
