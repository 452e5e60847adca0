#include "tools/advise/experiment.h"

#include <math.h>
#include <stdlib.h>

#include "harness/prediction.h"
#include "kernels/verify/verify.h"
#include "lib/base/text.h"
#include "lib/model/record_spec.h"
#include "tools/advise/compile.h"
#include "tools/advise/declaration.h"

enum { RECORDS, INDICES, DIGESTS };

struct bench {
    const struct study *study;
    struct scores scores;
    struct variant *variants;          /* Each score has one. */
    struct series series[MAX_KERNELS]; /* Each of the user's kernels has one. */
    struct compiled *kernels;          /* Each score has one for each series. */
    struct coalesce_layout words;      /* This is the layout of the indices and the digests. */
};

static const struct bench *bench_of(const struct trial *trial) {
    return trial->context;
}

static size_t series_number(const struct trial *trial) {
    return (size_t)(trial->series - bench_of(trial)->series);
}

static const struct kernel *described(const struct trial *trial) {
    return &bench_of(trial)->study->workload->kernels[series_number(trial)];
}

static const struct compiled *kernel_of(const struct trial *trial) {
    const struct bench *const bench = bench_of(trial);
    const size_t score = (size_t)(trial->variant - bench->variants);
    return &bench->kernels[score * bench->study->workload->count + series_number(trial)];
}

static const struct coalesce_layout *layout_in(const struct trial *trial, int buffer) {
    return buffer == RECORDS ? kernel_of(trial)->layout : &bench_of(trial)->words;
}

static struct records records_in(const struct trial *trial, int buffer) {
    return (struct records){layout_in(trial, buffer), trial->buffers[buffer].memory, trial->n,
                            trial->seed, ON_GPU};
}

static bool uses_buffer(const struct trial *trial, int buffer) {
    const struct compiled *const kernel = kernel_of(trial);
    switch (buffer) {
    case INDICES: return kernel->route != ROUTE_STRAIGHT;
    case DIGESTS: return usage_bytes(kernel->layout, kernel->usage, USE_WRITE) == 0;
    default: return true;
    }
}

static struct error plan(struct trial *trial) {
    for (int buffer = RECORDS; buffer <= DIGESTS; buffer++)
        if (uses_buffer(trial, buffer))
            trial->buffers[buffer].bytes = layout_bytes(layout_in(trial, buffer), trial->n);
    const struct pass pass = pass_of_kernel(described(trial), layout_in(trial, RECORDS), trial->n);
    predict_update(trial, &pass);
    return NO_ERROR;
}

static struct error fill_indices(const struct trial *trial) {
    const struct kernel *const kernel = described(trial);
    return fill_order_within(records_in(trial, INDICES),
                             kernel->order == ORDER_LOCAL ? kernel->window : trial->n);
}

static struct error prepare(struct trial *trial) {
    TRY(fill_records(records_in(trial, RECORDS), CONTENT_BITS));
    if (uses_buffer(trial, DIGESTS))
        TRY(fill_records(records_in(trial, DIGESTS), CONTENT_POISON));
    return uses_buffer(trial, INDICES) ? fill_indices(trial) : NO_ERROR;
}

static struct error run(struct trial *trial) {
    const struct storage *const buffers = trial->buffers;
    const struct record_job job = {buffers[RECORDS].memory,
                                   buffers[RECORDS].memory,
                                   (const unsigned *)buffers[INDICES].memory,
                                   trial->n,
                                   (unsigned *)buffers[DIGESTS].memory,
                                   trial->checking ? 0 : ~0U,
                                   described(trial)->usage.multiply_adds};
    return launch_kernel(kernel_of(trial), job);
}

static struct error check(struct trial *trial) {
    return check_updated(records_in(trial, RECORDS), kernel_of(trial)->usage,
                         uses_buffer(trial, DIGESTS) ? (unsigned *)trial->buffers[DIGESTS].memory
                                                     : NULL);
}

static struct compiled kernel_for(const struct study *study, const struct score *score, size_t k) {
    const struct kernel *const kernel = &study->workload->kernels[k];
    return (struct compiled){.layout = &study->candidates.all[score->candidate].layout,
                             .usage = &kernel->usage,
                             .route =
                                 kernel->order == ORDER_SEQUENTIAL ? ROUTE_STRAIGHT : ROUTE_BOTH};
}

