/* A trace as CSV: a row for each kernel, array and order, and one for each finding. docs/trace.md
 * explains each column. */
#ifndef COALESCE_LIB_TRACE_ROWS_H
#define COALESCE_LIB_TRACE_ROWS_H

#include "lib/base/text.h"
#include "lib/csv/schema.h"

enum { TRACE_FORMAT = 2 };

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
    X(most_speedup, REAL, TRIAL, OPTIONAL)                                                         \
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
    X(per_thread, COUNT, TRIAL, OPTIONAL)                                                          \
    X(blocks, COUNT, TRIAL, OPTIONAL)                                                              \
    X(threads, COUNT, TRIAL, OPTIONAL)                                                             \
    X(launch_ms, REAL, TRIAL, OPTIONAL)                                                            \
    X(useful_bytes, COUNT, TRIAL, OPTIONAL)                                                        \
    X(traffic, COUNT, TRIAL, OPTIONAL)                                                             \
    X(least_traffic, COUNT, TRIAL, OPTIONAL)                                                       \
    X(run_ms, REAL, RUN, OPTIONAL)                                                                 \
    X(copies_ms, REAL, RUN, OPTIONAL)                                                              \
    X(cause, TEXT, TRIAL, OPTIONAL)                                                                \
    X(access, TEXT, TRIAL, OPTIONAL)                                                               \
    X(line_requests, COUNT, TRIAL, OPTIONAL)                                                       \
    X(line_traffic, COUNT, TRIAL, OPTIONAL)                                                        \
    X(line_least_traffic, COUNT, TRIAL, OPTIONAL)                                                  \
    X(line, COUNT, TRIAL, OPTIONAL)                                                                \
    X(calling_line, COUNT, TRIAL, OPTIONAL)                                                        \
    X(name, TEXT, TRIAL, OPTIONAL)                                                                 \
    X(parameter, TEXT, TRIAL, OPTIONAL)                                                            \
    X(file, TEXT, TRIAL, OPTIONAL)                                                                 \
    X(source, TEXT, TRIAL, OPTIONAL)                                                               \
    X(device_threads, COUNT, RUN, OPTIONAL)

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
#define STATUS_FINDING "finding"
#define OFFSETS_EXACT "exact"
#define OFFSETS_RELATIVE "relative"
#define CALL_FOR_EACH "for_each"
#define CALL_TRANSFORM "transform"

/* This is the one reason for which a kernel is left out on purpose. */
#define REASON_FILTERED "--filter does not choose it"

/* Why a line wastes traffic. The last two waste none, and keep the GPU from working side by side.
 */
enum cause {
    CAUSE_STRUCTS,
    CAUSE_DOWN_COLUMNS,
    CAUSE_ROW_PER_THREAD,
    CAUSE_STRIDED,
    CAUSE_SCATTERED,
    CAUSE_NARROW_BLOCK,
    CAUSE_IDLE_LANES,
    CAUSE_MISALIGNED,
    CAUSE_BANK_CONFLICT,
    CAUSE_LOCAL_MEMORY,
    CAUSE_CONTENDED,
    CAUSE_FEW_THREADS,
};

enum array_shape { SHAPE_COLUMN, SHAPE_STRUCTS, SHAPE_TILES, SHAPE_ROWS, SHAPE_VALUE };

/* The cells for each enum array_shape, order, fault and cause, and then NULL. */
extern const char *const shape_names[];
extern const char *const order_names[];
extern const char *const fault_names[];
extern const char *const cause_names[];

static inline bool is_a_finding(const struct trace_row *row) {
    return same(row->status, STATUS_FINDING);
}

static inline bool has_cause(const struct trace_row *row, enum cause cause) {
    return same(row->cause, cause_names[cause]);
}

/* What a kernel is ranked by: its time, or else its traffic at 3 TB/s. That is never shown as a
 * time. */
static inline double ranking_ms(double total_ms, double sectors) {
    return isnan(total_ms) ? sectors * 32 / 3e9 : total_ms;
}

/* NULL if a row can be used, and otherwise what is wrong with it. `part` counts the files that were
 * joined into this one. */
const char *fault_of_trace_row(const struct trace_row *row, size_t part);

/* The name of a row's struct, from debug information or else the kernel's symbol; or "". */
static inline const char *struct_of(const struct trace_row *row) {
    return *row->type ? row->type : row->parameter_type;
}

#endif
