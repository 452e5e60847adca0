#include "harness/program.h"

#include <ctype.h>
#include <stdlib.h>
#include <time.h>

#include "harness/naming.h"
#include "lib/analysis/prose/first_screen.h"
#include "lib/base/files.h"
#include "lib/base/grid.h"
#include "lib/base/program.h"
#include "lib/base/spawn.h"

/* Those that are named, in the suite's order; or all. */
static struct suite chosen_from(struct suite suite, struct texts wanted) {
    const char **const names = allocate(suite.count + 1, sizeof *names);
    for (size_t e = 0; e < suite.count; e++)
        names[e] = suite.experiments[e]->name;
    for (size_t w = 0; w < wanted.count; w++)
        choice_of("EXPERIMENT", wanted.all[w], names);
    const struct experiment **const chosen = allocate(suite.count, sizeof(void *));
    size_t count = 0;
    for (size_t e = 0; e < suite.count; e++)
        if (wanted.count == 0 || has_text(wanted, names[e]))
            chosen[count++] = suite.experiments[e];
    free((void *)names);
    return (struct suite){chosen, count, suite.is_users};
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

static struct device open_device(int choice, bool can_use_cpu) {
    if (choice == DEVICE_AUTO && !has_driver() && can_use_cpu)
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

static struct plan make_plan(struct suite suite, const struct selection *selection,
                             const struct device *device) {
    struct plan plan = {0};
    char *needs = NULL;
    for (size_t e = 0; e < suite.count; e++) {
        plan_experiment(&plan, suite.experiments[e], selection, room_on(device));
        if (device->place == ON_HOST)
            add_gpu_needs(&needs, suite.experiments[e], selection);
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

static struct claim claim_default_csv(struct suite suite, const char *device_name) {
    char *stem = text_of("results/");
    if (suite.is_users)
        extend(&stem, "%s-", suite.experiments[0]->name);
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

static bool run_report(const char *command, const char *csv, const char *output) {
    const char *const chosen = getenv(REPORT_VARIABLE);
    const char *const report = chosen && *chosen ? chosen : "coalesce-report";
    const char *const arguments[] = {report, command, "-o", output, "--", csv, NULL};
    const struct child child = spawn(arguments, (struct spawning){0});
    if (child.pid < 0)
        return false;
    struct printed printed = finish_program(child);
    free_printed(&printed);
    return printed.succeeded;
}

/* The results are safe by now, so a failure here is only told. */
static void draw(const char *csv) {
    const size_t length = strlen(csv);
    const size_t suffix = matches(csv, "\\.csv$") ? strlen(".csv") : 0;
    char *const folder = text_of("%.*s-plots", (int)(length - suffix), csv);
    char *const page = text_of("%s/index.html", folder);
    fflush(stdout);
    if (run_report("html", csv, page))
        run_report("plot", csv, folder);
    else
        notice("no page was drawn; coalesce-report html draws it on any machine");
    free(page);
    free(folder);
}

static bool has_a_time(const struct run *run) {
    for (size_t i = 0; i < run->count; i++)
        if (row_is_ok(&run->rows[i]))
            return true;
    return false;
}

int run_suite(struct suite whole, struct options *options) {
    const struct suite suite = chosen_from(whole, options->names);
    for (size_t e = 0; options->list && e < suite.count; e++)
        list_experiment(suite.experiments[e], &options->selection);
    if (options->list_devices)
        list_devices();
    if (options->list || options->list_devices)
        return finish_output(EXIT_DONE);

    struct run_options *const how = &options->run;
    if (options->json_path && options->force)
        protect_csv(options->json_path);
    how->csv = claim_file(options->csv_path, options->force);
    how->json = claim_file(options->json_path, options->force);
    if (!how->check_only)
        allow_queueing();
    const struct device device = open_device(options->device, !suite.is_users);
    const struct plan plan = make_plan(suite, &options->selection, &device);
    if (!options->csv_path && !how->check_only)
        how->csv = claim_default_csv(suite, device.facts.device);

    const struct run run = run_plan(&plan, &device, how);
    if (how->check_only)
        print_verified(&run);
    else
        print_answers(stdout, &run, AS_TEXT);
    if (how->csv.path) {
        printf("Results: %s\n", how->csv.path);
        if (suite.is_users && has_a_time(&run) && is_regular_file(how->csv.path))
            draw(how->csv.path);
    }
    return finish_output(any_failed(&run) ? EXIT_FAILED : EXIT_DONE);
}
