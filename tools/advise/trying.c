#include "tools/advise/trying.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "lib/analysis/prose/number_format.h"
#include "lib/base/cleanup.h"
#include "lib/base/files.h"
#include "lib/base/grid.h"
#include "lib/trace/run.h"
#include "lib/trace/times.h"
#include "tools/advise/declaration.h"
#include "tools/advise/outputs.h"
#include "tools/advise/proxies.h"

enum { FAVOURITES = 3, MOST_TRIED = FAVOURITES + 3, FEWEST_RUNS = 3, MOST_RUNS = 9 };
static const double steady_within = 1.01;

struct tried {
    size_t candidate;
    double ms[MOST_RUNS];
    size_t runs;
    struct interval time; /* NaN if it was ruled out */
    struct phrase failure;
    struct phrase difference; /* of its output from the current layout's */
};

struct trier {
    const struct study *study;
    struct emission *emission;
    const char *command, *library;
    struct tried tried[MOST_TRIED];
    size_t count;
    struct texts steady_lines; /* that every run of the current layout has printed */
    struct texts failures;     /* of kernels, that the current layout has too */
};

static const struct candidate *candidate_of(const struct trier *trier, const struct tried *tried) {
    return &trier->study->candidates.all[tried->candidate];
}

static void include(struct trier *trier, size_t candidate) {
    for (size_t t = 0; t < trier->count; t++)
        if (trier->tried[t].candidate == candidate)
            return;
    trier->tried[trier->count++] = (struct tried){.candidate = candidate, .time = {NAN, NAN, NAN}};
}

/* Whether it is one of those chosen, but for the width of its tiles. */
static bool has_its_kind(const struct trier *trier, size_t candidate) {
    for (size_t t = 0; t < trier->count; t++)
        if (starts_with(candidate_of(trier, &trier->tried[t])->name, "aosoa") &&
            starts_with(trier->study->candidates.all[candidate].name, "aosoa"))
            return true;
    return false;
}

/* The favourites may all split a member that the program needs whole. And only the program can
 * show whether the compiler merges its accesses once the struct is aligned. */
static void choose_layouts(struct trier *trier, struct scores ranked) {
    include(trier, trier->study->current);
    for (size_t i = 0; i < ranked.count && trier->count <= FAVOURITES; i++)
        if (!has_its_kind(trier, ranked.all[i].candidate))
            include(trier, ranked.all[i].candidate);
    for (size_t i = 0, before = trier->count; i < ranked.count && trier->count == before; i++)
        if (!has_its_kind(trier, ranked.all[i].candidate) &&
            keeps_members_whole(trier->study->record,
                                &trier->study->candidates.all[ranked.all[i].candidate].layout))
            include(trier, ranked.all[i].candidate);
    include(trier, trier->study->candidates.all[DECLARED_ALIGNED].original);
}

static void show_the_end_of(const char *text) {
    enum { SHOWN_BYTES = 2000 };
    const size_t size = strlen(text);
    const size_t start = size > SHOWN_BYTES ? size - SHOWN_BYTES : 0;
    if (size > 0)
        fprintf(stderr, "%s%s\n", start ? "..." : "", text + start);
}

static void compare_output(struct trier *trier, struct tried *tried, const char *output) {
    char *const text = text_of("%s", output);
    const struct texts lines = sorted_lines(text);
    if (tried == trier->tried && tried->runs == 1) {
        trier->steady_lines = lines;
        return;
    }
    struct texts copy = {0};
    add_texts(&copy, trier->steady_lines);
    const char *const missing =
        keep_common_lines(tried == trier->tried ? &trier->steady_lines : &copy, lines);
    if (missing && tried != trier->tried)
        tried->difference =
            phrase("\"%.100s\" in place of \"%.100s\"", nearest_line(lines, missing), missing);
    free(copy.all);
    free(lines.all);
    free(text);
}

