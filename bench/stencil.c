#include "kernels/stencil.h"

#include "bench/arrays.h"

static struct error step(struct error (*kernel)(enum layout_kind, const float *, float *, size_t),
                         const struct trial *trial) {
    return kernel(trial->variant->layout, (const float *)trial->buffers[SOURCE].memory,
                  (float *)trial->buffers[TARGET].memory, trial->n);
}

static struct error plainly(struct trial *trial) {
    return step(step_plain, trial);
}

static struct error tuned(struct trial *trial) {
    return step(step_tuned, trial);
}

static const struct variant variants[] = {
    VARIANT(AOS_PLAIN, .run = plainly),   VARIANT(SOA_PLAIN, .run = plainly),
    VARIANT(AOS_TUNED, .run = tuned),     VARIANT(SOA_TUNED, .run = tuned),
    VARIANT(AOSOA_PLAIN, .run = plainly), VARIANT(AOSOA_TUNED, .run = tuned),
};

static const struct series series[] = {AT_WIDTH(LATTICE_DIRECTIONS * WORD_BYTES, WHOLE, 12, 24,
                                                .workload = "d3q19",
                                                .headline = "steps a lattice of 76-byte cells")};

static struct error plan(struct trial *trial) {
    trial->buffers[SOURCE].bytes = trial->buffers[TARGET].bytes =
        array_bytes(trial, spec_of(trial));
    trial->row.useful_bytes = trial->row.working_set_bytes =
        2 * trial->n * trial->series->record_bytes;
    return NO_ERROR;
}

static struct error prepare(struct trial *trial) {
    return prepare_copy(trial, spec_of(trial), spec_of(trial), CONTENT_DENSITIES);
}

static struct error check(struct trial *trial) {
    return check_stepped(records_in(trial, TARGET, spec_of(trial)));
}

const struct experiment stencil_experiment = {
    .name = "stencil",
    .question = "Which layout suits a lattice?",
    VARIANTS(variants),
    SERIES(series),
    .max_n = INT32_MAX,
    .plan = plan,
    .prepare = prepare,
    .check = check,
};
