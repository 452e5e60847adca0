#include "harness/page_cache.h"

#include <stdlib.h>

#include "lib/base/files.h"

static size_t bytes_named(int node, const char *name) {
    const struct phrase value =
        node == WHOLE_MACHINE
            ? line_after("/proc/meminfo", name)
            : line_after(phrase("/sys/devices/system/node/node%d/meminfo", node).text,
                         phrase("Node %d %s", node, name).text);
    return (size_t)strtoull(value.text, NULL, 10) << 10;
}

size_t page_cache_bytes(int numa_node) {
    return bytes_named(numa_node, "Active(file):") + bytes_named(numa_node, "Inactive(file):");
}
