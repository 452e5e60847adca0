/* A study as an experiment of the harness: its scores are the variants, its kernels the series. */
#ifndef COALESCE_TOOLS_ADVISE_EXPERIMENT_H
#define COALESCE_TOOLS_ADVISE_EXPERIMENT_H

#include "harness/runner.h"
#include "tools/advise/study.h"

/* Compiles, verifies and times the kernels of `chosen` and of the current layout tuned. A failed
 * check ends the program. */
struct scores measure_scores(const struct study *study, struct scores chosen,
                             const struct device *device, const struct run_options *options);

#endif
