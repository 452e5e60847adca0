/* One self-contained page: the answers first, then each experiment's question and figure. */
#ifndef COALESCE_TOOLS_REPORT_HTML_H
#define COALESCE_TOOLS_REPORT_HTML_H

#include "tools/report/runs.h"

void write_page(const struct runs *runs, const char *path);

#endif
