/* The hooks of the experiments that update records in place. */
#ifndef COALESCE_BENCH_UPDATE_H
#define COALESCE_BENCH_UPDATE_H

#include "bench/arrays.h"

enum { CUB = OTHER_METHODS };

trial_step plan_update, prepare_update, run_update, check_update;

#define UPDATE_HOOKS                                                                               \
    .plan = plan_update, .prepare = prepare_update, .run = run_update, .check = check_update

#endif
