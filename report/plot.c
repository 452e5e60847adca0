#include "report/plot.h"

#include <math.h>
#include <stdlib.h>

#include "report/bars.h"
#include "report/lines.h"
#include "report/map.h"
#include "table/findings.h"

static const enum column_id axes[] = {COLUMN_record_bytes, COLUMN_touched_bytes, COLUMN_n,
                                      COLUMN_offset_bytes};
static const struct interval gap = {NAN, NAN, NAN};

static struct figure figure_of(const struct row *row, enum column_id axis, bool of_ratios) {
    const char *const column = columns[axis].name;
    const bool is_usual = same(row->workload, "sequential") || same(row->workload, "random");
    const struct phrase fixed = case_phrase(row, axis);
    return (struct figure){
        phrase("%s%s%s-%.*s%s", row->experiment, is_usual ? "" : "-", is_usual ? "" : row->workload,
               (int)strcspn(column, "_"), column, of_ratios ? "-ratio" : ""),
        phrase("%s%s%s%s%s", row->experiment, of_ratios ? ": layout against layout" : "",
               *fixed.text ? " (" : "", fixed.text, *fixed.text ? ")" : ""),
        row->experiment};
}

static struct interval rate_of(const struct row *row) {
    const double bytes = row->gb_per_s * row->median_ms;
    return (struct interval){row->gb_per_s, bytes / row->high_ms, bytes / row->low_ms};
}

/* The tile width that a slice's first tiled variant has. The others belong to a sweep of tiles,
 * which has a figure of its own. */
static size_t usual_tile(struct slice slice) {
    for (size_t i = 0; i < slice.count; i++)
        if (slice.entries[i].row->tile > 1)
            return slice.entries[i].row->tile;
    return 1;
}

static bool is_tile_sweep(const struct row *row, size_t usual) {
    return row->tile > 1 && row->tile != usual;
}

static enum quantity quantity_for(struct slice slice) {
    for (size_t i = 0; i < slice.count; i++)
        if (row_is_ok(slice.entries[i].row) && isnan(slice.entries[i].row->gb_per_s))
            return QUANTITY_TIME;
    return QUANTITY_RATE;
}

static struct interval value_of(const struct row *row, enum quantity quantity) {
    return !row_is_ok(row) ? gap : quantity == QUANTITY_RATE ? rate_of(row) : time_of(row);
}

/* The rate at which the first modelled variant would run if its DRAM bytes moved at the ceiling. */
static void add_prediction(struct lines *lines, struct slice slice) {
    const char *modelled = NULL;
    for (const struct entry *at = slice.entries; at < slice.entries + slice.count; at++) {
        const struct row *const row = at->row;
        if (row->model_dram_bytes == NO_COUNT || (modelled && !same(modelled, row->variant)))
            continue;
        modelled = row->variant;
        const double rate =
            row->copy_gb_per_s * (double)row->useful_bytes / (double)row->model_dram_bytes;
        add_point(lines, at->run, row,
                  (struct line_series){phrase("%s: predicted useful share", modelled), row->layout,
                                       "model"},
                  (struct interval){rate, rate, rate});
    }
}

static bool draw_variants(struct gallery *gallery, struct slice slice, enum column_id axis) {
    struct lines lines = {.axis = axis, .quantity = quantity_for(slice)};
    const size_t tile = usual_tile(slice);
    for (const struct entry *at = slice.entries; at < slice.entries + slice.count; at++) {
        const struct row *const row = at->row;
        const char *const mark =
            row_has_flag(row, FLAG_BELOW_RESOLUTION) ? " (under resolution)" : "";
        if (!is_tile_sweep(row, tile))
            add_point(
                &lines, at->run, row,
                (struct line_series){phrase("%s%s", row->variant, mark), row->layout, row->tuning},
                value_of(row, lines.quantity));
    }
    if (axis != COLUMN_n && lines.quantity == QUANTITY_RATE)
        add_prediction(&lines, slice);
    return draw_lines(gallery, figure_of(slice.entries->row, axis, false), &lines);
}