/* NULL if every kernel ran that runs in the current layout. */
static const char *new_failure(struct trier *trier, const struct tried *tried,
                               struct texts failures) {
    for (size_t i = 0; i < failures.count; i++) {
        if (has_text(trier->failures, failures.all[i]))
            continue;
        if (tried != trier->tried)
            return failures.all[i];
        notice("in the current layout, %s", failures.all[i]);
        ADD_TEXT(trier->failures, failures.all[i]);
    }
    return NULL;
}

static void run_once(struct trier *trier, struct tried *tried) {
    char *const folder = fresh_folder();
    const int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    if (nothing < 0)
        die(EXIT_FAILED, "cannot open /dev/null");
    const char *const arguments[] = {"/bin/sh", "-c", trier->command, NULL};
    const struct spawning how = {.input = nothing, .keeps_output = true, .in_own_group = true};
    struct printed printed = run_injected(arguments, trier->library, folder, how);
    const int status = printed.status;
    const struct timed_program program = read_times(folder);
    const char *const failure = new_failure(trier, tried, program.failures);
    if (failure)
        tried->failure = phrase("%s", failure);
    else if (status != 0)
        tried->failure = phrase("the command %s", ending_phrase(status).text);
    else if (program.count == 0 || program.problem)
        tried->failure =
            phrase("%s", program.problem ? program.problem : "the command ran no CUDA kernel");
    else
        tried->ms[tried->runs++] = program.total_ms;
    if (!*tried->failure.text)
        compare_output(trier, tried, printed.output);
    else if (!interrupted) {
        show_the_end_of(printed.output);
        show_the_end_of(printed.messages);
    }
    close(nothing);
    free_printed(&printed);
    free(program.failures.all);
    free(program.kernels);
    free(folder);
}

/* Three runs that agree are enough. Others are repeated until their median has an interval. */
static void try_layout(struct trier *trier, struct tried *tried) {
    const struct phrase which = phrase("layout %zu of %zu, %s", (size_t)(tried - trier->tried) + 1,
                                       trier->count, candidate_of(trier, tried)->name);
    char *const messages = emit_header(trier->emission, candidate_of(trier, tried));
    if (messages) {
        char *const error = first_error(trier->emission->probe, messages);
        fprintf(stderr, "%s\n", error);
        tried->failure = phrase("the header does not compile with your code");
        free(error);
        free(messages);
    }
    struct interval time = {NAN, NAN, NAN};
    while (!*tried->failure.text && !interrupted && tried->runs < MOST_RUNS &&
           (tried->runs < FEWEST_RUNS || time.high > steady_within * time.low)) {
        run_once(trier, tried);
        if (*tried->failure.text)
            break;
        notice("%s, run %zu: %s", which.text, tried->runs,
               time_phrase(tried->ms[tried->runs - 1]).text);
        time = median_of(tried->ms, tried->runs);
    }
    if (interrupted && tried->runs > 0)
        tried->failure = (struct phrase){""};
    if (!*tried->failure.text)
        tried->time = time;
    else if (!interrupted)
        notice("%s: %s", which.text, tried->failure.text);
}

static void leave_as(struct trier *trier, const struct tried *tried) {
    char *const messages = emit_header(trier->emission, candidate_of(trier, tried));
    if (messages)
        die(EXIT_FAILED, "the header for %s no longer compiles, so %s is left for another layout",
            candidate_of(trier, tried)->name, trier->emission->path);
}

