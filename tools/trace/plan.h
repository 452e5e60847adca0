/* Which launches the second run is to trace, and why a kernel was not. */
#ifndef COALESCE_TOOLS_TRACE_PLAN_H
#define COALESCE_TOOLS_TRACE_PLAN_H

#include <regex.h>

#include "lib/trace/times.h"

/* Asks for the longest launch of each kernel that matters or that `filter` picks. Returns how many,
 * and gives each other kernel its reason. */
size_t write_plan(const char *folder, struct timed_program *program, const regex_t *filter);

/* Gives each kernel what the second run has said against it. Returns the first thing that it has
 * said at all, or NULL. */
const char *read_problems(const char *folder, struct timed_program *program);

#endif
