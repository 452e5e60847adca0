/* The experiments gather and scatter, which mirror each other. */
#include "bench/permute.h"

#include "kernels/records/catalogue.h"
#include "kernels/records/peers.h"
#include "kernels/records/permute.h"

enum { INDICES = OTHER_BUFFERS };

static const struct variant variants[] = {
    RECORD_VARIANTS,
    {"soa-via-aos", "soa", 1, "cuda", "tuned", "soa-tuned:algorithm", 0, VIA_AOS},
    {"aos-thrust", "aos", 1, "thrust", "library", "aos-tuned:library", 0, THRUST},
    {"soa-thrust", "soa", 1, "thrust", "library", "soa-tuned:library", 0, THRUST},
};

static const struct series series[] = {
    WIDTH_SERIES("random", WHOLE, 24),
    {"local", 64, 64, 0, 24, 24},
    {"sequential", 64, 64, 0, 24, 24},
};

static enum route route_of(const struct trial *trial) {
    return *(const enum route *)trial->context;
}

static enum order order_of(const struct trial *trial) {
    const char *const workload = trial->series->workload;
    return same(workload, "random")  ? ORDER_RANDOM
           : same(workload, "local") ? ORDER_LOCAL
                                     : ORDER_SEQUENTIAL;
}

static bool applies(const struct trial *trial) {
    return trial->variant->method != VIA_AOS || order_of(trial) == ORDER_RANDOM;
}

static const char *plan(struct trial *trial) {
    const size_t bytes = array_bytes(trial, sweep_of(trial));
    trial->buffers[SOURCE].bytes = trial->buffers[TARGET].bytes = bytes;
    trial->buffers[INDICES].bytes = array_bytes(trial, columns_of_words(1));
    trial->buffers[STAGING].bytes = trial->variant->method == VIA_AOS ? bytes : 0;

    struct pass from = pass_over(trial, sweep_of(trial)), to = from;
    (route_of(trial) == ROUTE_GATHER ? &from : &to)->random = order_of(trial) == ORDER_RANDOM;
    predict_copy(trial, &from, &to, true);
    if (order_of(trial) == ORDER_LOCAL) /* neither of the two orders that the model knows */
        trial->row.model_load_requests = trial->row.model_load_sectors =
            trial->row.model_store_sectors = trial->row.model_dram_bytes = NO_COUNT;
    return NULL;
}

const char *prepare_source(struct trial *trial) {
    const struct sweep sweep = sweep_of(trial);
    const char *const failure =
        trial->checking ? fill_records(records_in(trial, TARGET, sweep), CONTENT_POISON) : NULL;
    return failure ? failure : fill_records(records_in(trial, SOURCE, sweep), CONTENT_BITS);
}

static const char *prepare(struct trial *trial) {
    const char *const failure = prepare_source(trial);
    return failure ? failure
                   : fill_order(records_in(trial, INDICES, columns_of_words(1)), order_of(trial));
}

/* Two passes, so that the random side of the move is an array of structs. */
static const char *permute_via_aos(struct sweep soa, enum route route, const struct record_job *job,
                                   unsigned char *staging) {
    const struct sweep aos = {SWEEP_AOS, soa.words, soa.touched, 1};
    const struct record_job first = {job->in, staging, job->order, job->n, NULL, 0};
    const struct record_job second = {staging, job->out, job->order, job->n, NULL, 0};
    if (route == ROUTE_GATHER) {
        const char *const failure = sweep_copy(soa, aos, METHOD_STREAMED, ROUTE_STRAIGHT, &first);
        return failure ? failure : sweep_copy(aos, soa, METHOD_SHARED, route, &second);
    }
    const char *const failure = sweep_copy(soa, aos, METHOD_SHARED, route, &first);
    return failure ? failure : sweep_copy(aos, soa, METHOD_STREAMED, ROUTE_STRAIGHT, &second);
}

const char *permute_records(const struct trial *trial, enum route route, enum order order,
                            const unsigned *indices) {
    const struct sweep sweep = sweep_of(trial);
    const struct record_job job = {
        trial->buffers[SOURCE].memory, trial->buffers[TARGET].memory, indices, trial->n, NULL, 0};
    switch (trial->variant->method) {
    case PLAIN: return sweep_copy(sweep, sweep, METHOD_PLAIN, route, &job);
    case THRUST: return thrust_permute(sweep, route, &job);
    case VIA_AOS: return permute_via_aos(sweep, route, &job, trial->buffers[STAGING].memory);
    default:
        return order == ORDER_RANDOM ? permute_tuned(sweep, route, &job)
                                     : sweep_copy(sweep, sweep, METHOD_STREAMED, route, &job);
    }
}

static const char *run(struct trial *trial) {
    return permute_records(trial, route_of(trial), order_of(trial),
                           (const unsigned *)trial->buffers[INDICES].memory);
}

static const char *check(struct trial *trial) {
    return (route_of(trial) == ROUTE_GATHER ? check_gathered : check_scattered)(
        records_in(trial, TARGET, sweep_of(trial)), order_of(trial));
}

#define PERMUTE_HOOKS                                                                              \
    VARIANTS(variants), SERIES(series), .max_n = UINT32_MAX, .applies = applies, .plan = plan,     \
                                        .prepare = prepare, .run = run, .check = check

const struct experiment gather_experiment = {
    .name = "gather",
    .question = "Which layout is fastest when whole records are read in another order?",
    .context = &(const enum route){ROUTE_GATHER},
    PERMUTE_HOOKS,
};

const struct experiment scatter_experiment = {
    .name = "scatter",
    .question = "Which layout is fastest when whole records are written in another order?",
    .context = &(const enum route){ROUTE_SCATTER},
    PERMUTE_HOOKS,
};