static void print_table_of_runs(FILE *out, const struct trier *trier) {
    struct grid grid = {0};
    const char *const headings[] = {"layout", "your kernels", "runs", "against current"};
    for (size_t i = 0; i < COUNT_OF(headings); i++)
        GRID_CELL(&grid, "%s", headings[i]);
    end_heading(&grid);
    for (const struct tried *at = trier->tried; at < trier->tried + trier->count; at++) {
        const bool is_current = at == trier->tried, failed = *at->failure.text;
        if (interrupted && at->runs == 0)
            continue;
        GRID_CELL(&grid, "%s%s", candidate_of(trier, at)->name, is_current ? " (current)" : "");
        GRID_CELL(&grid, "%s", failed ? "ruled out" : time_phrase(at->time.value).text);
        GRID_CELL(&grid, "%zu", at->runs);
        GRID_CELL(&grid, "%s%s",
                  failed       ? at->failure.text
                  : is_current ? ""
                               : verdict_phrase(speedup_of(at->time, trier->tried->time)).text,
                  *at->difference.text ? ", BUT ITS OUTPUT DIFFERS" : "");
    }
    fputs("These are the times of your own program's kernels, added up.\n", out);
    print_table(out, &grid, AS_TEXT);
    for (const struct tried *at = trier->tried; at < trier->tried + trier->count; at++)
        if (*at->difference.text)
            fprintf(out, "%s printed %s.\n", candidate_of(trier, at)->name, at->difference.text);
    if (trier->steady_lines.count == 0)
        fputs("No line of its output is the same in every run, so its results were not compared.\n",
              out);
    fputc('\n', out);
    free_grid(&grid);
}

/* The lower the better. A layout whose output differs comes after all others. */
static double rank_of(const struct trier *trier, const struct tried *tried) {
    return tried->time.value *
               handicap_of(trier->study->record, &candidate_of(trier, tried)->layout) +
           (*tried->difference.text ? 2 * trier->tried->time.value : 0);
}

static const struct tried *recommend(FILE *out, const struct trier *trier) {
    const struct tried *const current = trier->tried, *best = current;
    bool all_alike = true;
    size_t timed = 0;
    for (const struct tried *at = current + 1; at < trier->tried + trier->count; at++) {
        const struct interval speedup = speedup_of(at->time, current->time);
        if (verdict_of(speedup) == VERDICT_FASTER &&
            (best == current || rank_of(trier, at) < rank_of(trier, best)))
            best = at;
        all_alike = all_alike && !(lead_of(speedup) > 1.001);
        timed += !*at->failure.text;
    }
    if (best != current) {
        fprintf(out, "Recommendation: change to %s, in which your program's kernels are %s.\n",
                candidate_of(trier, best)->name,
                verdict_phrase(speedup_of(best->time, current->time)).text);
        describe_layout(out, "  ", trier->study->record, &candidate_of(trier, best)->layout);
        if (*best->difference.text)
            fputs("But first find out why its output differs: it may be wrong.\n", out);
    } else {
        fprintf(out, "Recommendation: keep your struct as it is (%s). %s\n",
                candidate_of(trier, current)->name,
                timed ? "No other layout is 3% faster." : "No other layout ran.");
    }
    if (timed > 0 && all_alike)
        fprintf(out,
                "All times are the same: check that the command rebuilds the program with %s.\n",
                trier->emission->path);
    return best;
}

size_t try_layouts(FILE *out, const struct study *study, struct scores ranked,
                   struct emission *emission, const char *command) {
    struct trier trier = {study, emission, command, find_library(TIMES_LIBRARY), .count = 0};
    const struct tried *const current = trier.tried;
    choose_layouts(&trier, ranked);
    defer_interrupts(&interrupted);
    for (size_t t = 0; t < trier.count && !interrupted; t++) {
        try_layout(&trier, &trier.tried[t]);
        if (*current->failure.text && !interrupted)
            die(EXIT_FAILED, "the current layout has to work, as the others are compared with it: "
                             "run the command yourself");
    }
    if (interrupted) {
        if (current->runs > 0)
            print_table_of_runs(out, &trier);
        leave_as(&trier, current);
        die(EXIT_INTERRUPTED, "interrupted; %s is left as %s, so build your program again",
            emission->path, candidate_of(&trier, current)->name);
    }
    print_table_of_runs(out, &trier);
    const struct tried *const best = recommend(out, &trier);
    leave_as(&trier, best);
    defer_interrupts(NULL);
    return best->candidate;
}
