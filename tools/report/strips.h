/* The map of which layout wins: a strip for each curve, and in it a cell for each place and tuning.
 */
#ifndef COALESCE_TOOLS_REPORT_STRIPS_H
#define COALESCE_TOOLS_REPORT_STRIPS_H

#include "lib/analysis/prose/answers.h"

enum { MOST_CELLS = 9, TUNINGS = 2 };
extern const char *const tuning_names[TUNINGS];

/* What all the runs that have a case agree on. */
struct map_cell {
    const struct row *winner; /* This is NULL for a tie, or if they do not agree. */
    double lead;              /* This is the least of any run. */
    struct phrase outcome;    /* "SoA", "same", "mixed", "failed"; or "" if nothing was compared */
    struct phrase marks;      /* These stand for its cautions. */
    struct phrase factor;
};

struct strip {
    struct phrase words;
    size_t places[MOST_CELLS];
    struct map_cell cells[MOST_CELLS][TUNINGS];
    size_t count;
};

struct strips {
    struct strip *all; /* The caller frees them. */
    size_t count;
    unsigned cautions;
};

struct strips find_strips(const struct survey *survey);

#endif
