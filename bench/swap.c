#include "kernels/swap.h"

#include "bench/arrays.h"

enum { BY_VECTORS, BY_POINTERS, BY_RANGES, BY_COPIES };

/* clang-format off */
static const struct variant variants[] = {
    {"vector-swap", "soa", 1, "thrust", "library", "swap-ranges:algorithm", WAITS, BY_VECTORS},
    {"pointer-swap", "soa", 1, "cuda", "plain", "vector-swap:library", WAITS, BY_POINTERS},
    {"swap-ranges", "soa", 1, "thrust", "library", "three-copies:algorithm", WAITS, BY_RANGES},
    {"three-copies", "soa", 1, "thrust", "library", "", WAITS, BY_COPIES},
};
/* clang-format on */

static const struct series series[] = {{"sequential", 4, 4, 0, 10, 28}};

/* Where the two arrays were when they were filled, and where the program now finds them. */
static unsigned char *before[2], *current[2];

/* The array at `memory`, expected to hold what array `which` was filled with. */
static struct records array_at(const struct trial *trial, unsigned char *memory, unsigned which) {
    struct records array = records_in(trial, 0, sweep_of(trial));
    array.memory = memory;
    array.seed += which;
    return array;
}

static const char *plan(struct trial *trial) {
    const size_t vectors = trial->variant->method == BY_COPIES ? 3 : 2;
    trial->outside_bytes = vectors * array_bytes(trial, sweep_of(trial));
    trial->row.useful_bytes = 4 * trial->n * WORD_BYTES;
    trial->row.working_set_bytes = vectors * trial->n * WORD_BYTES;
    return NULL;
}

static const char *prepare(struct trial *trial) {
    const char *failure =
        create_vectors(trial->n, layout_capacity(trial->n), trial->variant->method == BY_COPIES);
    failure = failure ? failure : locate_vectors(before);
    for (unsigned which = 0; which < 2 && !failure; which++) {
        current[which] = before[which];
        failure = fill_records(array_at(trial, before[which], which), CONTENT_BITS);
    }
    return failure;
}

static const char *run(struct trial *trial) {
    switch (trial->variant->method) {
    case BY_VECTORS: return swap_vectors();
    case BY_POINTERS: return swap_pointers(current);
    case BY_RANGES: return swap_ranges();
    default: return swap_by_copies();
    }
}

static const char *check(struct trial *trial) {
    const int method = trial->variant->method;
    const char *failure = method == BY_POINTERS ? NULL : locate_vectors(current);
    const bool only_addresses = method == BY_VECTORS || method == BY_POINTERS;
    for (unsigned which = 0; which < 2 && !failure; which++) {
        if (current[which] != before[which ^ only_addresses])
            return "wrong output: an array is not at the address where it should be";
        failure = check_gathered(array_at(trial, current[which], !which), ORDER_SEQUENTIAL);
    }
    return failure;
}

static const char *release(struct trial *trial) {
    return (void)trial, destroy_vectors();
}

const struct experiment swap_experiment = {
    .name = "swap",
    .question = "Can I exchange two device vectors without moving memory?",
    VARIANTS(variants),
    SERIES(series),
    .plan = plan,
    .prepare = prepare,
    .run = run,
    .check = check,
    .release = release,
};
