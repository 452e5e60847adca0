/* What the experiments on access patterns share: one array of words in, and one out. */
#ifndef COALESCE_BENCH_PATTERNS_H
#define COALESCE_BENCH_PATTERNS_H

#include "bench/arrays.h"
#include "kernels/patterns.h"
#include "lib/model/requests.h"

/* One variant at one size. */
struct task {
    struct error (*kernel)(const struct pattern_job *job);
    struct pattern_job job; /* without its buffers */
    struct pattern result;
    size_t in_words, out_words;       /* that the buffers hold */
    size_t read_words, fetched_words; /* that the job needs, and that DRAM has to send for them */
    struct accesses loads, stores;    /* of a plain kernel. Their context is the job. */
};

/* An experiment's context. `variant` is the place in its table. */
struct patterned {
    struct task (*task_of)(size_t variant, const struct series *series, size_t n);
    const struct variant *variants;
};

/* A copy of a matrix with no gaps, with one thread per word in order. The caller changes the rest.
 */
struct task copy_task(struct error (*kernel)(const struct pattern_job *), size_t rows, size_t width,
                      unsigned setting);

/* Thread i, if there are that many elements. */
size_t own_element(const void *job, size_t thread, size_t k);

/* The side of the largest square of up to n elements. */
size_t side_of(size_t n);

trial_step plan_pattern, prepare_pattern, run_pattern, check_pattern_of;

#define PATTERN_STEPS(task_of)                                                                     \
    VARIANTS(variants), SERIES(series),                                                            \
        .max_n = INT32_MAX, .context = &(const struct patterned){task_of, variants},               \
        .plan = plan_pattern, .prepare = prepare_pattern, .check = check_pattern_of

/* A variant's table entry, and a series' fields. A single array counts as SoA. */
#define PATTERN(variant, code, words, kind, ...)                                                   \
    [variant] = {.name = (code),                                                                   \
                 .title = (words),                                                                 \
                 .layout = LAYOUT_SOA,                                                             \
                 .run = run_pattern,                                                               \
                 .tuning = (kind),                                                                 \
                 __VA_ARGS__}
#define WORDS_AT(power)                                                                            \
    .record_bytes = WORD_BYTES, .touched_bytes = WORD_BYTES, .first = (power), .last = (power)

#endif
