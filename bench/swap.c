#include "kernels/swap.h"

#include "bench/arrays.h"

struct state {
    struct vectors *vectors;
    unsigned char *before[2];   /* where the two arrays were when they were filled */
    unsigned char *pointers[2]; /* a program's raw pointers to them */
};

static struct state *state_of(const struct trial *trial) {
    return trial->state;
}

static struct error by_vectors(struct trial *trial) {
    return swap_vectors(state_of(trial)->vectors);
}

static struct error by_pointers(struct trial *trial) {
    return swap_pointers(state_of(trial)->pointers);
}

static struct error by_ranges(struct trial *trial) {
    return swap_ranges(state_of(trial)->vectors);
}

static struct error by_copies(struct trial *trial) {
    return swap_by_copies(state_of(trial)->vectors);
}

enum { VECTORS, POINTERS, RANGES, COPIES };

#define THRUST .layout = LAYOUT_SOA, .api = API_THRUST, .tuning = LIBRARY, .waits = true

static const struct variant variants[] = {
    [VECTORS] = {.name = "vector-swap",
                 .title = "device_vector::swap",
                 THRUST,
                 .baselines = {ANSWER_AGAINST(RANGES, BY_ALGORITHM)},
                 .run = by_vectors},
    [POINTERS] = {.name = "pointer-swap",
                  .title = "swapping two pointers",
                  .layout = LAYOUT_SOA,
                  .tuning = PLAIN,
                  .waits = true,
                  .baselines = {AGAINST(VECTORS, BY_LIBRARY)},
                  .run = by_pointers},
    [RANGES] = {.name = "swap-ranges",
                .title = "thrust::swap_ranges",
                THRUST,
                .baselines = {AGAINST(COPIES, BY_ALGORITHM)},
                .run = by_ranges},
    [COPIES] = {.name = "three-copies",
                .title = "copying through a third",
                THRUST,
                .run = by_copies},
};

static const struct series series[] = {
    AT_WIDTH(4, WHOLE, 10, 28, IN_ORDER, .headline = "exchanges two vectors")};

/* The array at `memory`, expected to hold what array `which` was filled with. */
static struct records array_at(const struct trial *trial, unsigned char *memory, unsigned which) {
    struct records array = records_in(trial, 0, spec_of(trial));
    array.memory = memory;
    array.seed += which;
    return array;
}

static struct error plan(struct trial *trial) {
    const size_t vectors = trial->variant == &variants[COPIES] ? 3 : 2;
    trial->outside_bytes = vectors * array_bytes(trial, spec_of(trial));
    trial->row.useful_bytes = 4 * trial->n * WORD_BYTES;
    trial->row.working_set_bytes = vectors * trial->n * WORD_BYTES;
    return NO_ERROR;
}

static struct error prepare(struct trial *trial) {
    struct state *const state = trial->state;
    TRY(create_vectors(&state->vectors, trial->n, coalesce_capacity(trial->n),
                       trial->variant == &variants[COPIES]));
    locate_vectors(state->vectors, state->before);
    for (unsigned which = 0; which < 2; which++) {
        state->pointers[which] = state->before[which];
        TRY(fill_records(array_at(trial, state->before[which], which), CONTENT_BITS));
    }
    return NO_ERROR;
}

static struct error check(struct trial *trial) {
    struct state *const state = trial->state;
    const bool has_pointers = trial->variant == &variants[POINTERS];
    const bool only_addresses = has_pointers || trial->variant == &variants[VECTORS];
    if (!has_pointers)
        locate_vectors(state->vectors, state->pointers);
    for (unsigned which = 0; which < 2; which++) {
        if (state->pointers[which] != state->before[which ^ only_addresses])
            return (struct error){
                "wrong output: an array is not at the address where it should be"};
        TRY(check_gathered(array_at(trial, state->pointers[which], !which), ORDER_SEQUENTIAL));
    }
    return NO_ERROR;
}

static struct error release(struct trial *trial) {
    return destroy_vectors(&state_of(trial)->vectors);
}

const struct experiment swap_experiment = {
    .name = "swap",
    .question = "Can I exchange two device vectors without moving memory?",
    VARIANTS(variants),
    SERIES(series),
    .state_bytes = sizeof(struct state),
    .plan = plan,
    .prepare = prepare,
    .check = check,
    .release = release,
};
