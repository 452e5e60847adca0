/* The steps of the experiments that update records in place. */
#ifndef COALESCE_BENCH_UPDATE_H
#define COALESCE_BENCH_UPDATE_H

#include "bench/arrays.h"
#include "kernels/records/plain.h"

struct record_job update_job(const struct trial *trial);

/* One thread per record; the library's for_each or for_each_member; tiles of columns in bulk. */
trial_step update_plainly, update_by_library, update_tuned;

trial_step plan_update, prepare_update, check_update;

struct plain_update {
    struct error (*launch)(struct record_spec records, const struct record_job *job);
};

#define UPDATE_STEPS(plain)                                                                        \
    .context = &(const struct plain_update){plain}, .plan = plan_update,                           \
    .prepare = prepare_update, .check = check_update

#endif
