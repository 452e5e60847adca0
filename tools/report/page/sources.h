/* The source of each built-in experiment's plain kernels, as this program was built with it. */
#ifndef COALESCE_TOOLS_REPORT_PAGE_SOURCES_H
#define COALESCE_TOOLS_REPORT_PAGE_SOURCES_H

/* The caller frees it. It is NULL for an experiment that is not ours. */
char *plain_source(const char *experiment);

#endif
