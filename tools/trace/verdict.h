/* What in a trace is worth work, and what to do about it. */
#ifndef COALESCE_TOOLS_TRACE_VERDICT_H
#define COALESCE_TOOLS_TRACE_VERDICT_H

#include "lib/trace/rows.h"
#include "tools/trace/arrays.h"

/* What the next command is made of. Each may be NULL. */
struct next_step {
    const char *header, *name, *csv_path;
};

void print_verdict(FILE *out, const struct trace *trace, struct next_step next);

/* "336 MB of 80-byte structs (particle)" */
struct phrase array_words(const struct trace_row *row);

static inline bool has_shape(const struct trace_row *row, enum array_shape shape) {
    return same(row->shape, shape_names[shape]);
}

static inline bool has_fault(const struct trace_row *row, enum fault fault) {
    return same(row->fault, fault_names[fault]);
}

#endif
