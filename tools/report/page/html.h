/* One self-contained page. Its answers are plain HTML, and its script draws the charts. */
#ifndef COALESCE_TOOLS_REPORT_PAGE_HTML_H
#define COALESCE_TOOLS_REPORT_PAGE_HTML_H

#include "tools/report/runs.h"

/* `ranked` is `runs`, or a single run with the reference cards after it. */
void write_page(const struct runs *runs, const struct runs *ranked, const char *path);

#endif
