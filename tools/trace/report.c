#include "tools/trace/report.h"

#include <stdlib.h>

#include "lib/analysis/prose/first_screen.h"
#include "lib/base/grid.h"
#include "lib/trace/names.h"
#include "tools/trace/fixes.h"

enum { MOST_FINDINGS = 20, MOST_REPEATS = 3, MOST_KERNELS_SHOWN = 10, GUTTER = 5 };

struct phrase kernel_words(const struct trace *trace, const struct trace_row *row) {
    bool has_a_namesake = false;
    bool has_a_twin = false;
    for (const struct trace_row *other = trace->rows; other < trace->rows + trace->count; other++) {
        const bool is_namesake = other->rank != row->rank && same(other->kernel, row->kernel);
        has_a_namesake = has_a_namesake || is_namesake;
        has_a_twin = has_a_twin || (is_namesake && other->threads == row->threads);
    }
    const int length = (int)utf8_prefix(row->kernel, strnlen(row->kernel, 60));
    const struct phrase name =
        phrase("%.*s%s", length, row->kernel, row->kernel[length] ? "..." : "");
    if (!has_a_namesake)
        return name;
    return has_a_twin || row->threads == NO_COUNT
               ? phrase("%s (kernel %zu)", name.text, row->rank)
               : phrase("%s (%zu threads)", name.text, row->threads);
}

static struct phrase share_words(const struct trace_row *row) {
    const double percent = 100 * row->total_ms / row->program_ms;
    return percent < 1 ? phrase("under 1%%") : phrase("%.0f%%", percent);
}

static struct phrase amount_words(double amount) {
    return amount >= 9.95 || fabs(amount - round(amount)) < 0.05 ? phrase("%.0f", amount)
                                                                 : phrase("%.1f", amount);
}

static struct phrase waste_words(const struct trace_row *finding) {
    const char *const here = *finding->file ? " here" : "";
    const double requests = (double)finding->line_requests;
    const struct phrase actual = amount_words((double)finding->line_traffic / requests);
    const struct phrase least = amount_words((double)finding->line_least_traffic / requests);
    if (has_cause(finding, CAUSE_FEW_THREADS))
        return phrase("grid is too small for its loop%s", here);
    if (has_cause(finding, CAUSE_CONTENDED))
        return phrase("atomics%s are %zu requests to %zu address%s", here, finding->line_requests,
                      finding->records, finding->records == 1 ? "" : "es");
    if (has_cause(finding, CAUSE_LOCAL_MEMORY))
        return phrase("%s%s go to local memory, and take %s sectors per request where registers "
                      "would take none",
                      finding->access, here, actual.text);
    return phrase("%s%s take %s %s per request where %s would do", finding->access, here,
                  actual.text,
                  has_cause(finding, CAUSE_BANK_CONFLICT) ? "passes of shared memory" : "sectors",
                  least.text);
}

static void print_under(FILE *out, const char *text) {
    char *const lines = wrapped(text, SCREEN_COLUMNS - GUTTER - strlen(" | "));
    char *rest = lines;
    for (const char *line; (line = strsep(&rest, "\n"));)
        fprintf(out, "%*s | %s\n", GUTTER, "", line);
    free(lines);
}

void print_finding(FILE *out, const struct trace *trace, const struct trace_row *finding,
                   enum finding_form form) {
    const bool is_brief = form != IN_FULL;
    const struct phrase kernel = kernel_words(trace, finding);
    if (*finding->file)
        fprintf(out, "%s:%zu: ", finding->file, finding->line);
    if (is_brief)
        fprintf(out, "likewise%s%s in %s", finding->array == NO_COUNT ? "" : " for ",
                finding->array == NO_COUNT ? "" : array_words(finding).text, kernel.text);
    else if (isnan(finding->total_ms))
        fprintf(out, "no launch was timed of %s", kernel.text);
    else
        fprintf(out, "%s of the kernels' time is in %s", share_words(finding).text, kernel.text);
    fprintf(out, ", whose %s\n", waste_words(finding).text);
    if (*finding->source && form != WITHOUT_SOURCE)
        fprintf(out, "%*zu |     %s\n", GUTTER, finding->line, finding->source);
    if (is_brief)
        return;
    char *text = finding->calling_line == NO_COUNT
                     ? text_of("%s", "")
                     : text_of("This is inlined at line %zu. ", finding->calling_line);
    char *const fix = cause_and_fix(trace, finding);
    extend(&text, "%s", fix);
    print_under(out, text);
    free(fix);
    free(text);
}