static void compile_all(struct bench *bench, const struct device *device) {
    const size_t series_count = bench->study->workload->count;
    const size_t count = bench->scores.count * series_count;
    const int capability = (int)strtol(device->facts.compute_capability + strlen("sm_"), NULL, 10);
    bench->kernels = allocate(count, sizeof *bench->kernels);
#pragma omp parallel for schedule(dynamic)
    for (size_t i = 0; i < count; i++) {
        bench->kernels[i] =
            kernel_for(bench->study, &bench->scores.all[i / series_count], i % series_count);
        compile_kernel(&bench->kernels[i], capability);
    }
    for (size_t i = 0; i < count; i++)
        load_kernel(&bench->kernels[i]);
}

static struct variant variant_for(const struct bench *bench, const struct score *score) {
    const struct study *const study = bench->study;
    const struct candidate *const candidate = &study->candidates.all[score->candidate];
    const struct score *const current = score_of(bench->scores, study->current);
    struct variant variant = {.name = candidate->name,
                              .title = text_of("%s, plain", candidate->name),
                              .layout = candidate->family,
                              .tuning = PLAIN,
                              .run = run};
    for (unsigned g = 0; g < candidate->layout.group_count; g++)
        variant.tile = at_least(variant.tile, candidate->layout.groups[g].tile);
    if (score != current)
        variant.baselines[0] =
            (struct baseline)AGAINST((size_t)(current - bench->scores.all), BY_LAYOUT);
    return variant;
}

static void take_times(struct bench *bench, const struct plan *cases) {
    for (const struct test_case *at = cases->cases; at < cases->cases + cases->count; at++)
        for (const struct trial *trial = at->trials; trial < at->trials + at->count; trial++) {
            struct score *const score = &bench->scores.all[trial->variant - bench->variants];
            const size_t k = series_number(trial);
            score->kernel_ms[k] = trial->row.median_ms;
            score->kernel_low_ms[k] = trial->row.low_ms;
            score->kernel_high_ms[k] = trial->row.high_ms;
        }
    add_up(bench->study, &bench->scores);
    rank_by_time(bench->scores);
}

static struct series series_for(const struct study *study, size_t k) {
    const struct kernel *const kernel = &study->workload->kernels[k];
    return (struct series){
        .workload = kernel->name,
        .order = kernel->order,
        .record_bytes = study->record->size,
        .touched_bytes = usage_bytes(&study->candidates.all[0].layout, &kernel->usage, USE_ANY),
        .headline = text_of("is the model of %s", kernel->name)};
}

/* The converter runs at about the speed of a copy, as the experiment `convert` shows. It converts
 * from structs and to them, so from one layout to another takes two passes. */
static double conversion_ms(const struct study *study, size_t candidate, double copy_gb_per_s) {
    const size_t ends[] = {study->current, candidate};
    double bytes = 0;
    for (size_t end = 0; end < COUNT_OF(ends); end++)
        if (ends[end] != AS_DECLARED)
            bytes += study->record->size +
                     coalesce_record_bytes(&study->candidates.all[ends[end]].layout);
    return bytes * (double)study->workload->n / copy_gb_per_s / 1e6;
}

struct scores measure_scores(const struct study *study, struct scores chosen,
                             const struct device *device, const struct run_options *options) {
    struct bench bench = {.study = study,
                          .words =
                              spec_layout((struct record_spec){LAYOUT_SOA, 1, 1, 1, WORD_BYTES})};
    for (size_t i = 0; i < chosen.count; i++)
        APPEND(bench.scores.all, bench.scores.count, chosen.all[i]);
    for (size_t k = 0; k < study->workload->count; k++)
        bench.series[k] = series_for(study, k);
    bench.variants = allocate(bench.scores.count, sizeof *bench.variants);
    for (size_t i = 0; i < bench.scores.count; i++)
        bench.variants[i] = variant_for(&bench, &bench.scores.all[i]);
    compile_all(&bench, device);

    const struct experiment experiment = {
        .name = "advise",
        .question = "Which layout suits these kernels?",
        .variants = bench.variants,
        .variant_count = bench.scores.count,
        .series = bench.series,
        .series_count = study->workload->count,
        .max_n = UINT32_MAX,
        .context = &bench,
        .plan = plan,
        .prepare = prepare,
        .check = check,
    };
    struct plan cases = {0};
    size_t n = study->workload->n;
    const struct selection selection = {.sizes = &n, .size_count = 1, .seed = 1};
    plan_experiment(&cases, &experiment, &selection, room_on(device));
    const struct run rows = run_plan(&cases, device, options);
    if (any_failed(&rows))
        die(EXIT_FAILED, "a kernel failed its check, so there is no advice; please report this");
    take_times(&bench, &cases);
    for (struct score *score = bench.scores.all; score < bench.scores.all + chosen.count; score++)
        score->conversion_ms = conversion_ms(study, score->candidate, rows.rows->copy_gb_per_s);
    bench.scores.cache_bytes = device->facts.l2_bytes;
    return bench.scores;
}
