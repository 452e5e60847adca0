/* A finding's cause and its fix, in words. */
#ifndef COALESCE_TOOLS_TRACE_FIXES_H
#define COALESCE_TOOLS_TRACE_FIXES_H

#include "lib/trace/rows.h"

/* The array as the finding's own kernel calls it: "`right`". */
struct phrase array_words(const struct trace_row *finding);

/* The caller frees it. */
char *cause_and_fix(const struct trace *trace, const struct trace_row *finding);

#endif
