#include "tools/trace/injected/graphs.h"

#include <stdlib.h>

static struct graph {
    CUgraphExec executable;
    CUgraph blueprint;   /* This is a clone, or NULL once there is nothing to trace. */
    struct kind **kinds; /* It has one for each kernel node. */
    size_t kind_count;
    struct traced_kernel *wanted;
    size_t wanted_count;
    bool has_other_nodes;
} * graphs;
static size_t graph_count;

static struct graph *find_graph(CUgraphExec executable) {
    for (struct graph *at = graphs; at < graphs + graph_count; at++)
        if (at->executable == executable)
            return at;
    return NULL;
}

/* All nodes of one kernel share a log, so only its largest grid is traced. */
static void want(struct graph *graph, struct kind *kind, const struct kernel_call *call) {
    if (kind->times->reason != NOT_YET_TRACED)
        return;
    const struct traced_kernel kernel = {kind, header_of(kind, call), module_of(call), NULL, NULL};
    for (struct traced_kernel *at = graph->wanted; at < graph->wanted + graph->wanted_count; at++)
        if (at->header.hash == kernel.header.hash) {
            *at = at->header.blocks < kernel.header.blocks ? kernel : *at;
            return;
        }
    if (graph->wanted_count < MOST_TRACED_AT_ONCE)
        APPEND(graph->wanted, graph->wanted_count, kernel);
}

static void add_nodes(struct graph *graph, CUgraph source) {
    size_t count = 0;
    if (driver.cuGraphGetNodes(source, NULL, &count) != CUDA_SUCCESS || count == 0)
        return;
    CUgraphNode *const nodes = allocate(count, sizeof(CUgraphNode));
    driver.cuGraphGetNodes(source, nodes, &count);
    for (size_t n = 0; n < count; n++) {
        CUgraphNodeType type = CU_GRAPH_NODE_TYPE_EMPTY;
        CUgraph child = NULL;
        CUDA_KERNEL_NODE_PARAMS parameters;
        driver.cuGraphNodeGetType(nodes[n], &type);
        /* The tracer does not follow changes to the later types of node. */
        graph->has_other_nodes = graph->has_other_nodes || type > CU_GRAPH_NODE_TYPE_EVENT_RECORD;
        if (type == CU_GRAPH_NODE_TYPE_GRAPH &&
            driver.cuGraphChildGraphNodeGetGraph(nodes[n], &child) == CUDA_SUCCESS)
            add_nodes(graph, child);
        if (type != CU_GRAPH_NODE_TYPE_KERNEL ||
            driver.node_parameters(nodes[n], &parameters) != CUDA_SUCCESS)
            continue;
        const struct kernel_call call = kernel_call_of_node(&parameters);
        struct kind *const kind = kind_of_launch(&call, true);
        if (!kind)
            continue;
        graph->kinds = with_room((void *)graph->kinds, graph->kind_count, sizeof(void *));
        graph->kinds[graph->kind_count++] = kind;
        want(graph, kind, &call);
    }
    free((void *)nodes);
}

static void give_up(struct graph *graph, enum untraced_reason reason) {
    for (size_t k = 0; k < graph->wanted_count; k++)
        if (graph->wanted[k].kind->times->reason == NOT_YET_TRACED)
            graph->wanted[k].kind->times->reason = reason;
    if (graph->blueprint)
        driver.cuGraphDestroy(graph->blueprint);
    free(graph->wanted);
    graph->blueprint = NULL;
    graph->wanted = NULL;
    graph->wanted_count = 0;
}

void add_graph(CUgraphExec executable, CUgraph source) {
    struct graph graph = {.executable = executable};
    add_nodes(&graph, source);
    if (graph.wanted_count == 0 || graph.has_other_nodes ||
        driver.cuGraphClone(&graph.blueprint, source) != CUDA_SUCCESS)
        give_up(&graph, GRAPH_IS_UNTRACEABLE);
    APPEND(graphs, graph_count, graph);
}

void remove_graph(CUgraphExec executable) {
    struct graph *const graph = find_graph(executable);
    if (!graph)
        return;
    give_up(graph, NOT_YET_TRACED);
    free((void *)graph->kinds);
    *graph = graphs[--graph_count];
}

void note_changed_graph(CUgraphExec executable) {
    struct graph *const graph = find_graph(executable);
    if (graph)
        give_up(graph, GRAPH_IS_UNTRACEABLE);
}

void count_graph_launch(CUgraphExec executable) {
    const struct graph *const graph = find_graph(executable);
    for (size_t k = 0; graph && k < graph->kind_count; k++)
        graph->kinds[k]->times->timing.turns++;
}

bool is_graph_wanted(CUgraphExec executable) {
    const struct graph *const graph = find_graph(executable);
    return graph && graph->blueprint;
}

struct tracing tracing_of_graph(CUgraphExec executable, bool has_watchdog) {
    struct graph *const graph = find_graph(executable);
    if (!graph || !graph->blueprint)
        return (struct tracing){0};
    if (has_watchdog) { /* Its kernels have no times of their own to go by. */
        give_up(graph, TOO_LONG_FOR_WATCHDOG);
        return (struct tracing){0};
    }
    const struct tracing tracing = {.graph = executable,
                                    .blueprint = graph->blueprint,
                                    .kernels = graph->wanted,
                                    .count = graph->wanted_count};
    graph->blueprint = NULL;
    graph->wanted = NULL;
    graph->wanted_count = 0;
    return tracing;
}
