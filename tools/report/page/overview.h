/* The page's two tables over all experiments. Each has its heading, and is left out if it would be
 * empty. */
#ifndef COALESCE_TOOLS_REPORT_PAGE_OVERVIEW_H
#define COALESCE_TOOLS_REPORT_PAGE_OVERVIEW_H

#include "lib/analysis/survey.h"
#include "tools/report/runs.h"

void put_ranking(FILE *out, const struct runs *ranked, bool has_references);

void put_map(FILE *out, const struct survey *survey);

#endif
