/* The arrays that a launch touches, and how. */
#ifndef COALESCE_TOOLS_TRACE_ARRAYS_H
#define COALESCE_TOOLS_TRACE_ARRAYS_H

#include "lib/model/layout.h"
#include "lib/trace/rows.h"
#include "tools/trace/parameters.h"

/* What is wrong that no struct's layout mends. */
enum fault {
    NO_FAULT,
    FAULT_DOWN_COLUMNS,
    FAULT_CHUNKS,
    FAULT_MISALIGNED,
    FAULT_NARROW,
    FAULT_CONTENDED
};

/* How many lanes of the whole launch reach one byte of their records, by enum access_kind. */
struct byte_visits {
    float by[ACCESS_ATOMIC + 1];
};

/* What a launch does to one array in one order. */
struct array_use {
    enum array_shape shape;
    uint64_t start, end;
    size_t record_bytes; /* of a row, for SHAPE_ROWS */
    uint64_t pitch;      /* 0 unless its rows of records are padded */
    unsigned tile;
    bool is_placed; /* its start is known, so that offsets are the struct's own */
    struct declared declared;

    enum order order;
    size_t reach;       /* in records, for ORDER_LOCAL */
    bool is_own_record; /* each thread keeps to the record of its number */
    size_t lane_stride; /* in records, where each thread has several in a row, or skips some */
    bool lanes_differ;  /* in the offsets that they reach at one instruction */
    enum fault fault;

    struct byte_visits *bytes; /* of a record, or of a value in a row */
    size_t byte_count;
    size_t instructions;
    unsigned load_width, store_width; /* the widest */

    /* Of the whole launch, as estimated from its sample. */
    double requests, load_sectors, store_sectors;
    double fewest_sectors;       /* if each request's bytes lay side by side */
    double visits, store_visits; /* the lanes of its busiest instruction, and its busiest store */
    double reached_bytes[ACCESS_ATOMIC + 1]; /* No more distinct bytes have each kind of access. */
    double atomics;                          /* the lanes of all of those */
};

/* What one instruction does to the array that it mostly goes to. */
struct pattern {
    const struct site *site;
    size_t use;       /* This is its place among the uses. */
    enum cause cause; /* This is why it wastes sectors, should it waste any. */
    bool is_excused;  /* It is a neighbour of an aligned access, which no layout aligns too. */
    size_t logged;
};

struct array_uses {
    struct array_use *all;
    size_t count;
    struct pattern *patterns;
    size_t pattern_count;
};

struct array_uses find_arrays(const struct launch *launch, const struct signature *signature);

static inline size_t records_in_use(const struct array_use *use) {
    return (use->end - use->start) / use->record_bytes;
}

#endif
