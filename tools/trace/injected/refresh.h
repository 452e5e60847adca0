/* An executable graph has its kernels' code from when it was made, and so misses a later patch. */
#ifndef COALESCE_TOOLS_TRACE_INJECTED_REFRESH_H
#define COALESCE_TOOLS_TRACE_INJECTED_REFRESH_H

#include "tools/trace/injected/driver.h"

/* Gives it their present code, and says whether it could. `blueprint` is the graph that it was made
 * from. */
bool refresh_graph(CUgraphExec graph, CUgraph blueprint);

#endif
