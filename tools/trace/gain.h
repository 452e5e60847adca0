/* What mending an array's accesses could save: an estimate from traffic, not a measurement. */
#ifndef COALESCE_TOOLS_TRACE_GAIN_H
#define COALESCE_TOOLS_TRACE_GAIN_H

#include "tools/trace/arrays.h"

/* As shares of the launch's time. */
struct saving {
    double least, most;
};

/* Marks the arrays on whose atomics the launch, which took `ms`, spends much of that. */
void find_contention(struct array_uses uses, double ms);

struct saving estimate_saving(struct array_uses uses, size_t which, double ms, uint64_t blocks,
                              const struct device_times *device);

#endif
