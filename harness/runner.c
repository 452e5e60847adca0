#include "harness/runner.h"

#include <stdlib.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/files.h"
#include "base/program.h"
#include "harness/measure.h"
#include "harness/sampler.h"
#include "kernels/instruments.h"
#include "table/phrases.h"
#include "table/writer.h"

void protect_file(const char *path, bool force) {
    struct stat status;
    if (path && !force && stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0)
        die(EXIT_BAD_INPUT, "%s exists: choose another name, or pass --force to overwrite it",
            path);
}

bool any_failed(const struct run *run) {
    for (size_t i = 0; i < run->count; i++)
        if (same(run->rows[i].status, "failed"))
            return true;
    return false;
}

static void request_stop(int signal) {
    stop_requested = signal;
}

/* A second signal ends the program at once. A file over its size limit is a write error. */
static void catch_signals(void) {
    const struct sigaction action = {.sa_handler = request_stop,
                                     .sa_flags = SA_RESETHAND | SA_RESTART};
    if (sigaction(SIGINT, &action, NULL) != 0 || sigaction(SIGTERM, &action, NULL) != 0 ||
        signal(SIGXFSZ, SIG_IGN) == SIG_ERR)
        die(EXIT_FAILED, "cannot handle signals");
}

/* Letters in front keep a spreadsheet from taking an identifier for a number. */
static struct row provenance_of(const struct device *device, const struct run_options *options) {
    static struct phrase id, commit, started;
    uint64_t bits = 0;
    if (getrandom(&bits, sizeof bits, 0) != sizeof bits)
        die(EXIT_FAILED, "cannot draw a random run_id");
    id = phrase("r%012llx", (unsigned long long)(bits >> 16));
    commit = phrase("%s%s", *build_commit ? "g" : "", build_commit);
    const time_t now = time(NULL);
    strftime(started.text, sizeof started.text, "%FT%TZ", gmtime(&now));

    struct row row = device->facts;
    row.format = CSV_FORMAT;
    row.run_id = id.text;
    row.cache = options->warm ? "warm" : "cold";
    row.label = options->label;
    row.cccl = cccl_version();
    row.compiler = compiler_version();
    row.commit = commit.text;
    row.time = started.text;
    return row;
}

static struct row complete_row(const struct trial *trial, const struct row *provenance) {
    struct row row = trial->row;
    const size_t first = columns[COLUMN_device].offset;
    memcpy((char *)&row + first, (const char *)provenance + first, sizeof row - first);
    row.format = provenance->format;
    row.run_id = provenance->run_id;
    row.cache = provenance->cache;
    row.copy_gb_per_s = provenance->copy_gb_per_s;
    row.peak_gb_per_s = provenance->peak_gb_per_s;
    row.seed = trial->seed;
    return row;
}

/* A case's time goes with its bytes, plus a fixed part that small cases consist of. */
static double effort_of(const struct test_case *test_case) {
    const double fixed_bytes = 2e8;
    double effort = 0;
    for (size_t t = 0; t < test_case->count; t++)
        if (!*test_case->trials[t].row.note)
            effort += fixed_bytes + (double)test_case->trials[t].row.working_set_bytes;
    return effort;
}

static void show_progress(const struct test_case *next, double share_done, time_t start) {
    if (!isatty(STDERR_FILENO))
        return;
    fputs("\r\033[K", stderr);
    if (!next)
        return;
    const struct row *const row = &next->trials[0].row;
    fprintf(stderr, "%3.0f%% %s, %s", 100 * share_done, row->experiment,
            case_phrase(row, COLUMNS_IN_ALL).text);
    if (share_done > 0.02)
        fprintf(stderr, "; about %.0f s left", difftime(time(NULL), start) * (1 / share_done - 1));
}

static void report_failure(const struct row *row) {
    show_progress(NULL, 0, 0);
    notice("%s/%s failed at %s: %s", row->experiment, row->variant,
           case_phrase(row, COLUMNS_IN_ALL).text, row->note);
}

/* Returns early if a signal comes, or if a fault has left the device unusable. */
static const char *measure_plan(const struct plan *plan, struct meter *meter,
                                const struct row *provenance, const struct csv_writer *csv,
                                struct run *run) {
    double total = 1;
    for (size_t c = 0; c < plan->count; c++)
        total += effort_of(&plan->cases[c]);
    const time_t start = time(NULL);
    const char *fault = NULL;
    double done = 0;
    for (struct test_case *at = plan->cases; at < plan->cases + plan->count && !fault; at++) {
        show_progress(at, done / total, start);
        done += effort_of(at);
        measure_case(meter, at);
        if (stop_requested)
            break;
        for (size_t t = 0; t < at->count; t++) {
            const struct row row = complete_row(&at->trials[t], provenance);
            APPEND(run->rows, run->count, row);
            if (csv)
                write_row(csv, &row);
            if (same(row.status, "failed"))
                report_failure(&row);
        }
        fault = meter->device->wait();
    }
    show_progress(NULL, 0, 0);
    return fault;
}

struct run run_plan(const struct plan *plan, const struct device *device,
                    const struct run_options *options) {
    catch_signals();
    FILE *const json = options->json_path ? create_file(options->json_path) : NULL;
    const struct csv_writer csv =
        options->csv_path ? open_csv(options->csv_path) : (struct csv_writer){0};
    struct meter meter = {
        .device = device, .cold = !options->warm, .check_only = options->check_only};
    calibrate(&meter);
    struct row provenance = provenance_of(device, options);
    provenance.copy_gb_per_s = meter.copy_gb_per_s;

    if (json)
        start_json(json);
    struct run run = {.name = run_name(&provenance)};
    const char *const fault = measure_plan(plan, &meter, &provenance, csv.path ? &csv : NULL, &run);
    if (json) {
        finish_json();
        close_file(json, options->json_path);
    }
    if (csv.path)
        close_csv(&csv);
    if (stop_requested || fault)
        die(fault ? EXIT_FAILED : EXIT_INTERRUPTED, "%s after %zu rows%s%s",
            fault ? phrase("the device stopped working (%s)", fault).text : "interrupted",
            run.count, csv.path ? ", which are in " : "", csv.path ? csv.path : "");
    release_arena(&meter);
    return run;
}
