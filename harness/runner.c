#include "harness/runner.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/random.h>
#include <time.h>
#include <unistd.h>

#include "harness/instruments.h"
#include "harness/measure.h"
#include "harness/sampler.h"
#include "lib/analysis/prose/number_format.h"
#include "lib/base/cleanup.h"
#include "lib/base/files.h"
#include "lib/base/program.h"
#include "lib/csv/writer.h"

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

static struct row complete_row(const struct trial *trial, const struct row *provenance,
                               size_t position) {
    struct row row = trial->row;
    for (enum column_id column = 0; column < COLUMNS_IN_ALL; column++)
        if (columns[column].scope == SCOPE_RUN)
            memcpy((void *)cell_of(&row, column), cell_of(provenance, column),
                   columns[column].size);
    row.cache = *row.cache ? row.cache : provenance->cache;
    row.position = position;
    return row;
}

/* A case's time goes with its bytes, plus a fixed part that small cases consist of. */
static double effort_of(const struct test_case *test_case) {
    const double fixed_bytes = 2e8;
    double effort = 0;
    for (const struct trial *at = test_case->trials; at < test_case->trials + test_case->count;
         at++)
        if (row_is_ok(&at->row))
            effort += fixed_bytes + (double)(at->row.working_set_bytes == NO_COUNT
                                                 ? at->row.useful_bytes
                                                 : at->row.working_set_bytes);
    return effort;
}

static void show_progress(const struct test_case *next, double share_done, time_t start) {
    if (!isatty(STDERR_FILENO))
        return;
    fputs("\r\033[K", stderr);
    if (!next)
        return;
    const struct row *const row = &next->trials[0].row;
    fprintf(stderr, "%3.0f%% %s, %s", 100 * share_done, row->experiment, case_phrase(row).text);
    if (share_done > 0.02)
        fprintf(stderr, "; about %.0f s left", difftime(time(NULL), start) * (1 / share_done - 1));
}

static void report_failure(const struct row *row) {
    show_progress(NULL, 0, 0);
    notice("%s/%s failed at %s: %s", row->experiment, row->variant, case_phrase(row).text,
           row->note);
}

/* A signal handler cannot format anything, so this is written before each case. */
static char last_words[1024];

static void on_crash(int number) {
    const ssize_t written = write(STDERR_FILENO, last_words, strlen(last_words));
    (void)written;
    raise(number);
}

static void prepare_last_words(const struct test_case *next, size_t rows, const char *path) {
    static char stack[1 << 16]; /* The crash may be an overflow of the usual one. */
    const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
    const struct sigaction action = {.sa_handler = on_crash, .sa_flags = SA_RESETHAND | SA_ONSTACK};
    if (!*last_words && sigaltstack(&(stack_t){stack, 0, sizeof stack}, NULL) == 0)
        for (size_t c = 0; c < COUNT_OF(crashes); c++)
            sigaction(crashes[c], &action, NULL);
    const struct row *const row = &next->trials[0].row;
    snprintf(last_words, sizeof last_words, "\n%s: crashed in %s at %s, after %zu rows%s%s\n",
             program_invocation_short_name, row->experiment, case_phrase(row).text, rows,
             path ? ", which are in " : "", path ? path : "");
}

/* Returns early if a signal comes, or if a fault has left the device unusable. */
static const char *measure_plan(const struct plan *plan, struct meter *meter,
                                const struct row *provenance, const struct claim *csv,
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
        prepare_last_words(at, run->count, csv->path);
        measure_case(meter, at);
        if (stop_requested)
            break;
        for (size_t t = 0; t < at->count; t++) {
            const struct row row = complete_row(&at->trials[t], provenance, run->count + 1);
            APPEND(run->rows, run->count, row);
            if (csv->path)
                write_row(csv, &result_schema, &row);
            if (row_failed(&row))
                report_failure(&row);
        }
        fault = meter->fault ? meter->fault : meter->device->wait().message;
    }
    show_progress(NULL, 0, 0);
    return fault;
}

static FILE *open_json(const struct claim *claim) {
    start_claimed(claim);
    FILE *const json = fdopen(claim->descriptor, "w");
    if (!json)
        die_unwritable(claim->path);
    start_json(json);
    return json;
}

struct run run_plan(const struct plan *plan, const struct device *device,
                    const struct run_options *options) {
    const struct claim *const csv = &options->csv;
    struct meter meter = {.device = device,
                          .cold = !options->warm,
                          .check_only = options->check_only,
                          .is_quick = options->is_quick,
                          .takes_nine = options->json.path};
    calibrate(&meter);
    struct row provenance = provenance_of(device, options);
    provenance.copy_gb_per_s = meter.copy_gb_per_s;
    provenance.seed = plan->seed;
    provenance.planned_rows = 0;
    for (size_t c = 0; c < plan->count; c++)
        provenance.planned_rows += plan->cases[c].count;

    defer_interrupts(&stop_requested);
    if (csv->path)
        start_csv(csv, &result_schema);
    FILE *const json = options->json.path ? open_json(&options->json) : NULL;
    struct run run = {.name = run_name(&provenance)};
    const char *const fault = measure_plan(plan, &meter, &provenance, csv, &run);
    if (json) {
        finish_json();
        close_file(json, options->json.path);
    }
    if (csv->path)
        close_csv(csv);
    defer_interrupts(NULL);
    if (stop_requested || fault)
        die(fault ? EXIT_FAILED : EXIT_INTERRUPTED, "%s after %zu rows%s%s",
            fault ? phrase("the device stopped working (%s)", fault).text : "interrupted",
            run.count, csv->path ? ", which are in " : "", csv->path ? csv->path : "");
    release_arena(&meter);
    return run;
}
