#include "tools/report/runs.h"

#include <dirent.h>
#include <stdlib.h>

#include "lib/base/installed.h"
#include "lib/base/text.h"
#include "lib/csv/reader.h"
#include "tools/report/rounding.h"
#include "tools/report/upgrade.h"

enum { MOST_RUNS = 64 };

struct placed_row {
    struct row row;
    size_t line, part;
};

struct placed_rows {
    struct placed_row *all;
    size_t count;
};

static const char *row_problem(const struct row *row) {
    if (row->format != CSV_FORMAT)
        return "format is not 1";
    if (!*row->run_id || !*row->experiment || !*row->variant || row->n == NO_COUNT || row->n == 0)
        return "run_id, experiment, variant and n must not be empty, and n is at least 1";
    if (!row_is_ok(row))
        return same(row->status, "skipped") || row_failed(row)
                   ? NULL
                   : "status is not ok, skipped or failed";
    if (!(row->low_ms <= row->median_ms && row->median_ms <= row->high_ms))
        return "an ok row needs low_ms <= median_ms <= high_ms";
    if (row->low_ms == 0 && !row_has_flag(row, FLAG_BELOW_RESOLUTION))
        return "a time has been rounded to 0; export it with all its digits";
    return NULL;
}

static const char *take_row(void *context, const void *row, size_t line, size_t part) {
    struct placed_rows *const rows = context;
    APPEND(rows->all, rows->count, (struct placed_row){*(const struct row *)row, line, part});
    upgrade_row(&rows->all[rows->count - 1].row);
    return row_problem(row);
}

/* The order of a file's lines counts for nothing: each run's rows come together, in key order. */
static int by_run_and_key(const void *left, const void *right) {
    const struct placed_row *const a = left, *const b = right;
    int order = a->row.run_id == b->row.run_id ? 0 : strcmp(a->row.run_id, b->row.run_id);
    order = order ? order : compare_keys(&a->row, &b->row);
    return order ? order : compare_counts(a->line, b->line);
}

static int as_measured(const void *left, const void *right) {
    const struct row *const a = left, *const b = right;
    const int order = compare_counts(a->position, b->position);
    return order ? order : compare_keys(a, b);
}

struct placed_run {
    struct run run;
    size_t part;
};

/* Files that were joined keep their order. Under one header the earlier run comes first. */
static int by_part_and_time(const void *left, const void *right) {
    const struct placed_run *const a = left, *const b = right;
    int order = compare_counts(a->part, b->part);
    order = order ? order : strcmp(a->run.rows->time, b->run.rows->time);
    return order ? order : strcmp(a->run.rows->run_id, b->run.rows->run_id);
}

/* The run that starts at `first`, among rows that by_run_and_key has ordered. */
static struct placed_run take_run(const struct placed_row *first, const struct placed_row *end,
                                  const char *path) {
    struct placed_run placed = {.part = first->part};
    struct run *const run = &placed.run;
    APPEND(run->rows, run->count, first->row);
    for (const struct placed_row *at = first + 1;
         at < end && same(at->row.run_id, first->row.run_id); at++) {
        if (compare_keys(&at[-1].row, &at->row) == 0)
            die(EXIT_BAD_INPUT,
                "%s:%zu: this key stands twice in one run, also on line %zu; delete one", path,
                at->line, at[-1].line);
        placed.part = at->part < placed.part ? at->part : placed.part;
        APPEND(run->rows, run->count, at->row);
    }
    qsort(run->rows, run->count, sizeof *run->rows, as_measured);
    run->path = path;
    allow_for_rounding(run, path);
    return placed;
}

