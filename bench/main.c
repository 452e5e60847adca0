#include <ctype.h>
#include <stdlib.h>
#include <time.h>

#include "bench/experiments.h"
#include "bench/options.h"
#include "harness/naming.h"
#include "lib/analysis/prose/first_screen.h"
#include "lib/base/files.h"
#include "lib/base/grid.h"
#include "lib/base/program.h"

#define X(name) &name##_experiment,
static const struct experiment *const experiments[] = {EXPERIMENTS(X)};
#undef X
enum { EXPERIMENT_COUNT = COUNT_OF(experiments) };

static void choose_experiments(const struct options *options, bool chosen[EXPERIMENT_COUNT]) {
    const char *names[EXPERIMENT_COUNT + 1] = {NULL};
    for (size_t e = 0; e < EXPERIMENT_COUNT; e++) {
        names[e] = experiments[e]->name;
        chosen[e] = options->name_count == 0;
    }
    for (size_t i = 0; i < options->name_count; i++)
        chosen[choice_of("EXPERIMENT", options->names[i], names)] = true;
}

static void list_experiment(const struct experiment *experiment,
                            const struct selection *selection) {
    struct grid grid = {.columns = 3};
    for (size_t v = 0; v < experiment->variant_count; v++) {
        const struct variant *const variant = &experiment->variants[v];
        if (!variant_is_selected(experiment, variant, selection))
            continue;
        GRID_CELL(&grid, "  %s/%s", experiment->name, variant->name);
        GRID_CELL(&grid, "%s", variant->run_on_cpu ? "GPU, CPU" : "GPU");
        const char *const baselines = baselines_of(experiment, variant);
        GRID_CELL(&grid, "%s%s", *baselines ? "against " : "", baselines);
    }
    if (grid.cell_count > 0)
        printf("%s: %s\n", experiment->name, experiment->question);
    print_grid(stdout, &grid);
    free_grid(&grid);
}

static void list_devices(void) {
    if (has_driver())
        list_gpus(stdout);
    else
        notice("no NVIDIA driver is installed");
    printf("cpu     %s\n", open_cpu().facts.device);
}

static struct device open_device(int choice) {
    if (choice == DEVICE_AUTO && !has_driver())
        notice("no NVIDIA driver is installed: running on the CPU, which says nothing about a GPU");
    else if (choice != DEVICE_CPU)
        return open_gpu(choice == DEVICE_AUTO ? 0 : choice);
    return open_cpu();
}

/* What the selection has of an experiment that the CPU cannot run. */
static void add_gpu_needs(char **needs, const struct experiment *experiment,
                          const struct selection *selection) {
    size_t count = 0;
    for (size_t v = 0; v < experiment->variant_count; v++)
        count += !experiment->variants[v].run_on_cpu &&
                 variant_is_selected(experiment, &experiment->variants[v], selection);
    if (count > 0)
        extend(needs, "%s%s%s", *needs ? ", " : "",
               experiment->cpu_last ? phrase("%zu variants of ", count).text : "",
               experiment->name);
}

static struct plan make_plan(const bool chosen[EXPERIMENT_COUNT], const struct selection *selection,
                             const struct device *device) {
    struct plan plan = {0};
    char *needs = NULL;
    for (size_t e = 0; e < EXPERIMENT_COUNT; e++) {
        if (chosen[e])
            plan_experiment(&plan, experiments[e], selection, room_on(device));
        if (chosen[e] && device->place == ON_HOST)
            add_gpu_needs(&needs, experiments[e], selection);
    }
    if (plan.count == 0 && needs)
        die(EXIT_FAILED, "all that was asked for needs a GPU: %s", needs);
    if (plan.count == 0)
        die(EXIT_BAD_INPUT, "no case matches --filter and --width; --list shows the variants");
    if (needs)
        notice("these need a GPU and are left out: %s", needs);
    free(needs);
    return plan;
}

static struct claim claim_default_csv(const char *device_name) {
    char *stem = text_of("results/");
    for (const char *c = device_name; *c; c++)
        if (isalnum((unsigned char)*c))
            extend(&stem, "%c%s", tolower(*c), isalnum((unsigned char)c[1]) ? "" : "-");
    const time_t now = time(NULL);
    struct phrase stamp;
    strftime(stamp.text, sizeof stamp.text, "%Y%m%d-%H%M%S", gmtime(&now));
    extend(&stem, "%s", stamp.text);
    const struct claim claim = claim_new_csv(stem);
    free(stem);
    return claim;
}

static void print_verified(const struct run *run) {
    size_t verified = 0;
    for (size_t i = 0; i < run->count; i++)
        verified += same(run->rows[i].note, NOTE_VERIFIED);
    printf("%s: %zu of %zu cases verified\n", run->name, verified, run->count);
}

int main(int argc, char **argv) {
    struct options options = parse_options(argc, argv);
    bool chosen[EXPERIMENT_COUNT];
    choose_experiments(&options, chosen);
    for (size_t e = 0; options.list && e < EXPERIMENT_COUNT; e++)
        if (chosen[e])
            list_experiment(experiments[e], &options.selection);
    if (options.list_devices)
        list_devices();
    if (options.list || options.list_devices)
        return finish_output(EXIT_DONE);

    if (options.json_path && options.force)
        protect_csv(options.json_path);
    options.run.csv = claim_file(options.csv_path, options.force);
    options.run.json = claim_file(options.json_path, options.force);
    if (!options.run.check_only)
        allow_queueing();
    const struct device device = open_device(options.device);
    const struct plan plan = make_plan(chosen, &options.selection, &device);
    if (!options.csv_path && !options.run.check_only)
        options.run.csv = claim_default_csv(device.facts.device);

    const struct run run = run_plan(&plan, &device, &options.run);
    if (options.run.check_only)
        print_verified(&run);
    else
        print_answers(stdout, &run, AS_TEXT);
    if (options.run.csv.path)
        printf("Results: %s\n", options.run.csv.path);
    return finish_output(any_failed(&run) ? EXIT_FAILED : EXIT_DONE);
}
