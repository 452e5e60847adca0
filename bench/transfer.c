#include "kernels/transfer.h"

#include "bench/arrays.h"

enum { PAGEABLE, PINNED }; /* a series' setting */
enum { AOS_2D = FOUR_VARIANTS };

static bool has_one_field(const struct series *series) {
    return series->touched_bytes < series->record_bytes;
}

/* A trial's state is its job. */
static struct error at_once(struct trial *trial) {
    return upload_at_once(trial->state);
}

static struct error each_column(struct trial *trial) {
    return upload_each_column(trial->state);
}

static struct error only_what_is_used(struct trial *trial) {
    return (has_one_field(trial->series) ? upload_field_packed : upload_at_once)(trial->state);
}

static struct error by_2d_copy(struct trial *trial) {
    return upload_field_by_2d_copy(trial->state);
}

static const struct variant variants[] = {
    VARIANT(AOS_PLAIN, .title = "AoS, all in one copy", .waits = true, .run = at_once),
    VARIANT(SOA_PLAIN, .title = "SoA, one copy per column", .waits = true, .run = each_column),
    VARIANT(AOS_TUNED, .title = "AoS, only what is used", .waits = true, .run = only_what_is_used),
    VARIANT(SOA_TUNED, .title = "SoA, all in one copy", .waits = true, .run = at_once),
    [AOS_2D] = {.name = "aos-2d",
                .title = "AoS, cudaMemcpy2D",
                .layout = LAYOUT_AOS,
                .tuning = LIBRARY,
                .baselines = {AGAINST(AOS_TUNED, BY_LIBRARY)},
                .waits = true,
                .run = by_2d_copy,
                .applies = has_one_field},
};

#define FROM(memory, touched, ...) AT_WIDTH(64, touched, 8, 20, .setting = (memory), __VA_ARGS__)

static const struct series series[] = {
    FROM(PINNED, WHOLE, .workload = "pinned", .headline = "uploads whole 64-byte structs"),
    FROM(PINNED, ONE_FIELD, .workload = "pinned", .headline = "uploads one field of each"),
    FROM(PAGEABLE, WHOLE, .workload = "pageable"),
    FROM(PAGEABLE, ONE_FIELD, .workload = "pageable"),
};

/* What the device ends up with. */
static struct record_spec arriving(const struct trial *trial) {
    const bool is_whole = !has_one_field(trial->series) || trial->variant == &variants[AOS_PLAIN];
    return is_whole ? spec_of(trial) : columns_of_words(1);
}

/* The bus sets these times, and no cache: they have no working set. */
static struct error plan(struct trial *trial) {
    trial->buffers[SOURCE].bytes = array_bytes(trial, spec_of(trial));
    trial->buffers[TARGET].bytes = array_bytes(trial, arriving(trial));
    trial->row.useful_bytes = trial->n * trial->series->touched_bytes;
    return NO_ERROR;
}

static struct error prepare(struct trial *trial) {
    struct upload_job *const job = trial->state;
    *job = (struct upload_job){spec_of(trial), trial->n, trial->series->setting == PINNED, NULL,
                               (unsigned *)trial->buffers[TARGET].memory};
    TRY(prepare_copy(trial, spec_of(trial), arriving(trial), CONTENT_BITS));
    return create_host_records(job, trial->buffers[SOURCE].memory);
}

static struct error check(struct trial *trial) {
    return check_gathered(records_in(trial, TARGET, arriving(trial)), ORDER_SEQUENTIAL);
}

const struct experiment transfer_experiment = {
    .name = "transfer",
    .kind = KIND_IS_LINK,
    .question = "What does layout cost between host and device?",
    VARIANTS(variants),
    SERIES(series),
    .max_n = (size_t)1 << 26, /* 4 GiB of the host's memory */
    .state_bytes = sizeof(struct upload_job),
    .plan = plan,
    .prepare = prepare,
    .check = check,
};
