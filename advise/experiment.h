/* A study as an experiment of the harness: its scores are the variants, its kernels the series. */
#ifndef COALESCE_ADVISE_EXPERIMENT_H
#define COALESCE_ADVISE_EXPERIMENT_H

#include "advise/study.h"
#include "harness/runner.h"

/* Adds a tuned score for the current layout, compiles the kernels, and verifies and times them. */
struct run measure_study(struct study *study, const struct device *device,
                         const struct run_options *options);

#endif
