#include "tools/advise/experiment.h"

#include <math.h>
#include <stdlib.h>

#include "harness/prediction.h"
#include "kernels/verify/verify.h"
#include "lib/base/text.h"
#include "lib/model/record_spec.h"
#include "tools/advise/compile.h"
#include "tools/advise/layout_type.h"

enum { RECORDS, SOURCE, STRUCTS, INDICES, DIGESTS };
enum { IS_KERNEL, IS_CONVERSION };

struct bench {
    const struct study *study;
    struct scores scores;
    struct variant *variants;              /* one for each score */
    struct series series[MAX_KERNELS + 1]; /* the kernels, and then the conversion */
    struct compiled *kernels; /* for each score, one for each series; then one back to structs */
    const struct compiled *back_to_structs;
    struct layout words; /* of the indices and the digests */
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
    const size_t series_count = bench->study->workload->count + 1;
    return &bench->kernels[(size_t)(trial->variant - bench->variants) * series_count +
                           series_number(trial)];
}

/* The current layout is not converted into itself. */
static bool is_a_kernel(const struct series *series) {
    return series->setting != IS_CONVERSION;
}

static const struct layout *layout_in(const struct trial *trial, int buffer) {
    const struct study *const study = bench_of(trial)->study;
    return buffer == RECORDS ? kernel_of(trial)->layout
           : buffer >= INDICES
               ? &bench_of(trial)->words
               : &study->candidates.all[buffer == SOURCE ? study->current : 0].layout;
}

static struct records records_in(const struct trial *trial, int buffer) {
    return (struct records){layout_in(trial, buffer), trial->buffers[buffer].memory, trial->n,
                            trial->seed, ON_GPU};
}

/* A header converts from structs and to them, so from one layout to another takes two passes. */
static bool uses_buffer(const struct trial *trial, int buffer) {
    const struct compiled *const kernel = kernel_of(trial);
    const bool converts = !is_a_kernel(trial->series);
    switch (buffer) {
    case SOURCE: return converts;
    case STRUCTS: return converts && bench_of(trial)->study->current != 0 && kernel->layout_type;
    case INDICES: return kernel->route != ROUTE_STRAIGHT;
    case DIGESTS: return !converts && usage_bytes(kernel->layout, kernel->usage, USE_WRITE) == 0;
    default: return true;
    }
}

static struct error plan(struct trial *trial) {
    for (int buffer = RECORDS; buffer <= DIGESTS; buffer++)
        if (uses_buffer(trial, buffer))
            trial->buffers[buffer].bytes = layout_bytes(layout_in(trial, buffer), trial->n);
    if (is_a_kernel(trial->series)) {
        const struct pass pass =
            pass_of_kernel(described(trial), layout_in(trial, RECORDS), trial->n);
        predict_update(trial, &pass);
    } else {
        const struct usage everything = usage_of_all(layout_in(trial, RECORDS), USE_ANY);
        trial->row.useful_bytes =
            2 * trial->n * usage_bytes(layout_in(trial, RECORDS), &everything, USE_ANY);
        trial->row.working_set_bytes = trial->buffers[SOURCE].bytes + trial->buffers[RECORDS].bytes;
    }
    return NO_ERROR;
}

static struct error fill_indices(const struct trial *trial) {
    const struct kernel *const kernel = described(trial);
    return fill_order_within(records_in(trial, INDICES),
                             kernel->order == ORDER_LOCAL ? kernel->window : trial->n);
}

static struct error prepare(struct trial *trial) {
    const int input = uses_buffer(trial, SOURCE) ? SOURCE : RECORDS;
    for (int buffer = RECORDS; buffer <= DIGESTS; buffer++)
        if (uses_buffer(trial, buffer))
            TRY(buffer == INDICES ? fill_indices(trial)
                                  : fill_records(records_in(trial, buffer),
                                                 buffer == input ? CONTENT_BITS : CONTENT_POISON));
    return NO_ERROR;
}

static struct error convert(const struct trial *trial) {
    const struct bench *const bench = bench_of(trial);
    const struct storage *const buffers = trial->buffers;
    const bool is_to_structs = !kernel_of(trial)->layout_type;
    unsigned char *const structs = buffers[is_to_structs                 ? RECORDS
                                           : uses_buffer(trial, STRUCTS) ? STRUCTS
                                                                         : SOURCE]
                                       .memory;
    if (bench->study->current != 0)
        TRY(launch_conversion(bench->back_to_structs->kernel.function, buffers[SOURCE].memory,
                              structs, trial->n));
    return is_to_structs ? NO_ERROR
                         : launch_conversion(kernel_of(trial)->kernel.function,
                                             buffers[RECORDS].memory, structs, trial->n);
}

static struct error run(struct trial *trial) {
    if (!is_a_kernel(trial->series))
        return convert(trial);
    const struct storage *const buffers = trial->buffers;
    const struct record_job job = {buffers[RECORDS].memory,
                                   buffers[RECORDS].memory,
                                   (const unsigned *)buffers[INDICES].memory,
                                   trial->n,
                                   (unsigned *)buffers[DIGESTS].memory,
                                   trial->checking ? 0 : ~0U,
                                   described(trial)->usage.multiply_adds};
    return launch_records(&kernel_of(trial)->kernel, &job);
}

