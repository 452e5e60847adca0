#include "tools/trace/gate.h"

#include <stdlib.h>

#include "lib/analysis/prose/first_screen.h"
#include "lib/base/grid.h"
#include "lib/csv/reader.h"
#include "tools/trace/report.h"

/* A kernel's waste is its traffic over the least that would do, so it holds for any size of
 * problem. */
static const double clearly_more = 1.15;
static const double much_waste = 2;
/* A launch that wastes fewer sectors costs less than starting it does. */
static const double fewest_wasted = 256;

static const char *take_row(void *context, const void *cells, size_t line, size_t part) {
    struct trace *const trace = context;
    (void)line;
    const char *const fault = fault_of_trace_row(cells, part);
    if (!fault)
        APPEND(trace->rows, trace->count, *(const struct trace_row *)cells);
    return fault;
}

static int by_rank(const void *left, const void *right) {
    return compare_counts(((const struct trace_row *)left)->rank,
                          ((const struct trace_row *)right)->rank);
}

struct trace read_baseline(const char *path) {
    struct trace trace = {0};
    read_rows(path, &trace_schema, take_row, &trace);
    if (trace.count == 0)
        die(EXIT_BAD_INPUT, "%s has no rows; write it again with -o", path);
    qsort(trace.rows, trace.count, sizeof *trace.rows, by_rank);
    return trace;
}

/* Of all the kernels of a trace that have one name, the worst. Each is NaN if it is not known. */
struct waste {
    double global;
    double all; /* This counts shared and local memory too, which a trace of format 1 lacks. */
    double wasted_sectors;
    double launch_ms;
    bool is_listed;
};

static double counted(size_t count) {
    return count == NO_COUNT ? 0 : (double)count;
}

static bool has_symbol(const struct trace *trace, const char *symbol) {
    for (size_t i = 0; i < trace->count; i++)
        if (same(trace->rows[i].symbol, symbol))
            return true;
    return false;
}

/* A symbol changes with a kernel's parameters, and in an anonymous namespace with every build. */
static bool is_that_kernel(const struct trace_row *row, const struct trace_row *kernel,
                           bool by_symbol) {
    return by_symbol ? same(row->symbol, kernel->symbol) : same(row->kernel, kernel->kernel);
}

static struct waste waste_in(const struct trace *trace, const struct trace_row *kernel,
                             bool by_symbol) {
    struct waste waste = {NAN, NAN, 0, NAN, false};
    for (const struct trace_row *first = trace->rows; first < trace->rows + trace->count; first++) {
        if (!starts_a_kernel(trace, first) || !is_that_kernel(first, kernel, by_symbol))
            continue;
        waste.is_listed = true;
        waste.launch_ms = fmax(waste.launch_ms, first->total_ms / (double)first->launches);
        if (!is_a_finding(first) && !same(first->status, STATUS_TRACED))
            continue;
        double sectors = 0;
        double fewest = 0;
        for (const struct trace_row *row = first;
             row < trace->rows + trace->count && row->rank == first->rank; row++) {
            sectors += counted(row->load_sectors) + counted(row->store_sectors);
            fewest += counted(row->fewest_sectors);
        }
        waste.global = fmax(waste.global, fewest > 0 ? sectors / fewest : 1);
        if (first->traffic != NO_COUNT)
            waste.all = fmax(waste.all,
                             (counted(first->traffic) + 1) / (counted(first->least_traffic) + 1));
        waste.wasted_sectors =
            fmax(waste.wasted_sectors, counted(first->traffic) - counted(first->least_traffic));
    }
    return waste;
}

/* NULL if the kernel passes. */
static const char *verdict_on(struct waste before, struct waste now,
                              const struct trace_row *kernel) {
    if (isnan(now.global))
        return same(kernel->reason, REASON_FILTERED) || (before.is_listed && isnan(before.global))
                   ? NULL
                   : "was not traced";
    if (now.wasted_sectors < fewest_wasted)
        return NULL;
    if (!before.is_listed)
        return fmax(now.global, now.all) >= much_waste ? "is new, and wastes much" : NULL;
    return now.global > clearly_more * before.global || now.all > clearly_more * before.all
               ? "wastes more"
               : NULL;
}

