#include "bench/arrays.h"
#include "kernels/records/catalogue.h"
#include "kernels/records/plain.h"

/* A series' setting is the buffer that holds the structs. The variant's layout is the other's. */
static struct record_spec side(const struct trial *trial, unsigned buffer) {
    const struct record_spec own = spec_of(trial);
    const bool holds_structs = buffer == trial->series->setting;
    if (own.kind == LAYOUT_AOS_PADDED)
        return holds_structs ? own : columns_of_words(own.fields);
    return holds_structs ? structs_of_words(own.fields) : own;
}

static struct record_job job_of(const struct trial *trial) {
    return (struct record_job){
        .in = trial->buffers[SOURCE].memory, .out = trial->buffers[TARGET].memory, .n = trial->n};
}

static struct error plainly(struct trial *trial) {
    const struct record_job job = job_of(trial);
    return convert_plain(side(trial, SOURCE), side(trial, TARGET), &job);
}

static struct error by_the_converter(struct trial *trial) {
    const struct record_job job = job_of(trial);
    return convert_records(side(trial, SOURCE), side(trial, TARGET), &job);
}

enum { COLUMNS_PLAIN, COLUMNS_TUNED, TILES_PLAIN, TILES_TUNED, ALIGNED_PLAIN };

static const struct variant variants[] = {
    [COLUMNS_PLAIN] = {.name = "soa-plain", .layout = LAYOUT_SOA, .tuning = PLAIN, .run = plainly},
    [COLUMNS_TUNED] = {.name = "soa-tuned",
                       .layout = LAYOUT_SOA,
                       .tuning = TUNED,
                       .baselines = {ANSWER_AGAINST(COLUMNS_PLAIN, BY_ACCESS)},
                       .run = by_the_converter},
    [TILES_PLAIN] = {.name = "aosoa-plain",
                     .layout = LAYOUT_AOSOA,
                     .tile = WARP_LANES,
                     .tuning = PLAIN,
                     .baselines = {AGAINST(COLUMNS_PLAIN, BY_LAYOUT)},
                     .run = plainly},
    [TILES_TUNED] = {.name = "aosoa-tuned",
                     .layout = LAYOUT_AOSOA,
                     .tile = WARP_LANES,
                     .tuning = TUNED,
                     .baselines = {AGAINST(TILES_PLAIN, BY_ACCESS),
                                   AGAINST(COLUMNS_TUNED, BY_LAYOUT)},
                     .run = by_the_converter},
    [ALIGNED_PLAIN] = {.name = "aos-padded-plain",
                       .layout = LAYOUT_AOS_PADDED,
                       .tuning = PLAIN,
                       .baselines = {AGAINST(COLUMNS_PLAIN, BY_ALIGNMENT)},
                       .run = plainly},
};

static const struct series series[] = {
    EVERY_WIDTH(WHOLE, 25, "turns 64-byte structs into columns", .workload = "aos-to-soa",
                .setting = SOURCE),
    EVERY_WIDTH(WHOLE, 25, "turns columns into 64-byte structs", .workload = "soa-to-aos",
                .setting = TARGET),
};

static struct error plan(struct trial *trial) {
    trial->buffers[SOURCE].bytes = array_bytes(trial, side(trial, SOURCE));
    trial->buffers[TARGET].bytes = array_bytes(trial, side(trial, TARGET));
    const struct pass from = pass_over(trial, side(trial, SOURCE));
    const struct pass to = pass_over(trial, side(trial, TARGET));
    predict_copy(trial, &from, &to, false);
    return NO_ERROR;
}

static struct error prepare(struct trial *trial) {
    return prepare_copy(trial, side(trial, SOURCE), side(trial, TARGET), CONTENT_BITS);
}

static struct error check(struct trial *trial) {
    return check_gathered(records_in(trial, TARGET, side(trial, TARGET)), ORDER_SEQUENTIAL);
}

const struct experiment convert_experiment = {
    .name = "convert",
    .question = "What does changing the layout cost, and how many passes repay it?",
    VARIANTS(variants),
    SERIES(series),
    .plan = plan,
    .prepare = prepare,
    .check = check,
};
