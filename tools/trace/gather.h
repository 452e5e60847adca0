/* From what the two runs have left to the rows of a trace. */
#ifndef COALESCE_TOOLS_TRACE_GATHER_H
#define COALESCE_TOOLS_TRACE_GATHER_H

#include <regex.h>

#include "lib/dwarf/record.h"
#include "tools/trace/rows.h"
#include "tools/trace/times.h"

/* Asks for the longest launch of each kernel that matters or that `filter` picks.
 * Returns how many. */
size_t write_plan(const char *folder, const struct timed_program *program, const regex_t *filter);

/* `named` may be NULL. It names the members of the structs of its size. */
struct trace gather_trace(const char *folder, const struct timed_program *program,
                          const struct record *named);

#endif
