/* The ranking as tables, and the rank command. */
#ifndef COALESCE_TOOLS_REPORT_RANK_H
#define COALESCE_TOOLS_REPORT_RANK_H

#include "lib/analysis/ranking.h"
#include "lib/base/grid.h"
#include "tools/report/runs.h"

/* The runs' numbers from the fastest overall on. The caller frees them. */
size_t *ranked_order(const struct ranking *ranking);

/* Whether no run is clearly faster than this one at that work. */
bool is_among_the_fastest(const struct ranking *ranking, size_t run, enum work work);

/* Names those runs, as in "H200", "H100 and H200" or "5 runs alike". */
struct phrase fastest_words(const struct ranking *ranking, enum work work);

/* What a score is, and what was left out. The caller frees it. */
char *ranking_note(const struct ranking *ranking);

/* `prices` is NULL, or has one for each run, which is 0 if it is not known. */
void print_ranking(const struct ranking *ranking, const double *prices, enum text_format format);

/* Each of `prices` is NAME=NUMBER. */
void rank_command(const struct runs *runs, struct texts prices, bool is_csv,
                  enum text_format format);

#endif
