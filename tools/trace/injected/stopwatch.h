/* Times work between two events, and never waits for it. CUPTI's records cannot be had beside the
 * Sanitizer API. Any thread may call these. */
#ifndef COALESCE_TOOLS_TRACE_INJECTED_STOPWATCH_H
#define COALESCE_TOOLS_TRACE_INJECTED_STOPWATCH_H

#include "tools/trace/injected/driver.h"

struct stopwatch {
    struct timing *timing; /* This is NULL if the work is not timed. */
    uint64_t turns;
    CUcontext context;
    CUstream stream;
    CUevent start;
    CUevent stop;
};

/* Events cost a few microseconds, so unless `always`, short work is timed only now and then. */
struct stopwatch start_stopwatch(struct timing *timing, CUcontext context, CUstream stream,
                                 bool always);
void stop_stopwatch(struct stopwatch stopwatch, bool is_queued);

/* Adds the times of the work that has ended, and returns how much that was. */
size_t read_stopwatches(void);

/* Its events have gone with it. */
void forget_stopwatches(CUcontext context);

#endif
