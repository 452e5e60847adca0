/* The most that another layout of an array could save.
 * It is a bound from traffic, not a measurement. */
#ifndef COALESCE_TOOLS_TRACE_GAIN_H
#define COALESCE_TOOLS_TRACE_GAIN_H

#include "tools/trace/arrays.h"

/* As a share of the launch's time, which was `ms`. `gb_per_s` is DRAM's peak, or NaN. */
double most_saved(struct array_uses uses, size_t which, double ms, double gb_per_s);

#endif
