/* A trace in words. */
#ifndef COALESCE_TOOLS_TRACE_ANSWER_H
#define COALESCE_TOOLS_TRACE_ANSWER_H

#include "tools/trace/verdict.h"

/* Kernels that take little time are shown only if a filter has chosen them. */
void print_trace(FILE *out, const struct trace *trace, bool is_filtered, struct next_step next);

#endif
