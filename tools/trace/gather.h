/* From what a run has left to the rows of a trace. */
#ifndef COALESCE_TOOLS_TRACE_GATHER_H
#define COALESCE_TOOLS_TRACE_GATHER_H

#include "lib/dwarf/record.h"
#include "lib/trace/rows.h"
#include "lib/trace/times.h"

/* `named` may be NULL. It serves the kernels that have no debug information. */
struct trace gather_trace(const char *folder, const struct timed_program *program,
                          const struct record *named);

#endif
