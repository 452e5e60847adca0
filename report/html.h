/* One self-contained page: findings, plots, tables and provenance. */
#ifndef COALESCE_REPORT_HTML_H
#define COALESCE_REPORT_HTML_H

#include "report/runs.h"

void write_page(const struct runs *runs, const char *path);

#endif
