#include "kernels/neighbours.h"

#include "bench/arrays.h"

enum { PACKED = OTHER_BUFFERS };
enum { VECTORS_PLAIN = FOUR_VARIANTS, VECTORS_TUNED, WIDE_PLAIN, WIDE_TUNED };

static struct record_spec particles_of(const struct trial *trial) {
    const bool is_wide = trial->variant >= &neighbours_experiment.variants[WIDE_PLAIN];
    return is_wide ? structs_of_words(64 / WORD_BYTES) : spec_of(trial);
}

static struct error sum(struct error (*kernel)(const struct neighbour_job *),
                        const struct trial *trial) {
    return kernel(&(struct neighbour_job){particles_of(trial),
                                          (const float *)trial->buffers[SOURCE].memory,
                                          (float *)trial->buffers[TARGET].memory, trial->n,
                                          trial->series->setting, trial->buffers[PACKED].memory});
}

static struct error plainly(struct trial *trial) {
    return sum(sum_neighbours_plain, trial);
}

static struct error tuned(struct trial *trial) {
    return sum(sum_neighbours_tuned, trial);
}

static const struct variant variants[] = {
    VARIANT(AOS_PLAIN, .title = "float3, plain", .run = plainly),
    VARIANT(SOA_PLAIN, .title = "three columns, plain", .run = plainly),
    VARIANT(AOS_TUNED, .title = "float3, tuned", .run = tuned),
    VARIANT(SOA_TUNED, .title = "three columns, tuned", .run = tuned),
    [VECTORS_PLAIN] = {AOS_PADDED_PLAIN_FIELDS, .title = "float4, plain", .run = plainly},
    [VECTORS_TUNED] = {.name = "aos-padded-tuned",
                       .title = "float4, tuned",
                       .layout = LAYOUT_AOS_PADDED,
                       .tuning = TUNED,
                       .baselines = {AGAINST(VECTORS_PLAIN, BY_ACCESS),
                                     AGAINST(AOS_TUNED, BY_ALIGNMENT)},
                       .run = tuned},
    [WIDE_PLAIN] = {.name = "aos-wide-plain",
                    .title = "in a 64-byte struct, plain",
                    .layout = LAYOUT_AOS,
                    .tuning = PLAIN,
                    .baselines = {AGAINST(AOS_PLAIN, BY_LAYOUT)},
                    .run = plainly},
    [WIDE_TUNED] = {.name = "aos-wide-tuned",
                    .title = "in a 64-byte struct, tuned",
                    .layout = LAYOUT_AOS,
                    .tuning = TUNED,
                    .baselines = {AGAINST(WIDE_PLAIN, BY_ACCESS), AGAINST(AOS_TUNED, BY_LAYOUT)},
                    .run = tuned},
};

#define POINTS .record_bytes = 12, .touched_bytes = 12, .first = 24, .last = 24

#define REACH(records)                                                                             \
    STEP("reach", "reach of the neighbours (records)", records), POINTS,                           \
        .order = (records) > WIDEST_STAGED_REACH ? ORDER_RANDOM : ORDER_LOCAL

static const struct series series[] = {
    {REACH(64)},
    {REACH(256), .headline = "reads 32 neighbours nearby"},
    {REACH(1024)},
    {REACH(4096)},
    {REACH(65536)},
    {REACH(1048576)},
    {REACH(16777216), .headline = "reads 32 neighbours anywhere"},
};

static struct error plan(struct trial *trial) {
    trial->buffers[SOURCE].bytes = array_bytes(trial, particles_of(trial));
    trial->buffers[TARGET].bytes = array_bytes(trial, columns_of_words(1));
    if (trial->variant->tuning == TUNED && trial->variant->layout != LAYOUT_AOS_PADDED &&
        trial->series->order == ORDER_RANDOM && trial->n > WIDEST_STAGED_REACH) {
        trial->buffers[PACKED].bytes = trial->n * VECTOR_BYTES;
        trial->row.via = "float4";
    }
    trial->row.useful_bytes = trial->n * (trial->series->record_bytes + sizeof(float));
    trial->row.working_set_bytes = trial->buffers[SOURCE].bytes + trial->buffers[TARGET].bytes;
    return NO_ERROR;
}

static struct error prepare(struct trial *trial) {
    return prepare_copy(trial, particles_of(trial), columns_of_words(1), CONTENT_POINTS);
}

static struct error check(struct trial *trial) {
    return check_neighbour_sums(records_in(trial, TARGET, columns_of_words(1)),
                                trial->series->setting);
}

const struct experiment neighbours_experiment = {
    .name = "neighbours",
    .question = "Which layout suits reading neighbours, near and far?",
    VARIANTS(variants),
    SERIES(series),
    .max_n = INT32_MAX,
    .plan = plan,
    .prepare = prepare,
    .check = check,
};
