#include "lib/analysis/headline_cases.h"

#include <stdlib.h>

#include "lib/analysis/prose/labels.h"

/* The largest n at which the fewest rows were skipped. */
static struct slice top_case(struct slice sizes) {
    struct slice top = {0};
    size_t most = 0;
    FOR_CASES (one, sizes) {
        size_t tried = 0;
        FOR_ENTRIES (at, one)
            tried += row_is_ok(at->row) || row_failed(at->row);
        if (tried > 0 && tried >= most)
            top = one, most = tried;
    }
    return top;
}

static struct slices kept(struct headlines *headlines, struct slices slices) {
    APPEND(headlines->owned, headlines->owned_count, slices);
    return slices;
}

static struct phrase model_kernel_words(const struct row *row) {
    const bool is_usual = !*row->workload || same(row->workload, "sequential");
    if (!*row->layout)
        return phrase("runs %s%s", row->experiment,
                      is_usual ? "" : phrase(" (%s)", row->workload).text);
    return phrase(
        "runs %s (%s%s%s%zu B)", row->experiment, is_usual ? "" : row->workload,
        is_usual ? "" : ", ",
        row->touched_bytes < row->record_bytes ? phrase("%zu of ", row->touched_bytes).text : "",
        row->record_bytes);
}

static void add_headline(struct headlines *headlines, struct slice workload, struct slice sizes) {
    enum { FEWEST_POINTS = 3 };
    struct headline headline = {.at = top_case(sizes), .curve = sizes, .sizes = sizes};
    if (headline.at.count == 0 || headlines->count == MOST_HEADLINES)
        return;
    const struct row *const row = row_of_headline(&headline);
    headline.words = *row->headline ? phrase("%s", row->headline) : model_kernel_words(row);
    for (enum axis axis = 0; axis < AXIS_N && headline.curve.axis == AXIS_N; axis++) {
        const struct slices through = kept(headlines, slice_through(workload, row, axis));
        if (through.all->points >= FEWEST_POINTS)
            headline.curve = *through.all;
    }
    headlines->all[headlines->count++] = headline;
}

static const struct row *first_row(struct slice slice) {
    return slice.entries->row;
}

/* Of the series that have the most sizes, the one in the middle. */
static struct slice typical_series(struct slices series) {
    size_t alike = 0;
    while (alike < series.count && series.all[alike].points == series.all->points)
        alike++;
    return series.all[(alike - 1) / 2];
}

static int by_file_order(const void *left, const void *right) {
    const struct row *const a = row_of_headline(left), *const b = row_of_headline(right);
    return (a > b) - (a < b);
}

static void add_experiment(struct headlines *headlines, struct slices workloads, const char *name) {
    const size_t before = headlines->count;
    struct slice *typical = allocate(workloads.count, sizeof *typical);
    size_t most_sizes = 0;
    for (size_t w = 0; w < workloads.count; w++) {
        if (!same(first_row(workloads.all[w])->experiment, name))
            continue;
        const struct slices series = kept(headlines, split_along(workloads.all[w], AXIS_N));
        for (size_t s = 0; s < series.count; s++)
            if (*first_row(series.all[s])->headline)
                add_headline(headlines, workloads.all[w], series.all[s]);
        typical[w] = typical_series(series);
        most_sizes = typical[w].points > most_sizes ? typical[w].points : most_sizes;
    }
    for (size_t w = 0, declared = headlines->count - before; w < workloads.count && !declared; w++)
        if (typical[w].count > 0 && typical[w].points == most_sizes)
            add_headline(headlines, workloads.all[w], typical[w]);
    qsort(headlines->all + before, headlines->count - before, sizeof *headlines->all,
          by_file_order);
    free(typical);
}

struct headlines *find_headlines(const struct run *run) {
    struct headlines *const headlines = allocate(1, sizeof *headlines);
    const struct slices workloads = kept(headlines, split_by_workload(run, 1));
    for (size_t w = 0; w < workloads.count && headlines->count < MOST_HEADLINES; w++) {
        const char *const name = first_row(workloads.all[w])->experiment;
        size_t first = 0;
        while (!same(first_row(workloads.all[first])->experiment, name))
            first++;
        if (first == w)
            add_experiment(headlines, workloads, name);
    }
    return headlines;
}

void free_headlines(struct headlines *headlines) {
    for (size_t i = 0; i < headlines->owned_count; i++)
        free_slices(&headlines->owned[i]);
    free(headlines->owned);
    free(headlines);
}

bool repeats_a_curve(const struct headlines *headlines, size_t number) {
    const struct slice own = headlines->all[number].curve;
    for (size_t h = 0; h < number; h++)
        if (headlines->all[h].curve.axis == own.axis &&
            first_row(headlines->all[h].curve) == first_row(own))
            return true;
    return false;
}

static const struct row *faster_of(const struct row *best, const struct row *row) {
    if (!best || row_failed(row))
        return row;
    const bool beats = row_is_ok(row) && (!row_is_ok(best) || row->median_ms < best->median_ms);
    return beats && !row_failed(best) ? row : best;
}

const struct row *fastest_in(struct slice one_case, const char *layout, const char *tuning) {
    const struct row *best = NULL;
    FOR_ENTRIES (at, one_case)
        if ((!layout || same(at->row->layout, layout)) &&
            (!tuning || same(at->row->tuning, tuning)))
            best = faster_of(best, at->row);
    return best;
}

/* The fastest row that keeps its data in that layout and the threads as they are, or if there is
 * none, any. */
static const struct row *fastest_staying_in(struct slice one_case, const char *layout,
                                            const char *tuning) {
    const struct row *best = NULL;
    FOR_ENTRIES (at, one_case)
        if (same(at->row->layout, layout) && same(at->row->tuning, tuning) && !*at->row->via &&
            !strstr(at->row->baselines, ":pattern"))
            best = faster_of(best, at->row);
    return best ? best : fastest_in(one_case, layout, tuning);
}

struct comparison layouts_in(struct slice one_case, const char *tuning) {
    const struct row *const structs = fastest_staying_in(one_case, "aos", tuning);
    const struct row *other = fastest_staying_in(one_case, "soa", tuning);
    const bool has_columns = other != NULL;
    FOR_ENTRIES (at, one_case)
        if (!has_columns && !same(at->row->layout, "aos") && same(at->row->tuning, tuning))
            other = faster_of(other, at->row);
    return structs && other ? comparison_of(other, structs, "layout") : (struct comparison){0};
}

bool compares_layouts(struct slice one_case) {
    return layouts_in(one_case, "plain").row || layouts_in(one_case, "tuned").row;
}

bool compares_patterns(struct slice slice) {
    FOR_ENTRIES (at, slice)
        if (strstr(at->row->baselines, ":pattern"))
            return true;
    return false;
}