static double ratio_of(const struct trace_row *finding) {
    return counted(finding->line_traffic) /
           fmax(counted(finding->line_least_traffic), counted(finding->line_requests));
}

/* A line is known by its text, wherever it has moved to. */
static bool is_in_baseline(const struct trace *baseline, const struct trace_row *finding) {
    for (const struct trace_row *row = baseline->rows; row < baseline->rows + baseline->count;
         row++)
        if (is_a_finding(row) && same(row->kernel, finding->kernel) &&
            same(row->source, finding->source) && same(row->cause, finding->cause) &&
            same(row->parameter, finding->parameter) &&
            ratio_of(finding) <= clearly_more * ratio_of(row))
            return true;
    return false;
}

/* If no line is new, the old ones run more often. */
static void print_lines(FILE *out, const struct trace *baseline, const struct trace *trace,
                        const struct trace_row *kernel) {
    size_t printed = 0;
    for (int takes_old_ones = 0; takes_old_ones <= 1 && printed == 0; takes_old_ones++)
        for (const struct trace_row *row = trace->rows; row < trace->rows + trace->count; row++)
            if (is_a_finding(row) && same(row->symbol, kernel->symbol) &&
                (takes_old_ones || !is_in_baseline(baseline, row))) {
                fputc('\n', out);
                print_finding(out, trace, row, IN_FULL);
                printed++;
            }
}

static struct phrase time_words(struct waste waste) {
    return isnan(waste.launch_ms) ? phrase("-") : time_phrase(waste.launch_ms);
}

static struct phrase waste_words(struct waste waste, bool counts_all) {
    return isnan(waste.global) ? phrase("-") : factor_phrase(counts_all ? waste.all : waste.global);
}

static bool is_first_of_its_symbol(const struct trace *trace, const struct trace_row *row) {
    return !has_symbol(&(struct trace){trace->rows, (size_t)(row - trace->rows)}, row->symbol);
}

bool passes_baseline(FILE *out, const struct trace *baseline, const struct trace *trace) {
    struct grid grid = {.fits = SCREEN_COLUMNS};
    const char *const headings[] = {
        "Kernel", "time before", "now", "traffic over the least, before", "now", ""};
    for (size_t h = 0; h < COUNT_OF(headings); h++)
        GRID_CELL(&grid, "%s", headings[h]);
    end_heading(&grid);
    size_t failures = 0;
    for (const struct trace_row *kernel = trace->rows; kernel < trace->rows + trace->count;
         kernel++) {
        if (!is_first_of_its_symbol(trace, kernel) || same(kernel->reason, REASON_FILTERED))
            continue;
        const struct waste before =
            waste_in(baseline, kernel, has_symbol(baseline, kernel->symbol));
        const struct waste now = waste_in(trace, kernel, true);
        const char *const verdict = verdict_on(before, now, kernel);
        const bool counts_all = !isnan(before.all) || isnan(before.global);
        GRID_CELL(&grid, "%s", kernel_words(trace, kernel).text);
        GRID_CELL(&grid, "%s", time_words(before).text);
        GRID_CELL(&grid, "%s", time_words(now).text);
        GRID_CELL(&grid, "%s", waste_words(before, counts_all).text);
        GRID_CELL(&grid, "%s", waste_words(now, counts_all).text);
        GRID_CELL(&grid, "%s", verdict ? verdict : "");
        if (verdict)
            print_lines(out, baseline, trace, kernel);
        failures += verdict != NULL;
    }
    print_table(out, &grid, AS_TEXT);
    free_grid(&grid);
    if (failures > 0)
        notice("the gate fails for %zu kernel%s", failures, failures == 1 ? "" : "s");
    else
        notice("the gate passes");
    return failures == 0;
}
