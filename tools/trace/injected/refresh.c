#include "tools/trace/injected/refresh.h"

#include <stdlib.h>

#include "lib/base/fail.h"

static bool widen_grids(CUgraph graph) {
    size_t count = 0;
    if (driver.cuGraphGetNodes(graph, NULL, &count) != CUDA_SUCCESS)
        return false;
    CUgraphNode *const nodes = (CUgraphNode *)allocate(count, sizeof(CUgraphNode));
    bool is_done = count == 0 || driver.cuGraphGetNodes(graph, nodes, &count) == CUDA_SUCCESS;
    for (size_t n = 0; n < count && is_done; n++) {
        CUgraphNodeType type = CU_GRAPH_NODE_TYPE_EMPTY;
        CUgraph child = NULL;
        CUDA_KERNEL_NODE_PARAMS parameters = {0};
        is_done = driver.cuGraphNodeGetType(nodes[n], &type) == CUDA_SUCCESS;
        if (type == CU_GRAPH_NODE_TYPE_GRAPH)
            is_done = driver.cuGraphChildGraphNodeGetGraph(nodes[n], &child) == CUDA_SUCCESS &&
                      widen_grids(child);
        if (type != CU_GRAPH_NODE_TYPE_KERNEL)
            continue;
        is_done = driver.node_parameters(nodes[n], &parameters) == CUDA_SUCCESS;
        parameters.gridDimX *= 2;
        is_done = is_done && driver.set_node_parameters(nodes[n], &parameters) == CUDA_SUCCESS;
    }
    free((void *)nodes);
    return is_done;
}

static bool update(CUgraphExec graph, CUgraph model) {
    CUgraphExecUpdateResultInfo outcome;
    return driver.update_graph(graph, model, &outcome) == CUDA_SUCCESS;
}

/* An update passes over the nodes that have not changed. So every node is changed, and changed
 * back. */
bool refresh_graph(CUgraphExec graph, CUgraph blueprint) {
    CUgraph widened = NULL;
    if (!update(graph, blueprint) || driver.cuGraphClone(&widened, blueprint) != CUDA_SUCCESS)
        return false;
    const bool has_changed = widen_grids(widened) && update(graph, widened);
    driver.cuGraphDestroy(widened);
    if (!update(graph, blueprint))
        die(EXIT_FAILED, "a graph could not be restored, and would compute something else; leave "
                         "its kernels out with --filter");
    return has_changed;
}
