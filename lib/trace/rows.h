/* A trace as CSV: a row for each kernel, array and order. docs/trace.md explains each column. */
#ifndef COALESCE_LIB_TRACE_ROWS_H
#define COALESCE_LIB_TRACE_ROWS_H

#include "lib/csv/schema.h"

enum { TRACE_FORMAT = 1 };

#define TRACE_COLUMNS(X)                                                                           \
    X(format, COUNT, RUN, REQUIRED)                                                                \
    X(rank, COUNT, KEY, REQUIRED)                                                                  \
    X(launches, COUNT, TRIAL, REQUIRED)                                                            \
    X(total_ms, REAL, TRIAL, REQUIRED)                                                             \
    X(program_ms, REAL, RUN, REQUIRED)                                                             \
    X(status, TEXT, TRIAL, REQUIRED)                                                               \
    X(array, COUNT, KEY, REQUIRED)                                                                 \
    X(shape, TEXT, TRIAL, REQUIRED)                                                                \
    X(record_bytes, COUNT, TRIAL, REQUIRED)                                                        \
    X(tile, COUNT, TRIAL, REQUIRED)                                                                \
    X(records, COUNT, TRIAL, REQUIRED)                                                             \
    X(order, TEXT, KEY, REQUIRED)                                                                  \
    X(reach, COUNT, TRIAL, REQUIRED)                                                               \
    X(read, TEXT, TRIAL, REQUIRED)                                                                 \
    X(written, TEXT, TRIAL, REQUIRED)                                                              \
    X(atomic, TEXT, TRIAL, REQUIRED)                                                               \
    X(offsets, TEXT, TRIAL, REQUIRED)                                                              \
    X(visits, COUNT, TRIAL, REQUIRED)                                                              \
    X(requests, COUNT, TRIAL, REQUIRED)                                                            \
    X(load_sectors, COUNT, TRIAL, REQUIRED)                                                        \
    X(store_sectors, COUNT, TRIAL, REQUIRED)                                                       \
    X(fewest_sectors, COUNT, TRIAL, REQUIRED)                                                      \
    X(most_saved_ms, REAL, TRIAL, REQUIRED)                                                        \
    X(kernel, TEXT, TRIAL, REQUIRED)                                                               \
    X(type, TEXT, TRIAL, REQUIRED)                                                                 \
    X(read_members, TEXT, TRIAL, REQUIRED)                                                         \
    X(written_members, TEXT, TRIAL, REQUIRED)                                                      \
    X(atomic_members, TEXT, TRIAL, REQUIRED)                                                       \
    X(symbol, TEXT, TRIAL, REQUIRED)                                                               \
    X(device, TEXT, RUN, REQUIRED)                                                                 \
    X(reason, TEXT, TRIAL, OPTIONAL)                                                               \
    X(parameter_type, TEXT, TRIAL, OPTIONAL)                                                       \
    X(load_width, COUNT, TRIAL, OPTIONAL)                                                          \
    X(store_width, COUNT, TRIAL, OPTIONAL)                                                         \
    X(store_visits, COUNT, TRIAL, OPTIONAL)                                                        \
    X(fault, TEXT, TRIAL, OPTIONAL)                                                                \
    X(call, TEXT, TRIAL, OPTIONAL)                                                                 \
    X(least_saved_ms, REAL, TRIAL, OPTIONAL)                                                       \
    X(per_thread, COUNT, TRIAL, OPTIONAL)                                                          \
    X(blocks, COUNT, TRIAL, OPTIONAL)

struct trace_row {
    TRACE_COLUMNS(AS_MEMBER)
};

extern const struct schema trace_schema;

/* The kernel that takes the most time comes first. */
struct trace {
    struct trace_row *rows;
    size_t count;
};

#define STATUS_TRACED "traced"
#define STATUS_IN_GRAPH "graph"
#define STATUS_UNTRACED "untraced"
#define OFFSETS_EXACT "exact"
#define OFFSETS_RELATIVE "relative"
#define CALL_FOR_EACH "for_each"
#define CALL_TRANSFORM "transform"

/* The reasons for which a kernel is left out on purpose. */
#define REASON_FILTERED "--filter does not choose it"
#define REASON_MINOR "it takes little time; choose it with --filter"

enum array_shape { SHAPE_COLUMN, SHAPE_STRUCTS, SHAPE_TILES, SHAPE_ROWS, SHAPE_VALUE };

/* The cells for each enum array_shape, order and fault, and then NULL. */
extern const char *const shape_names[], *const order_names[], *const fault_names[];

/* "1.2× to 1.9×", for a program that takes `total_ms`. */
struct phrase gain_phrase(double least_saved_ms, double most_saved_ms, double total_ms);

/* Whether that range starts above 1.0×. */
static inline bool is_sure_gain(double least_saved_ms, double total_ms) {
    return total_ms >= 1.1 * (total_ms - least_saved_ms);
}

/* What an H100 or H200 needs to start a block, however little that does: about one clock. */
#define BLOCK_START_MS 0.6e-6

/* The name of a row's struct, from debug information or else the kernel's symbol; or "". */
static inline const char *struct_of(const struct trace_row *row) {
    return *row->type ? row->type : row->parameter_type;
}

#endif
