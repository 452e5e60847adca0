/* The one list of experiments, in the order in which they run. */
#ifndef COALESCE_BENCH_EXPERIMENTS_H
#define COALESCE_BENCH_EXPERIMENTS_H

#include "harness/experiment.h"

#define EXPERIMENTS(X)                                                                             \
    X(rotate)                                                                                      \
    X(sort)                                                                                        \
    X(stride)                                                                                      \
    X(fields)                                                                                      \
    X(width)                                                                                       \
    X(gather)                                                                                      \
    X(scatter)                                                                                     \
    X(convert)                                                                                     \
    X(stencil)                                                                                     \
    X(intensity)                                                                                   \
    X(neighbours)                                                                                  \
    X(deposit)                                                                                     \
    X(compact)                                                                                     \
    X(transfer)                                                                                    \
    X(sort_wide)                                                                                   \
    X(reduce)                                                                                      \
    X(swap)                                                                                        \
    X(comparator)                                                                                  \
    X(matrix)                                                                                      \
    X(row_sum)                                                                                     \
    X(transpose)                                                                                   \
    X(chunk)                                                                                       \
    X(access)                                                                                      \
    X(occupancy)                                                                                   \
    X(pixels)                                                                                      \
    X(banks)                                                                                       \
    X(cache)                                                                                       \
    X(rows)                                                                                        \
    X(loads)                                                                                       \
    X(host)                                                                                        \
    X(product)                                                                                     \
    X(mixed)

#define X(name) extern const struct experiment name##_experiment;
EXPERIMENTS(X)
#undef X

#endif
