#include "lib/trace/rows.h"

#define X(...) AS_COLUMN(trace_row, __VA_ARGS__)
static const struct column trace_columns[] = {TRACE_COLUMNS(X)};
#undef X

static const struct trace_row unknown = {TRACE_COLUMNS(AS_UNKNOWN)};

const struct schema trace_schema = {trace_columns,   COUNT_OF(trace_columns), TRACE_FORMAT,
                                    &unknown,        sizeof unknown,          "total_ms",
                                    "coalesce-trace"};

const char *const shape_names[] = {"column", "structs", "tiles", "rows", "value", NULL};
const char *const order_names[] = {"sequential", "near", "random", NULL};
const char *const fault_names[] = {"",       "down-columns", "chunks", "misaligned",
                                   "narrow", "contended",    NULL};

const char *const cause_names[] = {
    "structs",    "down-columns", "row-per-thread", "strided",      "scattered", "narrow-block",
    "idle-lanes", "misaligned",   "bank-conflict",  "local-memory", "contended", "few-threads",
    NULL};

const char *fault_of_trace_row(const struct trace_row *row, size_t part) {
    if (part > 1)
        return "a second trace starts above this line; give one at a time";
    if (row->format == 0 || row->format > TRACE_FORMAT)
        return "format is not 1 or 2";
    const bool has_a_fair_time =
        isnan(row->total_ms) || (row->total_ms > 0 && row->total_ms <= 1.001 * row->program_ms);
    if (row->launches == 0 || row->launches == NO_COUNT || row->rank == NO_COUNT ||
        !has_a_fair_time)
        return "a row needs a rank, launches, and a total_ms that is empty or a part of program_ms";
    return NULL;
}
