#include "lib/analysis/comparisons.h"

#include <stdlib.h>

struct comparison comparison_of(const struct row *row, const struct row *baseline,
                                const char *differs) {
    struct comparison comparison = {row, baseline, "", speedup_of(time_of(row), time_of(baseline))};
    const size_t length = strspn(differs, "abcdefghijklmnopqrstuvwxyz-");
    if (length < sizeof comparison.differs)
        memcpy(comparison.differs, differs, length);
    return comparison;
}

static void add_comparisons(struct comparisons *found, const struct row *row,
                            const struct row **sorted, size_t count) {
    char *const edges = text_of("%s", row->baselines);
    for (char *rest = edges, *name; (name = strsep(&rest, " "));) {
        char *const colon = strrchr(name, ':');
        if (!colon)
            continue;
        *colon = '\0';
        struct row key = *row;
        key.variant = name;
        const struct row *const baseline = find_row(sorted, count, &key);
        if (baseline && baseline != row && row_is_ok(baseline))
            APPEND(found->all, found->count, comparison_of(row, baseline, colon + 1));
    }
    free(edges);
}

static int compare_edges(const struct comparison *a, const struct comparison *b) {
    int order = compare_workloads(a->row, b->row);
    order = order ? order : strcmp(a->row->variant, b->row->variant);
    return order ? order : strcmp(a->baseline->variant, b->baseline->variant);
}

static int by_edge_and_case(const void *left, const void *right) {
    const struct comparison *const a = left, *const b = right;
    const int order = compare_edges(a, b);
    return order ? order : compare_cases(a->row, b->row);
}

static int by_file_order(const void *left, const void *right) {
    const struct comparison *const a = ((const struct edge *)left)->cases;
    const struct comparison *const b = ((const struct edge *)right)->cases;
    if (a->row != b->row)
        return a->row < b->row ? -1 : 1;
    return (a->baseline > b->baseline) - (a->baseline < b->baseline);
}

const char *comparison_caution(const struct comparison *comparison) {
    const char *const caution = row_caution(comparison->row);
    return caution ? caution : row_caution(comparison->baseline);
}

unsigned cautions_in(const struct comparison *comparison) {
    return cautions_of(comparison->row) | cautions_of(comparison->baseline);
}

struct comparison winner_first(struct comparison comparison) {
    return comparison.row && comparison.speedup.value < 1
               ? comparison_of(comparison.baseline, comparison.row, comparison.differs)
               : comparison;
}

bool has_ratio(const struct comparison *comparison) {
    return is_resolved(comparison->row) && is_resolved(comparison->baseline);
}

static bool same_record(const struct row *a, const struct row *b) {
    return a->record_bytes == b->record_bytes && a->touched_bytes == b->touched_bytes &&
           a->offset_bytes == b->offset_bytes;
}

static const struct comparison *headline_of(const struct comparison *cases, size_t count) {
    const struct comparison *best = NULL;
    size_t best_score = 0;
    for (size_t first = 0, end; first < count; first = end) {
        for (end = first; end < count && same_record(cases[first].row, cases[end].row);)
            end++;
        for (size_t i = first; i < end; i++) {
            const size_t score = end - first + (*cases[i].row->headline ? count : 0) +
                                 (comparison_caution(&cases[i]) ? 0 : 2 * count);
            if (score >= best_score) {
                best = &cases[i];
                best_score = score;
            }
        }
    }
    return best;
}

struct comparisons compare_variants(const struct run *run) {
    struct comparisons found = {0};
    const struct row **const sorted = rows_by_key(run);
    for (size_t i = 0; i < run->count; i++)
        if (row_is_ok(&run->rows[i]))
            add_comparisons(&found, &run->rows[i], sorted, run->count);
    free(sorted);
    if (found.count == 0)
        return found;

    qsort(found.all, found.count, sizeof *found.all, by_edge_and_case);
    for (size_t first = 0, end; first < found.count; first = end) {
        const struct comparison *const cases = &found.all[first];
        for (end = first; end < found.count && compare_edges(cases, &found.all[end]) == 0;)
            end++;
        APPEND(found.edges, found.edge_count,
               (struct edge){cases, end - first, headline_of(cases, end - first)});
    }
    qsort(found.edges, found.edge_count, sizeof *found.edges, by_file_order);
    return found;
}

struct comparisons compare_in(struct slice slice) {
    struct comparisons found = {0};
    FOR_CASES (one, slice) {
        const struct row **const sorted = allocate(one.count, sizeof(const struct row *));
        for (size_t i = 0; i < one.count; i++)
            sorted[i] = one.entries[i].row;
        sort_by_key(sorted, one.count);
        FOR_ENTRIES (at, one)
            if (row_is_ok(at->row))
                add_comparisons(&found, at->row, sorted, one.count);
        free(sorted);
    }
    return found;
}

void free_comparisons(struct comparisons *comparisons) {
    free(comparisons->all);
    free(comparisons->edges);
}

/* A breadth-first search from the variant back to the baseline, along edges in either direction. */
struct chain chain_of(const struct comparisons *comparisons, const struct comparison *whole) {
    enum { MAX_VISITS = 32 };
    struct visit {
        const struct row *row;
        const char *differs;
        size_t next, distance;
    } visits[MAX_VISITS] = {{whole->row, NULL, 0, 0}};
    size_t count = 1, at = 0;
    for (; at < count && visits[at].row != whole->baseline; at++)
        for (size_t i = 0; i < comparisons->count && count < MAX_VISITS; i++) {
            const struct comparison *const step = &comparisons->all[i];
            const struct row *other = step->row == visits[at].row        ? step->baseline
                                      : step->baseline == visits[at].row ? step->row
                                                                         : NULL;
            for (size_t seen = 0; other && seen < count; seen++)
                other = visits[seen].row == other ? NULL : other;
            if (other && !same(step->differs, "several") && has_ratio(step))
                visits[count++] = (struct visit){other, step->differs, at, visits[at].distance + 1};
        }

    struct chain chain = {.count = 0};
    if (at < count && visits[at].distance <= CHAIN_MAX_STEPS)
        for (; at != 0; at = visits[at].next)
            chain.steps[chain.count++] =
                comparison_of(visits[visits[at].next].row, visits[at].row, visits[at].differs);
    return chain;
}
