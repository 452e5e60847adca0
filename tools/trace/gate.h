/* Holds a trace against an earlier one. It goes by counts, which do not depend on what else the GPU
 * does. */
#ifndef COALESCE_TOOLS_TRACE_GATE_H
#define COALESCE_TOOLS_TRACE_GATE_H

#include "lib/trace/rows.h"

/* A file that is no trace ends the program. */
struct trace read_baseline(const char *path);

/* Prints each kernel before and after, and the lines that fail. */
bool passes_baseline(FILE *out, const struct trace *baseline, const struct trace *trace);

#endif
