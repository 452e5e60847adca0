/* What the built-in experiments share that are written as a user's would be: each variant is a
 * function against <coalesce/bench.h>, and is verified against the first, which is the textbook's
 * kernel. */
#ifndef COALESCE_BENCH_FUNCTIONS_H
#define COALESCE_BENCH_FUNCTIONS_H

#include "bench/arrays.h"
#include "harness/own/steps.h"
#include "kernels/functions.h"

#define FUNCTION(variant, code, words, its_function, ...)                                          \
    [variant] = {.name = (code), .title = (words), .function = (its_function), __VA_ARGS__}

/* This is for data in DRAM, of which each record has its touched bytes. */
static inline struct error plan_in_dram(struct trial *trial) {
    trial->row.useful_bytes = trial->n * trial->series->touched_bytes;
    trial->row.working_set_bytes = trial->row.useful_bytes;
    return NO_ERROR;
}

/* And this for work whose rate is not DRAM's, so that it has no working set and no share of a copy.
 */
static inline struct error plan_elsewhere(struct trial *trial) {
    trial->row.useful_bytes = trial->n * trial->series->touched_bytes;
    return NO_ERROR;
}

#define RECORDS_AT(bytes, power)                                                                   \
    .record_bytes = (bytes), .touched_bytes = (bytes), .first = (power), .last = (power)

#endif
