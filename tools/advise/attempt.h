/* Runs the user's program a few times, as it is or in one layout, and checks each run. */
#ifndef COALESCE_TOOLS_ADVISE_ATTEMPT_H
#define COALESCE_TOOLS_ADVISE_ATTEMPT_H

#include <time.h>

#include "lib/analysis/statistics.h"
#include "tools/advise/agreement.h"
#include "tools/advise/outputs.h"

enum { MOST_RUNS = 9 };

/* What the program that is taken for the truth has done. */
struct standard {
    struct truth truth;
    struct known_output output;
    struct texts failures; /* These are of its kernels. */
};

struct attempt {
    const char *name;
    const char *command;
    bool is_the_truth;
    struct timespec built_after; /* Unless this is 0, an older program has the wrong layout. */

    double ms[MOST_RUNS];
    size_t runs;
    struct interval time; /* This is NaN if it was ruled out. */
    struct phrase failure;
    struct phrase news;         /* This is in what it printed. */
    struct agreement agreement; /* This is of the run that proves least. */
    bool has_unseen_results;
    bool has_copied_records;
};

/* Stops at an interrupt, and at the first run that fails or differs. */
void make_attempt(struct attempt *attempt, struct standard *standard);

/* Runs a shell command for what it builds. Returns whether it succeeded. */
bool run_unchecked(const char *command);

#endif