static void add_file(struct runs *runs, const char *path) {
    struct placed_rows read = {0};
    read_rows(path, &result_schema, take_row, &read);
    struct placed_row *const rows = read.all;
    const size_t count = read.count;
    size_t found = 0;
    qsort(rows, count, sizeof *rows, by_run_and_key);
    struct placed_run placed[MOST_RUNS];
    for (size_t first = 0; first < count; first += placed[found++].run.count) {
        if (runs->count + found == MOST_RUNS)
            die(EXIT_BAD_INPUT, "%s:%zu: more than %d runs; report on fewer at a time", path,
                rows[first].line, MOST_RUNS);
        placed[found] = take_run(rows + first, rows + count, path);
    }
    qsort(placed, found, sizeof *placed, by_part_and_time);
    for (size_t r = 0; r < found; r++)
        APPEND(runs->all, runs->count, placed[r].run);
    free(rows);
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

/* "NVIDIA H100 80GB HBM3 (mine)" is "H100 (mine)": a GPU less its maker, and perhaps less its
 * memory. */
static char *brief_name(const struct run *run, bool names_the_memory) {
    const char *const device = run->rows->device;
    const char *const suffix = run->name + strlen(device);
    if (starts_with(device, "CPU ") && !names_the_memory)
        return text_of("CPU%s", suffix);
    const char *model = device + (starts_with(device, "NVIDIA ") ? strlen("NVIDIA ") : 0);
    model += starts_with(model, "GeForce ") ? strlen("GeForce ") : 0;
    const char *end = model;
    while (*end && (names_the_memory || !matches(end, "^ [0-9]+GB( HBM[0-9e]*)?$")))
        end++;
    return text_of("%.*s%s", (int)(end - model), model, suffix);
}

static void give_brief_names(struct runs *runs) {
    bool clash = false;
    for (size_t a = 0; a < runs->count; a++) {
        runs->all[a].brief = brief_name(&runs->all[a], false);
        for (size_t b = 0; b < a; b++)
            clash = clash || same(runs->all[a].brief, runs->all[b].brief);
    }
    for (size_t r = 0; r < runs->count && clash; r++) {
        free(runs->all[r].brief);
        runs->all[r].brief = brief_name(&runs->all[r], true);
    }
}

static void name_runs(struct runs *runs) {
    struct phrase files[MOST_RUNS] = {0};
    struct phrase numbers[MOST_RUNS] = {0};
    for (size_t r = 0; r < runs->count; r++) {
        const char *const file = basename(runs->all[r].path);
        runs->all[r].name = run_name(runs->all[r].rows);
        files[r] = phrase("(%s)", is_one_line(file) ? file : "");
        numbers[r] = phrase("#%zu", r + 1);
    }
    tell_apart(runs, files);
    tell_apart(runs, numbers);
    give_brief_names(runs);
}

struct runs read_runs(char *const paths[], size_t path_count) {
    struct runs runs = {0};
    for (size_t p = 0; p < path_count; p++)
        add_file(&runs, paths[p]);
    name_runs(&runs);
    return runs;
}

static void require_experiment(const struct runs *runs, const char *name) {
    for (const struct run *run = runs->all; run < runs->all + runs->count; run++)
        for (size_t i = 0; i < run->count; i++)
            if (same(run->rows[i].experiment, name))
                return;
    die(EXIT_BAD_INPUT, "no run has an experiment '%s'; summary --all names those that there are",
        name);
}

void keep_experiments(struct runs *runs, struct texts names) {
    for (size_t i = 0; i < names.count; i++)
        require_experiment(runs, names.all[i]);
    for (struct run *run = runs->all; run < runs->all + runs->count; run++) {
        const size_t missing_rows = run_ended_early(run) ? run->rows->planned_rows - run->count : 0;
        size_t kept = 0;
        for (size_t i = 0; i < run->count; i++)
            if (has_text(names, run->rows[i].experiment))
                run->rows[kept++] = run->rows[i];
        if (kept == 0)
            die(EXIT_BAD_INPUT, "%s has none of those experiments; leave it out", run->name);
        run->count = kept;
        run->rows->planned_rows = kept + missing_rows;
    }
}

static int is_a_csv(const struct dirent *entry) {
    return matches(entry->d_name, "\\.csv$");
}

struct runs beside_the_references(const struct run *own) {
    struct runs all = {0};
    APPEND(all.all, all.count, *own);
    char *const folder = find_companion("reference", "share/coalesce/reference");
    struct dirent **files = NULL;
    const int count = folder ? scandir(folder, &files, is_a_csv, alphasort) : 0;
    for (int f = 0; f < count; f++) {
        char *const path = text_of("%s/%s", folder, files[f]->d_name);
        add_file(&all, interned(path));
        struct run *const added = &all.all[all.count - 1];
        added->rows->label = "reference";
        if (same(added->rows->run_id, own->rows->run_id))
            free(all.all[--all.count].rows);
        free(path);
        free(files[f]);
    }
    free((void *)files);
    free(folder);
    name_runs(&all);
    return all;
}

struct phrase column_name(const struct runs *runs, size_t run) {
    enum { WIDEST = 24 };
    for (size_t r = 0; r < runs->count; r++)
        if (text_width(runs->all[r].brief) > WIDEST)
            return phrase("run %zu", run + 1);
    return phrase("%s", runs->all[run].brief);
}

const struct row *row_in(const struct run *run, const struct row *key) {
    for (size_t i = 0; i < run->count; i++)
        if (run->rows[i].n == key->n && compare_keys(&run->rows[i], key) == 0)
            return &run->rows[i];
    return NULL;
}