/* This is its kernel's time, in proportion to its part of the kernel's traffic. A kernel that waits
 * for atomics or lacks threads has all of its time at stake. This only sets the order. */
static double cost_of(const struct trace_row *finding) {
    const double kernel_ms =
        ranking_ms(finding->total_ms, (double)finding->launches * (double)finding->traffic);
    if (has_cause(finding, CAUSE_CONTENDED) || has_cause(finding, CAUSE_FEW_THREADS))
        return kernel_ms;
    const double waste = (double)(finding->line_traffic - finding->line_least_traffic);
    return kernel_ms * waste / (double)finding->traffic;
}

/* Findings that one fix mends. */
struct group {
    const struct trace_row **findings; /* The most costly comes first. */
    size_t count;
    double cost;
};

static int by_cost(const void *left, const void *right) {
    const struct trace_row *const a = *(const struct trace_row *const *)left;
    const struct trace_row *const b = *(const struct trace_row *const *)right;
    if (cost_of(a) != cost_of(b))
        return cost_of(a) < cost_of(b) ? 1 : -1;
    return a->line != b->line ? compare_counts(a->line, b->line)
                              : compare_counts(a->array, b->array);
}

static int by_group_cost(const void *left, const void *right) {
    const struct group *const a = left;
    const struct group *const b = right;
    return a->cost != b->cost ? (a->cost < b->cost) - (a->cost > b->cost)
                              : by_cost((const void *)a->findings, (const void *)b->findings);
}

static bool is_same_line(const struct trace_row *a, const struct trace_row *b) {
    return *a->file && same(a->file, b->file) && a->line == b->line;
}

static bool has_one_fix(const struct trace_row *a, const struct trace_row *b) {
    if (!same(a->cause, b->cause))
        return false;
    if (has_cause(a, CAUSE_STRUCTS))
        return (a->rank == b->rank || is_same_line(a, b)) && a->record_bytes == b->record_bytes &&
               same(struct_of(a), struct_of(b));
    return a->rank == b->rank || is_same_line(a, b);
}

static size_t find_groups(const struct trace *trace, struct group **groups) {
    size_t count = 0;
    for (const struct trace_row *row = trace->rows; row < trace->rows + trace->count; row++) {
        if (!is_a_finding(row))
            continue;
        size_t g = 0;
        while (g < count && !has_one_fix((*groups)[g].findings[0], row))
            g++;
        if (g == count)
            APPEND(*groups, count, (struct group){0});
        struct group *const group = &(*groups)[g];
        group->findings = with_room((void *)group->findings, group->count, sizeof(void *));
        group->findings[group->count++] = row;
        group->cost += cost_of(row);
    }
    for (size_t g = 0; g < count; g++)
        qsort((void *)(*groups)[g].findings, (*groups)[g].count, sizeof(void *), by_cost);
    if (count > 0)
        qsort(*groups, count, sizeof **groups, by_group_cost);
    return count;
}

/* A line that several kernels share, or that several of PyTorch's tensors do, is said once. */
static bool is_said_before(const struct group *group, size_t f) {
    const struct trace_row *const own = group->findings[f];
    for (size_t earlier = 0; earlier < f; earlier++) {
        const struct trace_row *const other = group->findings[earlier];
        if (same(own->file, other->file) && own->line == other->line &&
            same(own->parameter, other->parameter))
            return true;
    }
    return false;
}