static void draw_ratios(struct gallery *gallery, struct slice slice, enum column_id axis) {
    struct lines lines = {.axis = axis, .quantity = QUANTITY_RATIO};
    const size_t tile = usual_tile(slice);
    for (size_t first = 0, end; first < slice.count; first = end) {
        const struct entry *const lead = &slice.entries[first];
        struct run one_case = {0};
        for (end = first; end < slice.count && slice.entries[end].run == lead->run &&
                          compare_cases(slice.entries[end].row, lead->row) == 0;
             end++)
            APPEND(one_case.rows, one_case.count, *slice.entries[end].row);
        struct comparisons found = compare_variants(&one_case);
        for (size_t e = 0; e < found.edge_count; e++) {
            const struct comparison *const pair = found.edges[e].headline;
            if (same(pair->differs, "layout") && !is_tile_sweep(pair->row, tile))
                add_point(
                    &lines, lead->run, lead->row,
                    (struct line_series){pair_phrase(pair), pair->row->layout, pair->row->tuning},
                    has_ratio(pair) ? pair->speedup : gap);
        }
        free_comparisons(&found);
        free(one_case.rows);
    }
    draw_lines(gallery, figure_of(slice.entries->row, axis, true), &lines);
}

static int by_tile(const void *a, const void *b) {
    return compare_counts(((const struct entry *)a)->row->tile,
                          ((const struct entry *)b)->row->tile);
}

/* The plain kernels' rate against the tile width, at the slice's last case. AoS is a tile of one.
 */
static void draw_tiles(struct gallery *gallery, struct slice slice) {
    const struct row *const last = slice.entries[slice.count - 1].row;
    const size_t tile = usual_tile(slice);
    struct slice tiled = {0};
    bool has_sweep = false;
    for (const struct entry *at = slice.entries; at < slice.entries + slice.count; at++)
        if (at->row->n == last->n && same(at->row->tuning, "plain") &&
            (same(at->row->layout, "aosoa") || same(at->row->layout, "aos"))) {
            APPEND(tiled.entries, tiled.count, *at);
            has_sweep = has_sweep || is_tile_sweep(at->row, tile);
        }
    if (has_sweep) {
        qsort(tiled.entries, tiled.count, sizeof *tiled.entries, by_tile);
        struct lines lines = {.axis = COLUMN_tile, .quantity = QUANTITY_RATE};
        for (const struct entry *at = tiled.entries; at < tiled.entries + tiled.count; at++)
            add_point(&lines, at->run, at->row,
                      (struct line_series){{"aosoa, plain"}, "aosoa", "plain"},
                      value_of(at->row, QUANTITY_RATE));
        draw_lines(gallery, figure_of(last, COLUMN_tile, false), &lines);
    }
    free(tiled.entries);
}

static bool has_variant(struct slice slice, const char *variant) {
    for (size_t i = 0; i < slice.count; i++)
        if (same(slice.entries[i].row->variant, variant))
            return true;
    return false;
}

/* The longest slice along each axis, and the next one too if its variants are others. */
static void draw_workload(struct gallery *gallery, struct slice workload) {
    bool drew = false;
    for (size_t a = 0; a < COUNT_OF(axes); a++) {
        const struct slices slices = split_along(workload, axes[a]);
        for (size_t s = 0; s < slices.count && s < 2 && slices.all[s].points > 1; s++) {
            const struct slice slice = slices.all[s];
            if (s > 0 && has_variant(slices.all[0], slice.entries->row->variant))
                break;
            drew = draw_variants(gallery, slice, axes[a]) || drew;
            if (axes[a] != COLUMN_offset_bytes)
                draw_ratios(gallery, slice, axes[a]);
            if (axes[a] == COLUMN_n)
                draw_tiles(gallery, slice);
        }
        if (!drew && a + 1 == COUNT_OF(axes))
            draw_case(gallery, slices.all[0]);
        free(slices.all);
    }
}

/* From the first run that has the controls for any. */
static void draw_chains(struct gallery *gallery) {
    enum { MOST_CHAINS = 8 };
    const size_t before = gallery->count;
    for (size_t r = 0; r < gallery->runs->count && gallery->count == before; r++) {
        struct comparisons found = compare_variants(&gallery->runs->all[r]);
        for (size_t e = 0, tried = 0; e < found.edge_count && tried < MOST_CHAINS; e++) {
            if (!same(found.edges[e].headline->differs, "several"))
                continue;
            const struct chain chain = chain_of(&found, found.edges[e].headline);
            if (chain.count > 0)
                draw_chain(gallery, &chain);
            tried++;
        }
        free_comparisons(&found);
    }
}

struct gallery draw_plots(const struct runs *runs, const char *folder, const char *format) {
    struct gallery gallery = {runs, folder, format, NULL, 0};
    struct entry *entries = NULL;
    const struct slices workloads = split_by_workload(runs, &entries);
    draw_map(&gallery, workloads);
    draw_chains(&gallery);
    for (size_t w = 0; w < workloads.count; w++)
        draw_workload(&gallery, workloads.all[w]);
    render_figures(&gallery);
    free(workloads.all);
    free(entries);
    return gallery;
}
