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

struct phrase gain_phrase(double least_saved_ms, double most_saved_ms, double total_ms) {
    /* Rounded outwards. */
    const double least = total_ms / (total_ms - least_saved_ms),
                 most = total_ms / (total_ms - most_saved_ms);
    return phrase("%.1f× to %.1f×", floor(10 * least) / 10, ceil(10 * most) / 10);
}
