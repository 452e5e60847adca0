/* The program's executable graphs, and their kernels. The caller keeps other threads out. */
#ifndef COALESCE_TOOLS_TRACE_INJECTED_GRAPHS_H
#define COALESCE_TOOLS_TRACE_INJECTED_GRAPHS_H

#include "tools/trace/injected/tracing.h"

void add_graph(CUgraphExec executable, CUgraph graph);
void remove_graph(CUgraphExec executable);

/* Tracing it would now undo the program's change. */
void note_changed_graph(CUgraphExec executable);

void count_graph_launch(CUgraphExec executable);

bool is_graph_wanted(CUgraphExec executable);

/* What to trace in this launch of it. That has no kernels if there is nothing. */
struct tracing tracing_of_graph(CUgraphExec executable, bool has_watchdog);

#endif
