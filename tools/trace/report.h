/* Prints a trace as a compiler would, so that editors and CI logs link to its lines. */
#ifndef COALESCE_TOOLS_TRACE_REPORT_H
#define COALESCE_TOOLS_TRACE_REPORT_H

#include "lib/trace/rows.h"

/* What the command for the advisor is made of. Each may be NULL. */
struct next_step {
    const char *header;
    const char *name;
    const char *csv_path;
};

void print_trace(FILE *out, const struct trace *trace, struct next_step next);

/* The last two leave out the cause and the fix. */
enum finding_form { IN_FULL, IN_BRIEF, WITHOUT_SOURCE };
void print_finding(FILE *out, const struct trace *trace, const struct trace_row *finding,
                   enum finding_form form);

/* Its name, and what tells it from others of that name. */
struct phrase kernel_words(const struct trace *trace, const struct trace_row *row);

static inline bool starts_a_kernel(const struct trace *trace, const struct trace_row *row) {
    return row == trace->rows || row[-1].rank != row->rank;
}

#endif