static void print_group(FILE *out, const struct trace *trace, const struct group *group) {
    fputc('\n', out);
    size_t lines = 0;
    const size_t most = has_cause(group->findings[0], CAUSE_LOCAL_MEMORY) ||
                                has_cause(group->findings[0], CAUSE_STRUCTS)
                            ? MOST_REPEATS
                            : 4 * MOST_REPEATS;
    for (size_t f = 0; f < group->count; f++) {
        enum finding_form form = f == 0 ? IN_FULL : IN_BRIEF;
        for (size_t earlier = 0; earlier < f; earlier++)
            form =
                is_same_line(group->findings[earlier], group->findings[f]) ? WITHOUT_SOURCE : form;
        if (!is_said_before(group, f) && lines++ <= most)
            print_finding(out, trace, group->findings[f], form);
    }
    if (lines > most + 1)
        fprintf(out, "%*s | The same holds for %zu more; -o lists them.\n", GUTTER, "",
                lines - most - 1);
}

static void say(FILE *out, struct phrase text) {
    print_paragraph(out, text.text, SCREEN_COLUMNS, AS_TEXT);
}

/* Where the kernels are a small part of the run, no finding can gain much. */
static void print_run(FILE *out, const struct trace *trace) {
    const struct trace_row *const run = trace->rows;
    const double shortest_told_ms = 5;
    double untimed_ms = 0;
    for (const struct trace_row *row = trace->rows; row < trace->rows + trace->count; row++)
        if (starts_a_kernel(trace, row) && isnan(row->total_ms) && row->traffic != NO_COUNT)
            untimed_ms += ranking_ms(NAN, (double)row->launches * (double)row->traffic);
    const double host_ms = run->run_ms - run->program_ms - run->copies_ms;
    fputc('\n', out);
    if (run->run_ms > shortest_told_ms && run->program_ms > untimed_ms &&
        2 * (run->program_ms + untimed_ms) < run->run_ms)
        say(out, phrase("%s most of the run. Of the %s from the GPU's first work to its last, "
                        "%skernels took "
                        "only %s, so no change to a kernel saves more than that.",
                        2 * run->copies_ms > run->run_ms ? "Copies take"
                        : 2 * host_ms > run->run_ms      ? "The host takes"
                                                         : "Copies and the host take",
                        time_phrase(run->run_ms).text,
                        run->copies_ms > 0
                            ? phrase("copies took %s and ", time_phrase(run->copies_ms).text).text
                            : "",
                        time_phrase(run->program_ms).text));
    const size_t kernels = trace->rows[trace->count - 1].rank;
    say(out, phrase("%zu kernel%s ran on %.80s%s. A request is one load or store of a warp.",
                    kernels, kernels == 1 ? "" : "s", run->device,
                    run->program_ms > 0 ? phrase(", for %s", time_phrase(run->program_ms).text).text
                                        : ""));
}

static void add_kernel_cells(struct grid *grid, const struct trace *trace,
                             const struct trace_row *row) {
    const bool is_timed = !isnan(row->total_ms);
    const double rate = (double)row->useful_bytes / row->launch_ms / 1e6;
    GRID_CELL(grid, "%s", kernel_words(trace, row).text);
    GRID_CELL(grid, "%s", is_timed ? share_words(row).text : "-");
    GRID_CELL(grid, "%zu%s", row->launches,
              is_timed
                  ? phrase(" × %s", time_phrase(row->total_ms / (double)row->launches).text).text
                  : ", untimed");
    GRID_CELL(grid, "%s",
              row->useful_bytes != NO_COUNT && isfinite(rate) ? number_phrase(rate).text : "-");
    /* A bound is rounded up, and one of a thousand says nothing. */
    GRID_CELL(grid, "%s",
              row->most_speedup < 1000
                  ? phrase("%g× faster", row->most_speedup < 10 ? ceil(10 * row->most_speedup) / 10
                                                                : ceil(row->most_speedup))
                        .text
                  : "-");
}

