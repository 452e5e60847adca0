/* The arrays that a launch touches, and how. */
#ifndef COALESCE_TOOLS_TRACE_ARRAYS_H
#define COALESCE_TOOLS_TRACE_ARRAYS_H

#include "lib/model/layout.h"
#include "tools/trace/launch.h"

enum array_shape { SHAPE_COLUMN, SHAPE_STRUCTS, SHAPE_TILES, SHAPE_ROWS, SHAPE_VALUE };

enum { WIDEST_RECORD = 2048 };

/* What a launch does to one array in one order. */
struct array_use {
    enum array_shape shape;
    uint64_t start, end;
    size_t record_bytes; /* of a row, for SHAPE_ROWS */
    unsigned tile;
    bool is_placed; /* its start is known, so that offsets are the struct's own */

    enum order order;
    size_t reach; /* in records, for ORDER_LOCAL */

    /* For each byte of a record, or of a value in a row,
     * a bit 1 << kind for each kind of access. */
    unsigned char bytes[WIDEST_RECORD];
    size_t instructions;

    /* Of the whole launch, as estimated from its sample. */
    double requests, load_sectors, store_sectors;
    double fewest_sectors; /* if each request's bytes lay side by side */
    double visits;         /* the lanes of its busiest instruction */
};

struct array_uses {
    struct array_use *all;
    size_t count;
};

struct array_uses find_arrays(const struct launch *launch);

static inline size_t records_in_use(const struct array_use *use) {
    return (use->end - use->start) / use->record_bytes;
}

#endif
