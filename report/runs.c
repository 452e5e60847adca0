#include "report/runs.h"

#include <stdlib.h>

#include "base/text.h"
#include "report/reader.h"

enum { MOST_RUNS = 64 };

static void refuse_repeated_key(const struct run *run, const size_t *lines, const char *path) {
    const struct row **const sorted = rows_by_key(run);
    for (size_t i = 1; i < run->count; i++) {
        if (compare_keys(sorted[i - 1], sorted[i]) != 0)
            continue;
        const size_t one = lines[sorted[i - 1] - run->rows], other = lines[sorted[i] - run->rows];
        die(EXIT_BAD_INPUT,
            "%s:%zu: this key stands twice in one run, also on line %zu; delete one", path,
            one > other ? one : other, one > other ? other : one);
    }
    free(sorted);
}

/* Moves the run that rows[first] belongs to out of `rows`, by clearing their line numbers. */
static struct run take_run(struct placed_row *rows, size_t first, size_t count, const char *path) {
    struct run run = {0};
    size_t *lines = NULL;
    for (size_t i = first, line_count = 0; i < count; i++)
        if (rows[i].line && same(rows[i].row.run_id, rows[first].row.run_id)) {
            APPEND(run.rows, run.count, rows[i].row);
            APPEND(lines, line_count, rows[i].line);
            rows[i].line = 0;
        }
    refuse_repeated_key(&run, lines, path);
    free(lines);
    run.name = run_name(&rows[first].row);
    return run;
}

/* Adds each run's suffix to the names that several runs share. */
static void tell_apart(struct runs *runs, const struct phrase *suffixes) {
    bool shared[MOST_RUNS] = {false};
    for (size_t a = 0; a < runs->count; a++)
        for (size_t b = 0; b < a; b++)
            if (same(runs->all[a].name, runs->all[b].name) &&
                !same(suffixes[a].text, suffixes[b].text))
                shared[a] = shared[b] = true;
    for (size_t r = 0; r < runs->count; r++)
        if (shared[r])
            extend(&runs->all[r].name, " %s", suffixes[r].text);
}

struct runs read_runs(char *const paths[], size_t path_count) {
    struct runs runs = {0};
    struct phrase files[MOST_RUNS], numbers[MOST_RUNS];
    for (size_t p = 0; p < path_count; p++) {
        size_t count = 0;
        struct placed_row *const rows = read_rows(paths[p], &count);
        for (size_t i = 0; i < count; i++) {
            if (!rows[i].line)
                continue;
            if (runs.count == MOST_RUNS)
                die(EXIT_BAD_INPUT, "%s:%zu: more than %d runs; report on fewer at a time",
                    paths[p], rows[i].line, MOST_RUNS);
            const char *const file = basename(paths[p]);
            files[runs.count] = phrase("(%s)", is_one_line(file) ? file : "");
            numbers[runs.count] = phrase("#%zu", runs.count + 1);
            APPEND(runs.all, runs.count, take_run(rows, i, count, paths[p]));
        }
        free(rows);
    }
    tell_apart(&runs, files);
    tell_apart(&runs, numbers);
    return runs;
}