static struct error check(struct trial *trial) {
    if (uses_buffer(trial, SOURCE))
        return check_gathered(records_in(trial, RECORDS), ORDER_SEQUENTIAL);
    return check_updated(records_in(trial, RECORDS), kernel_of(trial)->usage,
                         uses_buffer(trial, DIGESTS) ? (unsigned *)trial->buffers[DIGESTS].memory
                                                     : NULL);
}

static struct compiled kernel_for(const struct study *study, const struct score *score, size_t k) {
    const struct layout *const layout = &study->candidates.all[score->candidate].layout;
    const bool needs_no_converter = score->candidate == 0 || score->candidate == study->current;
    if (k == study->workload->count)
        return (struct compiled){
            .layout = layout,
            .layout_type = needs_no_converter ? NULL : layout_type(study->record, layout)};
    const struct kernel *const kernel = &study->workload->kernels[k];
    const enum route route = kernel->order == ORDER_SEQUENTIAL ? ROUTE_STRAIGHT : ROUTE_BOTH;
    return (struct compiled){.layout = layout,
                             .usage = &kernel->usage,
                             .route = route,
                             .method = score->tuned ? tuned_method(layout, &kernel->usage, route)
                                                    : METHOD_PLAIN};
}

static void compile_all(struct bench *bench, const struct device *device) {
    const struct study *const study = bench->study;
    const size_t series_count = study->workload->count + 1,
                 count = bench->scores.count * series_count;
    const int capability = (int)strtol(device->facts.compute_capability + strlen("sm_"), NULL, 10);
    struct compiled *const kernels = bench->kernels = allocate(count + 1, sizeof *kernels);
    for (size_t i = 0; i < count; i++)
        kernels[i] = kernel_for(study, &bench->scores.all[i / series_count], i % series_count);
    if (study->current != 0)
        kernels[count] = (struct compiled){
            layout_type(study->record, &study->candidates.all[study->current].layout),
            .to_structs = true};
    bench->back_to_structs = &kernels[count];
#pragma omp parallel for schedule(dynamic)
    for (size_t i = 0; i <= count; i++)
        if (kernels[i].usage || kernels[i].layout_type)
            compile_kernel(&kernels[i], capability);
    for (size_t i = 0; i <= count; i++)
        if (kernels[i].image)
            load_kernel(&kernels[i]);
}

static struct variant variant_for(const struct bench *bench, const struct score *score) {
    const struct study *const study = bench->study;
    const struct candidate *const candidate = &study->candidates.all[score->candidate];
    const struct score *const current = score_of(bench->scores, study->current, false);
    struct variant variant = {
        .name = text_of("%s%s", candidate->name, score->tuned ? "-tuned" : ""),
        .title = text_of("%s, %s", candidate->name, score->tuned ? "tuned" : "plain"),
        .layout = candidate->family,
        .tuning = score->tuned ? TUNED : PLAIN,
        .run = run,
        .applies = score->candidate == study->current ? is_a_kernel : NULL};
    for (unsigned g = 0; g < candidate->layout.group_count; g++)
        variant.tile = at_least(variant.tile, candidate->layout.groups[g].tile);
    if (score != current)
        variant.baselines[0] = (struct baseline)AGAINST((size_t)(current - bench->scores.all),
                                                        score->tuned ? BY_ACCESS : BY_LAYOUT);
    return variant;
}

static void take_times(struct bench *bench, const struct plan *cases) {
    for (const struct test_case *at = cases->cases; at < cases->cases + cases->count; at++)
        for (const struct trial *trial = at->trials; trial < at->trials + at->count; trial++) {
            struct score *const score = &bench->scores.all[trial->variant - bench->variants];
            const size_t k = series_number(trial);
            if (!is_a_kernel(trial->series)) {
                score->conversion_ms = trial->row.median_ms;
                continue;
            }
            score->kernel_ms[k] = trial->row.median_ms;
            score->kernel_low_ms[k] = trial->row.low_ms;
            score->kernel_high_ms[k] = trial->row.high_ms;
        }
    add_up(bench->study, &bench->scores);
    rank_by_time(bench->scores);
}

static struct series series_for(const struct study *study, size_t k) {
    const struct layout *const declared = &study->candidates.all[0].layout;
    const struct usage everything = usage_of_all(declared, USE_ANY);
    const struct kernel *const kernel =
        k < study->workload->count ? &study->workload->kernels[k] : NULL;
    return (struct series){
        .workload = kernel ? kernel->name : CONVERSION,
        .order = kernel ? kernel->order : ORDER_SEQUENTIAL,
        .setting = kernel ? IS_KERNEL : IS_CONVERSION,
        .record_bytes = study->record->size,
        .touched_bytes = usage_bytes(declared, kernel ? &kernel->usage : &everything, USE_ANY),
        .headline = kernel ? text_of("is the model of %s", kernel->name) : NULL};
}

struct scores measure_scores(const struct study *study, struct scores chosen,
                             const struct device *device, const struct run_options *options) {
    struct bench bench = {.study = study,
                          .words =
                              spec_layout((struct record_spec){LAYOUT_SOA, 1, 1, 1, WORD_BYTES})};
    for (size_t i = 0; i < chosen.count; i++)
        APPEND(bench.scores.all, bench.scores.count, chosen.all[i]);
    APPEND(bench.scores.all, bench.scores.count, *score_of(chosen, study->current, false));
    bench.scores.all[chosen.count].tuned = true;

    for (size_t k = 0; k <= study->workload->count; k++)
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
        .series_count = study->workload->count + 1,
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
    bench.scores.cache_bytes = device->facts.l2_bytes;
    return bench.scores;
}
