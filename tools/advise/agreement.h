/* Whether a run's results are those of the program that is taken for the truth. */
#ifndef COALESCE_TOOLS_ADVISE_AGREEMENT_H
#define COALESCE_TOOLS_ADVISE_AGREEMENT_H

#include "lib/base/text.h"
#include "tools/advise/results.h"

enum { FEWEST_TRUE_RUNS = 3, MOST_TRUE_RUNS = 5 };

struct truth {
    const struct record *record;
    double tolerance; /* This is relative. With 0, floats and doubles each have their default. */
    struct results runs[MOST_TRUE_RUNS];
    size_t count;
};

/* Whether its runs have not all given the same bytes. */
bool varies(const struct truth *truth);

/* NULL if other runs can be compared with it. Otherwise says why not, and what to do. */
const char *obstacle_in(const struct truth *truth);

struct agreement {
    struct phrase difference; /* This is the first, or "". */
    size_t compared_bytes;
    size_t unsteady_bytes;   /* These vary too much by themselves to be compared. */
    double widest_allowance; /* No number that differed was allowed more than this share. */
};

/* `truth` learns from `run` which of its copies hold records. */
struct agreement compare_results(struct truth *truth, const struct results *run);

/* Whether too little was compared to prove anything. */
bool is_inconclusive(const struct agreement *agreement);

#endif
