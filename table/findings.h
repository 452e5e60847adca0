/* A run's findings: each comparison at its headline case, with the reasons that the rows give. */
#ifndef COALESCE_TABLE_FINDINGS_H
#define COALESCE_TABLE_FINDINGS_H

#include "table/comparisons.h"

enum { SCREEN_LINES = 50, MAX_REASONS = 5 };

struct finding {
    const struct comparison *comparison;
    char *reasons[MAX_REASONS];
    size_t reason_count;
    size_t rank;    /* within its experiment; 0 is the one to read first */
    bool on_screen; /* among those that fit one screen */
};

struct findings {
    struct comparisons comparisons;
    struct finding *all; /* experiment by experiment */
    size_t count;
};

struct findings make_findings(const struct run *run);
void free_findings(struct findings *findings);

/* "soa-plain vs aos-plain"; its result; its case, with any caution. */
struct phrase pair_phrase(const struct comparison *comparison);
struct phrase result_phrase(const struct comparison *comparison, bool with_interval);
struct phrase where_phrase(const struct comparison *comparison);

/* The copy ceiling, and how many rows have each status. */
struct phrase run_phrase(const struct run *run);

void print_findings(FILE *out, const struct run *run, bool all);

#endif
