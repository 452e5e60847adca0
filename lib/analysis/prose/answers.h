/* The answers of one run or of several, as tables. Each function adds the cautions that it has
 * marked. */
#ifndef COALESCE_LIB_ANALYSIS_PROSE_ANSWERS_H
#define COALESCE_LIB_ANALYSIS_PROSE_ANSWERS_H

#include "lib/analysis/survey.h"
#include "lib/base/grid.h"

#define LAYOUT_QUESTION "Which layout is faster when a kernel..."

#define ANSWER_LEGEND                                                                              \
    "AoS is an array of structs, and SoA one array per field. A plain kernel has one thread per "  \
    "record. A tuned one is the fastest that we could write for its layout. Aligned is "           \
    "alignas(16)."

enum { SCREEN_LINES = 50, SCREEN_COLUMNS = 100 };

/* What one duel comes to in several runs. */
struct tally {
    size_t counts[3]; /* These go by verdict, from VERDICT_SLOWER on. */
    struct comparison last[3];
    double least_lead;
    double most_lead;
    struct phrase obstacle; /* This says why some run has no verdict. */
    unsigned cautions;
};

void add_to_tally(struct tally *tally, struct duel duel, struct comparison pair);

/* "SoA 4.6× faster", "SoA 4.3–4.6× faster", "SoA on 3, same on 1", or why nobody knows. */
struct phrase tally_words(const struct tally *tally, struct duel duel);

/* A row for each topic that compares layouts, with or without the two leading pairs. */
struct grid layout_grid(const struct survey *survey, bool has_the_pairs, unsigned *cautions);

/* A row for each duel of one experiment, with its result and where another side wins. */
struct grid experiment_grid(const struct survey *survey, const char *experiment,
                            unsigned *cautions);

/* The result of a topic's first duel, and where another side wins. The caller frees it. */
char *first_answer(const struct survey *survey, const struct topic *topic, unsigned *cautions);

/* What the experiment asks, or else its name. */
struct phrase question_of(const struct row *row);

#endif
