#include "tools/advise/attempt.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/analysis/prose/number_format.h"
#include "lib/base/cleanup.h"
#include "lib/trace/run.h"
#include "lib/trace/times.h"

/* A smaller difference counts as a tie. */
static const double steady_within = 1.03;

static void show_the_end_of(const char *text) {
    enum { SHOWN_BYTES = 2000 };
    const size_t size = strlen(text);
    const size_t start = size > SHOWN_BYTES ? size - SHOWN_BYTES : 0;
    if (size > 0)
        fprintf(stderr, "%s%s\n", start ? "..." : "", text + start);
}

static struct printed run_command(const char *command, const char *folder) {
    const int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    if (nothing < 0)
        die(EXIT_FAILED, "cannot open /dev/null");
    const char *const arguments[] = {"/bin/sh", "-c", command, NULL};
    const struct spawning how = {.input = nothing, .keeps_output = true, .in_own_group = true};
    char *const library = find_library(TIMES_LIBRARY);
    const struct printed printed = run_injected(arguments, library, folder, how);
    if (printed.status != 0 && !interrupted) {
        show_the_end_of(printed.output);
        show_the_end_of(printed.messages);
    }
    free(library);
    close(nothing);
    return printed;
}

bool run_unchecked(const char *command) {
    char *const folder = fresh_folder();
    struct printed printed = run_command(command, folder);
    const bool has_succeeded = printed.status == 0;
    remove_now(folder);
    free_printed(&printed);
    free(folder);
    return has_succeeded;
}

/* NULL if every kernel ran that runs in the true program. */
static const char *new_failure(const struct attempt *attempt, struct standard *standard,
                               struct texts failures) {
    for (size_t i = 0; i < failures.count; i++) {
        if (has_text(standard->failures, failures.all[i]))
            continue;
        if (!attempt->is_the_truth)
            return failures.all[i];
        notice("in %s, %s", attempt->name, failures.all[i]);
        ADD_TEXT(standard->failures, failures.all[i]);
    }
    return NULL;
}

/* A program that was not rebuilt would prove a layout that it does not have. */
static bool is_stale(struct texts objects, struct timespec header) {
    for (size_t i = 0; i < objects.count; i++) {
        struct stat facts;
        if (stat(objects.all[i], &facts) != 0 || facts.st_ctim.tv_sec > header.tv_sec ||
            (facts.st_ctim.tv_sec == header.tv_sec && facts.st_ctim.tv_nsec >= header.tv_nsec))
            return false;
    }
    return objects.count > 0;
}

static struct phrase failure_of(const struct attempt *attempt, struct standard *standard,
                                const struct timed_program *program, int status) {
    const char *const failure = new_failure(attempt, standard, program->failures);
    if (failure || program->problem)
        return phrase("%s", failure ? failure : program->problem);
    if (status != 0)
        return phrase("the command %s", ending_phrase(status).text);
    if (program->count == 0)
        return phrase("the command ran no CUDA kernel");
    return phrase("%s", is_stale(program->objects, attempt->built_after)
                            ? "the command did not rebuild the program with the new header"
                            : "");
}

static void judge_results(struct attempt *attempt, struct truth *truth, struct results results) {
    attempt->has_unseen_results = attempt->has_unseen_results || results.has_unseen;
    for (size_t c = 0; c < results.count; c++)
        attempt->has_copied_records =
            attempt->has_copied_records || results.copies[c].holds_records;
    if (attempt->is_the_truth && truth->count < MOST_TRUE_RUNS) {
        truth->runs[truth->count++] = results;
        return;
    }
    if (!attempt->is_the_truth) {
        const struct agreement agreement = compare_results(truth, &results);
        const double allowance =
            fmax(agreement.widest_allowance, attempt->agreement.widest_allowance);
        if (attempt->runs == 0 || agreement.unsteady_bytes > attempt->agreement.unsteady_bytes)
            attempt->agreement = agreement;
        attempt->agreement.widest_allowance = allowance;
        attempt->failure = agreement.difference;
    }
    free_results(&results);
}

static void run_once(struct attempt *attempt, struct standard *standard) {
    char *const folder = fresh_folder();
    struct printed printed = run_command(attempt->command, folder);
    const struct timed_program program = read_times(folder);
    attempt->failure = failure_of(attempt, standard, &program, printed.status);
    if (!*attempt->failure.text) {
        if (attempt->is_the_truth)
            learn_output(&standard->output, printed.output);
        else
            attempt->news = news_in(&standard->output, printed.output);
        judge_results(attempt, &standard->truth, read_results(folder, standard->truth.record));
        attempt->ms[attempt->runs++] = program.total_ms;
    }
    remove_now(folder);
    free_printed(&printed);
    free((void *)program.failures.all);
    free((void *)program.objects.all);
    free(program.kernels);
    free(folder);
}

/* Three runs that agree are enough. Others are repeated until their median has an interval. */
static bool needs_a_run(const struct attempt *attempt, const struct truth *truth) {
    if (*attempt->failure.text || interrupted || attempt->runs == MOST_RUNS)
        return false;
    return attempt->runs < FEWEST_TRUE_RUNS ||
           attempt->time.high > steady_within * attempt->time.low ||
           (attempt->is_the_truth && truth->count < MOST_TRUE_RUNS && varies(truth));
}

void make_attempt(struct attempt *attempt, struct standard *standard) {
    if (setenv(RESULTS_VARIABLE, "1", true) != 0)
        die_out_of_memory();
    while (needs_a_run(attempt, &standard->truth)) {
        run_once(attempt, standard);
        if (*attempt->failure.text)
            break;
        notice("%s, run %zu: %s", attempt->name, attempt->runs,
               time_phrase(attempt->ms[attempt->runs - 1]).text);
        attempt->time = median_of(attempt->ms, attempt->runs);
    }
    unsetenv(RESULTS_VARIABLE);
    if (interrupted) {
        attempt->failure = (struct phrase){""};
    } else if (*attempt->failure.text) {
        attempt->time = (struct interval){NAN, NAN, NAN};
        notice("%s: %s", attempt->name, attempt->failure.text);
    }
}
