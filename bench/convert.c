#include "bench/arrays.h"
#include "kernels/records/catalogue.h"

enum { SOURCE, TARGET };

/* The layout is the side that is not the plain array of structs. */
static const struct variant variants[] = {
    {"soa-plain", "soa", 1, "cuda", "plain", "", 0, PLAIN},
    {"soa-tuned", "soa", 1, "cuda", "tuned", "soa-plain:access", 0, TUNED},
    {"aosoa-plain", "aosoa", 32, "cuda", "plain", "soa-plain:layout", 0, PLAIN},
    {"aosoa-tuned", "aosoa", 32, "cuda", "tuned", "aosoa-plain:access soa-tuned:layout", 0, TUNED},
    {"aos-padded-plain", "aos-padded", 1, "cuda", "plain", "soa-plain:alignment", 0, PLAIN},
};

static const struct series series[] = {
    WIDTH_SERIES("aos-to-soa", WHOLE, 25),
    WIDTH_SERIES("soa-to-aos", WHOLE, 25),
};

static struct sweep side(const struct trial *trial, int buffer) {
    const struct sweep own = sweep_of(trial);
    const bool holds_structs = (buffer == SOURCE) == same(trial->series->workload, "aos-to-soa");
    if (own.kind == SWEEP_AOS_PADDED)
        return holds_structs ? own : columns_of_words(own.words);
    return holds_structs ? (struct sweep){SWEEP_AOS, own.words, own.touched, 1} : own;
}

static const char *plan(struct trial *trial) {
    trial->buffers[SOURCE].bytes = array_bytes(trial, side(trial, SOURCE));
    trial->buffers[TARGET].bytes = array_bytes(trial, side(trial, TARGET));
    const struct pass from = pass_over(trial, side(trial, SOURCE));
    const struct pass to = pass_over(trial, side(trial, TARGET));
    predict_copy(trial, &from, &to, false);
    return NULL;
}

static const char *prepare(struct trial *trial) {
    const struct records target = records_in(trial, TARGET, side(trial, TARGET));
    const char *const failure = trial->checking ? fill_records(target, CONTENT_POISON) : NULL;
    return failure ? failure
                   : fill_records(records_in(trial, SOURCE, side(trial, SOURCE)), CONTENT_BITS);
}

static const char *run(struct trial *trial) {
    const struct record_job job = {
        .in = trial->buffers[SOURCE].memory, .out = trial->buffers[TARGET].memory, .n = trial->n};
    return sweep_copy(side(trial, SOURCE), side(trial, TARGET),
                      trial->variant->method == TUNED ? METHOD_STREAMED : METHOD_PLAIN,
                      ROUTE_STRAIGHT, &job);
}

static const char *check(struct trial *trial) {
    return check_gathered(records_in(trial, TARGET, side(trial, TARGET)), ORDER_SEQUENTIAL);
}

const struct experiment convert_experiment = {
    .name = "convert",
    .question = "What does changing the layout cost, and how many passes repay it?",
    VARIANTS(variants),
    SERIES(series),
    .plan = plan,
    .prepare = prepare,
    .run = run,
    .check = check,
};