static void print_kernels(FILE *out, const struct trace *trace) {
    struct grid grid = {.fits = SCREEN_COLUMNS};
    const char *const headings[] = {"Kernel", "share", "launches", "useful GB/s", "at most"};
    for (size_t h = 0; h < COUNT_OF(headings); h++)
        GRID_CELL(&grid, "%s", headings[h]);
    end_heading(&grid);
    bool has_untimed = false;
    for (const struct trace_row *row = trace->rows; row < trace->rows + trace->count; row++)
        if (starts_a_kernel(trace, row) && row->rank <= MOST_KERNELS_SHOWN) {
            add_kernel_cells(&grid, trace, row);
            has_untimed = has_untimed || isnan(row->total_ms);
        }
    print_table(out, &grid, AS_TEXT);
    free_grid(&grid);
    if (has_untimed)
        say(out, phrase("A kernel that runs only once, or in a graph, is ranked by its traffic. "
                        "--twice times it in a further run."));
    for (const struct trace_row *row = trace->rows; row < trace->rows + trace->count; row++)
        if (starts_a_kernel(trace, row) && *row->reason && !same(row->reason, REASON_FILTERED) &&
            (row->rank <= MOST_KERNELS_SHOWN || !same(row->status, STATUS_TRACED)))
            fprintf(out, "%s%s: %s\n", kernel_words(trace, row).text,
                    same(row->status, STATUS_TRACED) ? "" : " was not traced", row->reason);
}

static void print_word(FILE *out, const char *word) {
    char *const quoted = shell_quoted(word);
    fprintf(out, " %s", quoted);
    free(quoted);
}

static void print_command(FILE *out, const struct trace_row *array, struct next_step next) {
    fputs(next.csv_path
              ? "To find a layout, and then to prove it on the program:\n  coalesce-advise"
              : "To find a layout, trace again with -o trace.csv, and then:\n  coalesce-advise",
          out);
    const bool is_named = next.name && same(next.name, array->type);
    print_word(out, is_named ? next.header : "HEADER");
    fputs(" --struct", out);
    print_word(out, *struct_of(array) ? struct_of(array) : "NAME");
    fputs(" --trace", out);
    print_word(out, next.csv_path ? next.csv_path : "trace.csv");
    fputs(" --emit layout.h --try 'COMMAND'\n", out);
}

void print_trace(FILE *out, const struct trace *trace, struct next_step next) {
    print_run(out, trace);
    struct group *groups = NULL;
    const size_t count = find_groups(trace, &groups);
    const struct trace_row *structs = NULL;
    bool lacks_lines = false;
    for (size_t g = 0; g < count && g < MOST_FINDINGS; g++) {
        const struct trace_row *const lead = groups[g].findings[0];
        print_group(out, trace, &groups[g]);
        if (is_pytorchs(lead->symbol))
            continue;
        lacks_lines = lacks_lines || !*lead->file;
        structs = !structs && has_cause(lead, CAUSE_STRUCTS) ? lead : structs;
    }
    if (count > MOST_FINDINGS)
        fprintf(out, "\n%zu findings cost less; -o lists them.\n", count - MOST_FINDINGS);
    bool has_traced = false;
    for (size_t i = 0; i < trace->count; i++)
        has_traced = has_traced || same(trace->rows[i].status, STATUS_TRACED);
    if (count == 0)
        fputs(has_traced
                  ? "No traced line wastes sectors, has bank conflicts or uses local memory.\n"
                  : "Nothing was traced.\n",
              out);
    print_kernels(out, trace);
    if (lacks_lines)
        fputs("For the source lines of your own kernels, compile them with -lineinfo.\n", out);
    if (structs)
        print_command(out, structs, next);
    for (size_t g = 0; g < count; g++)
        free((void *)groups[g].findings);
    free(groups);
}
