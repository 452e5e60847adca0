#include "kernels/deposit.h"

#include "bench/arrays.h"

/* A trial's n counts its particles. Its records are the cells, of which there are no more. */
static struct records cells_of(const struct trial *trial) {
    struct records cells = records_in(trial, 0, spec_of(trial));
    cells.n = trial->series->setting < trial->n ? trial->series->setting : trial->n;
    return cells;
}

static struct error deposit(struct error (*kernel)(const struct deposit_job *),
                            const struct trial *trial) {
    const struct records cells = cells_of(trial);
    return kernel(&(struct deposit_job){trial->variant->layout, (float *)cells.memory, cells.n,
                                        trial->n, trial->series->order});
}

static struct error plainly(struct trial *trial) {
    return deposit(deposit_plain, trial);
}

static struct error by_vectors(struct trial *trial) {
    return deposit(deposit_vectors, trial);
}

static struct skip vector_skip_reason(const struct series *series) {
    return (void)series, vector_atomics_skip_reason();
}

static struct error tuned(struct trial *trial) {
    return deposit(deposit_tuned, trial);
}

static const struct variant variants[] = {
    VARIANT(AOS_PLAIN, .run = plainly),
    VARIANT(SOA_PLAIN, .run = plainly),
    VARIANT(AOS_TUNED, .run = tuned),
    VARIANT(SOA_TUNED, .run = tuned),
    {.name = "aos-vector",
     .title = "AoS, tuned, vector atomics alone",
     .layout = LAYOUT_AOS,
     .tuning = TUNED,
     .baselines = {AGAINST(AOS_PLAIN, BY_ACCESS), AGAINST(AOS_TUNED, BY_ALGORITHM)},
     .run = by_vectors,
     .skip_reason = vector_skip_reason},
};

#define FOUR_FLOATS .record_bytes = 16, .touched_bytes = 16, .first = 26, .last = 26
#define SORTED(cells) STEP("sorted-cells", "cells", cells), FOUR_FLOATS
#define SHUFFLED(cells) STEP("random-cells", "cells", cells), FOUR_FLOATS, .order = ORDER_RANDOM

static const struct series series[] = {
    {SORTED(65536)},
    {SORTED(262144)},
    {SORTED(1048576)},
    {SORTED(4194304)},
    {SORTED(16777216), .headline = "adds atomically to cells in order"},
    {SORTED(33554432), .is_for_large_caches = true},
    {SHUFFLED(65536)},
    {SHUFFLED(262144)},
    {SHUFFLED(1048576)},
    {SHUFFLED(4194304)},
    {SHUFFLED(16777216), .headline = "adds atomically to random cells"},
    {SHUFFLED(33554432), .is_for_large_caches = true},
};

/* At best, each cell is read and written once. */
static struct error plan(struct trial *trial) {
    const struct records cells = cells_of(trial);
    trial->row.working_set_bytes = trial->buffers[0].bytes = layout_bytes(cells.layout, cells.n);
    trial->row.useful_bytes = 2 * cells.n * trial->series->record_bytes;
    return NO_ERROR;
}

static struct error prepare(struct trial *trial) {
    return fill_records(cells_of(trial), CONTENT_ZEROS);
}

static struct error check(struct trial *trial) {
    return check_deposited(cells_of(trial), trial->n);
}

const struct experiment deposit_experiment = {
    .name = "deposit",
    .kind = KIND_IS_ATOMICS,
    .question = "Which layout suits atomic adds?",
    VARIANTS(variants),
    SERIES(series),
    .max_n = INT32_MAX,
    .plan = plan,
    .prepare = prepare,
    .check = check,
};
