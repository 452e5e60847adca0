#include "bench/update.h"

#include "kernels/records/catalogue.h"
#include "kernels/records/library.h"

struct record_job update_job(const struct trial *trial) {
    unsigned char *const memory = records_in(trial, 0, spec_of(trial)).memory;
    return (struct record_job){.in = memory, .out = memory, .n = trial->n};
}

struct error update_plainly(struct trial *trial) {
    const struct plain_update *const plain = trial->context;
    const struct record_job job = update_job(trial);
    return plain->launch(spec_of(trial), &job);
}

struct error update_by_library(struct trial *trial) {
    const struct record_job job = update_job(trial);
    return library_update(spec_of(trial), &job);
}

struct error update_tuned(struct trial *trial) {
    const struct record_job job = update_job(trial);
    return update_records(spec_of(trial), &job);
}

struct error plan_update(struct trial *trial) {
    const struct pass pass = pass_over(trial, spec_of(trial));
    trial->buffers[0].bytes = array_bytes(trial, spec_of(trial));
    predict_update(trial, &pass);
    return NO_ERROR;
}

struct error prepare_update(struct trial *trial) {
    return fill_records(records_in(trial, 0, spec_of(trial)), CONTENT_BITS);
}

struct error check_update(struct trial *trial) {
    const struct record_spec spec = spec_of(trial);
    return check_updated(records_in(trial, 0, spec), pass_over(trial, spec).usage, NULL);
}
