#include "lib/model/cost.h"

#include <math.h>

#include "lib/model/layout.h"

static const double costs[] = {
    [DRAM_BYTES] = 1, [STORE_SECTORS] = SECTOR_BYTES, [LOAD_SECTORS] = SECTOR_BYTES / 3.0};

double traffic_cost(double dram_bytes, double load_sectors, double store_sectors) {
    return fmax(dram_bytes,
                fmax(store_sectors * costs[STORE_SECTORS], load_sectors * costs[LOAD_SECTORS]));
}

enum traffic_kind limiting_kind(struct amounts slower, struct amounts faster) {
    const double clearly = 1.2;
    double heaviest =
        traffic_cost(slower.of[DRAM_BYTES], slower.of[LOAD_SECTORS], slower.of[STORE_SECTORS]) / 2;
    enum traffic_kind cause = TRAFFIC_KINDS;
    for (enum traffic_kind kind = TRAFFIC_KINDS; kind-- > 0;) /* of two that are equal, DRAM */
        if (slower.of[kind] > clearly * faster.of[kind] &&
            slower.of[kind] * costs[kind] >= heaviest) {
            cause = kind;
            heaviest = slower.of[kind] * costs[kind];
        }
    return cause;
}
