#include "tools/trace/launch.h"

#include <stdlib.h>

#include "lib/base/files.h"

bool read_launch(const char *path, struct launch *launch) {
    size_t size = 0;
    *launch = (struct launch){.bytes = read_file(path, (size_t)1 << 30, &size)};
    struct launch_header *const header = &launch->header;
    memcpy(header, launch->bytes, size < sizeof *header ? 0 : sizeof *header);
    if (header->hash == 0 || header->site_count != MOST_SITES ||
        size != sizeof *header + MOST_SITES * sizeof(struct site) +
                    header->request_count * sizeof(struct request) +
                    header->allocation_count * sizeof(struct allocation)) {
        free(launch->bytes);
        return false;
    }
    launch->sites = (const struct site *)(launch->bytes + sizeof *header);
    launch->requests = (const struct request *)(launch->sites + MOST_SITES);
    launch->allocations = (const struct allocation *)(launch->requests + header->request_count);
    return true;
}
