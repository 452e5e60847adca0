#include "bench/permute.h"
#include "kernels/sort/sort.h"

enum { SPARE = OTHER_BUFFERS, STORAGE };

/* All but the first radix-sort (key, index), and then gather as the experiment of that name does.
 */
/* clang-format off */
static const struct variant variants[] = {
    {"aos-thrust", "aos", 1, "thrust", "library", "", WAITS, THRUST},
    {"aos-tuned", "aos", 1, "cuda", "tuned", "aos-thrust:algorithm aos-plain:access", 0, TUNED},
    {"soa-tuned", "soa", 1, "cuda", "tuned", "aos-tuned:layout soa-plain:access", 0, TUNED},
    {"soa-via-aos", "soa", 1, "cuda", "tuned", "soa-tuned:algorithm", 0, VIA_AOS},
    {"aosoa-tuned", "aosoa", 32, "cuda", "tuned", "aos-tuned:layout aosoa-plain:access", 0, TUNED},
    {"aos-plain", "aos", 1, "cuda", "plain", "aos-thrust:algorithm", 0, PLAIN},
    {"soa-plain", "soa", 1, "cuda", "plain", "aos-plain:layout", 0, PLAIN},
    {"aosoa-plain", "aosoa", 32, "cuda", "plain", "aos-plain:layout", 0, PLAIN},
    {"aos-padded-plain", "aos-padded", 1, "cuda", "plain", "aos-plain:alignment", 0, PLAIN},
};
/* clang-format on */

static const struct series series[] = {
    {"random", 16, 16, 0, 12, 24}, {"random", 64, 64, 0, 10, 24}, {"random", 236, 236, 0, 24, 24}};

static bool sorts_in_place(const struct trial *trial) {
    return trial->variant->method == THRUST;
}

static const char *plan(struct trial *trial) {
    const size_t bytes = array_bytes(trial, sweep_of(trial));
    trial->buffers[SOURCE].bytes = bytes;
    trial->row.useful_bytes = 2 * trial->n * trial->series->record_bytes;
    trial->row.working_set_bytes = 2 * bytes;
    if (sorts_in_place(trial)) {
        trial->outside_bytes = bytes + bytes / 8;
        return NULL;
    }
    struct sort_job query = {.n = trial->n};
    const char *const failure = sort_indices(sweep_of(trial), &query, NULL);
    trial->buffers[TARGET].bytes = bytes;
    trial->buffers[STAGING].bytes = trial->variant->method == VIA_AOS ? bytes : 0;
    trial->buffers[SPARE].bytes = array_bytes(trial, columns_of_words(4));
    trial->buffers[STORAGE].bytes = query.storage.bytes;
    return failure;
}

static const char *prepare(struct trial *trial) {
    if (sorts_in_place(trial))
        return fill_records(records_in(trial, SOURCE, sweep_of(trial)), CONTENT_BITS);
    return prepare_source(trial);
}

static const char *run(struct trial *trial) {
    struct sort_job job = {trial->buffers[SOURCE].memory, trial->n, trial->buffers[SPARE].memory,
                           trial->buffers[STORAGE]};
    const unsigned bytes = trial->series->record_bytes;
    if (sorts_in_place(trial))
        return (bytes == 16   ? thrust_sort_16
                : bytes == 64 ? thrust_sort_64
                              : thrust_sort_236)(&job);
    const unsigned *indices = NULL;
    const char *const failure = sort_indices(sweep_of(trial), &job, &indices);
    return failure ? failure : permute_records(trial, ROUTE_GATHER, ORDER_RANDOM, indices);
}

static const char *check(struct trial *trial) {
    return check_sorted(
        records_in(trial, sorts_in_place(trial) ? SOURCE : TARGET, sweep_of(trial)));
}

const struct experiment sort_wide_experiment = {
    .name = "sort-wide",
    .question = "From what width is it faster to sort indices and then gather the records?",
    VARIANTS(variants),
    SERIES(series),
    .max_n = INT32_MAX,
    .plan = plan,
    .prepare = prepare,
    .consumes_input = true,
    .run = run,
    .check = check,
};
