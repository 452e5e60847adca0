#include "bench/update.h"

#include "kernels/records/catalogue.h"
#include "kernels/records/peers.h"
#include "kernels/records/tuning.h"

const char *plan_update(struct trial *trial) {
    const struct pass pass = pass_over(trial, sweep_of(trial));
    trial->buffers[0].bytes = array_bytes(trial, sweep_of(trial));
    predict_update(trial, &pass);
    return trial->variant->method == CUB ? cub_transform_missing() : NULL;
}

const char *prepare_update(struct trial *trial) {
    return fill_records(records_in(trial, 0, sweep_of(trial)), CONTENT_BITS);
}

const char *run_update(struct trial *trial) {
    const struct sweep sweep = sweep_of(trial);
    const struct pass pass = pass_over(trial, sweep);
    unsigned char *const memory = records_in(trial, 0, sweep).memory;
    const struct record_job job = {.in = memory, .out = memory, .n = trial->n};
    switch (trial->variant->method) {
    case PLAIN: return sweep_update(sweep, METHOD_PLAIN, &job);
    case TUNED:
        return sweep_update(sweep, tuned_method(pass.layout, pass.usage, ROUTE_STRAIGHT), &job);
    case CUB: return cub_update_structs(sweep, &job);
    default: return (sweep.touched == 1 ? thrust_update_field : thrust_update_structs)(sweep, &job);
    }
}

const char *check_update(struct trial *trial) {
    const struct sweep sweep = sweep_of(trial);
    return check_updated(records_in(trial, 0, sweep), pass_over(trial, sweep).usage, NULL);
}
