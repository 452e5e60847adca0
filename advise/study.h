/* A record, its kernels, and what is known of each candidate layout. */
#ifndef COALESCE_ADVISE_STUDY_H
#define COALESCE_ADVISE_STUDY_H

#include "advise/candidates.h"
#include "layout/model.h"
#include "table/statistics.h"

struct score {
    size_t candidate;
    bool tuned;
    struct traffic predicted[MAX_KERNELS];
    double predicted_cost; /* weighted, in bytes of DRAM traffic that would take as long */

    /* NaN until measured. */
    double kernel_ms[MAX_KERNELS];
    struct interval total_ms;
    double conversion_ms; /* from the current layout */
};

struct study {
    struct record record;
    struct workload workload;
    struct candidates candidates;
    size_t current;
    struct score *scores; /* of the distinct candidates, the lowest predicted cost first */
    size_t score_count;
};

void predict_scores(struct study *study);

/* Keeps the model's favourites, the current layout, AoS, SoA and `wanted`. */
void prune_scores(struct study *study, size_t wanted);

/* The plain score of a candidate, or the tuned one; NULL if there is none. */
const struct score *score_of(const struct study *study, size_t candidate, bool tuned);

#endif
