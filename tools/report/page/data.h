/* The rows as JSON, with all that the page's script shows of them. script/data.js has the types. */
#ifndef COALESCE_TOOLS_REPORT_PAGE_DATA_H
#define COALESCE_TOOLS_REPORT_PAGE_DATA_H

#include "lib/analysis/survey.h"

void put_data(FILE *out, const struct survey *survey);

#endif
