#include "tools/report/curves.h"

#include <math.h>
#include <stdlib.h>

#include "lib/analysis/prose/who_wins.h"
#include "tools/report/lines.h"

enum { MOST_VARIANTS = 64 };
static const struct interval gap = {NAN, NAN, NAN};
static const char *const tunings[] = {"plain", "tuned"};

/* A slice's variants, less those of a curve of tiles, which has a figure of its own, and those that
 * run at no offset but 0 where that is varied. */
struct variants {
    const struct row *rows[MOST_VARIANTS];
    size_t count;
};

static bool includes(const struct variants *variants, const char *name) {
    for (size_t v = 0; v < variants->count; v++)
        if (same(variants->rows[v]->variant, name))
            return true;
    return false;
}

static void include(struct variants *variants, const struct row *row) {
    if (variants->count < MOST_VARIANTS && !includes(variants, row->variant))
        variants->rows[variants->count++] = row;
}

static size_t usual_tile(struct slice slice) {
    FOR_ENTRIES (at, slice)
        if (at->row->tile > 1)
            return at->row->tile;
    return 1;
}

static bool varies_tiles(const struct row *row, size_t usual) {
    return row->tile > 1 && row->tile != usual;
}

/* Those that answer the question come first. */
static struct variants variants_of(struct slice slice) {
    struct variants variants = {0};
    struct comparisons answers = answers_in(last_timed_case(slice, slice.entries->run));
    for (size_t a = 0; a < answers.count; a++) {
        include(&variants, answers.all[a].baseline);
        include(&variants, answers.all[a].row);
    }
    free_comparisons(&answers);
    const size_t tile = usual_tile(slice);
    FOR_ENTRIES (at, slice)
        if (!varies_tiles(at->row, tile) &&
            (slice.axis != AXIS_OFFSET || at->row->offset_bytes > 0))
            include(&variants, at->row);
    return variants;
}

static struct variants tuned_as(const struct variants *variants, const char *tuning) {
    struct variants found = {0};
    for (size_t v = 0; v < variants->count && found.count < MOST_LINES; v++)
        if (!tuning || same(variants->rows[v]->tuning, tuning))
            include(&found, variants->rows[v]);
    return found;
}

static bool needs_two_panels(const struct variants *variants) {
    const size_t plain = tuned_as(variants, "plain").count,
                 tuned = tuned_as(variants, "tuned").count;
    return plain > 1 && tuned > 1;
}

static enum quantity quantity_for(struct slice slice) {
    FOR_ENTRIES (at, slice)
        if (row_is_ok(at->row) &&
            (isnan(at->row->gb_per_s) || at->row->working_set_bytes == NO_COUNT))
            return QUANTITY_TIME;
    return slice.axis == AXIS_SETTING && !compares_patterns(slice) ? QUANTITY_TIME : QUANTITY_RATE;
}

static struct interval value_of(const struct row *row, enum quantity quantity) {
    const double bytes = row->gb_per_s * row->median_ms;
    if (!row_is_ok(row))
        return gap;
    return quantity == QUANTITY_TIME
               ? time_of(row)
               : (struct interval){row->gb_per_s, bytes / row->high_ms, bytes / row->low_ms};
}

static struct phrase label_of(const struct row *row, const struct panel *panel) {
    return panel->kernels ? variant_less_tuning(row) : variant_words(row);
}

static void add_variants(struct lines *lines, struct slice slice, size_t run, const char *tuning,
                         const struct variants *shown) {
    struct panel *const panel = add_panel(lines, run, tuning);
    panel->has_one_layout = compares_patterns(slice) && !compares_layouts(slice);
    FOR_ENTRIES (at, slice)
        if (at->run == run && includes(shown, at->row->variant))
            add_point(panel, label_of(at->row, panel), at->row,
                      (struct line_point){place_on(at->row, slice.axis),
                                          value_of(at->row, lines->quantity)});
}

static struct figure figure_of(const struct gallery *gallery, struct slice slice,
                               struct phrase name) {
    const struct row *const row = slice.entries->row;
    unsigned cautions = 0;
    bool unresolved = false;
    FOR_ENTRIES (at, slice) {
        cautions |= cautions_of(at->row) & CAUTION_THROTTLED;
        unresolved = unresolved || row_is_under_resolution(at->row);
    }
    return (struct figure){
        name, title_for(gallery, slice),
        phrase("%s: %s%s%s", row->experiment, case_words(row, slice.axis).text,
               cautions ? "; some cases were throttled" : "",
               unresolved ? "; the shortest times are only the timer's own" : ""),
        row->experiment, false};
}

/* The variants that the first figure had no room for, beside those that they are compared with. */
static void draw_others(struct gallery *gallery, struct slice slice, struct phrase name,
                        const struct variants *all, const struct variants *drawn) {
    struct variants shown = {0};
    for (size_t v = 0; v < all->count && shown.count < MOST_LINES; v++)
        if (!includes(drawn, all->rows[v]->variant))
            include(&shown, all->rows[v]);
    const struct variants others = shown;
    struct comparisons found = compare_in(slice);
    const struct comparison *widest = NULL;
    for (const struct comparison *at = found.all; at < found.all + found.count; at++) {
        if (includes(&others, at->row->variant) && shown.count < MOST_LINES)
            include(&shown, at->baseline);
        const bool is_shown = includes(&shown, at->row->variant) &&
                              includes(&shown, at->baseline->variant) && has_ratio(at);
        const bool is_later =
            widest && place_on(at->row, slice.axis) > place_on(widest->row, slice.axis);
        if (is_shown && (!widest || is_later ||
                         (same(at->row->run_id, widest->row->run_id) &&
                          lead_of(at->speedup) > lead_of(widest->speedup))))
            widest = at;
    }
    struct lines lines = {.axis = slice.axis, .quantity = quantity_for(slice)};
    struct figure figure = figure_of(gallery, slice, phrase("%s-others", name.text));
    for (size_t r = 0; r < gallery->runs->count && others.count > 0; r++) {
        add_variants(&lines, slice, r, NULL, &shown);
        if (widest && widest->row >= gallery->runs->all[r].rows &&
            widest->row < gallery->runs->all[r].rows + gallery->runs->all[r].count)
            figure.title = title_of(gallery, r, placed_sentence(widest, slice.axis));
    }
    draw_lines(gallery, figure, &lines);
    free_comparisons(&found);
}

bool draw_variants(struct gallery *gallery, struct slice slice, struct phrase name, bool leads) {
    const struct variants all = variants_of(slice);
    const bool is_split = needs_two_panels(&all);
    struct variants drawn = {0};
    struct lines lines = {.axis = slice.axis, .quantity = quantity_for(slice)};
    for (size_t r = 0; r < gallery->runs->count; r++)
        for (size_t t = 0; t < (is_split ? COUNT_OF(tunings) : 1); t++) {
            const struct variants shown = tuned_as(&all, is_split ? tunings[t] : NULL);
            add_variants(&lines, slice, r, is_split ? tunings[t] : NULL, &shown);
            for (size_t v = 0; v < shown.count; v++)
                include(&drawn, shown.rows[v]);
        }
    struct figure figure = figure_of(gallery, slice, name);
    figure.leads = leads;
    const bool drew = draw_lines(gallery, figure, &lines);
    if (!gallery->for_page)
        draw_others(gallery, slice, name, &all, &drawn);
    return drew;
}

static void add_ratios(struct panel *panel, struct slice slice, const struct variants *all) {
    FOR_CASES (one, slice) {
        struct comparisons found =
            one.entries->run == panel->run ? compare_in(one) : (struct comparisons){0};
        for (const struct comparison *at = found.all; at < found.all + found.count; at++)
            if (same(at->differs, "layout") && includes(all, at->row->variant) &&
                (!panel->kernels || same(at->row->tuning, panel->kernels)))
                add_point(panel,
                          phrase("%s over %s", label_of(at->row, panel).text,
                                 label_of(at->baseline, panel).text),
                          at->row,
                          (struct line_point){place_on(at->row, slice.axis),
                                              has_ratio(at) ? at->speedup : gap});
        free_comparisons(&found);
    }
}

bool draw_ratios(struct gallery *gallery, struct slice slice, struct phrase name) {
    const struct variants all = variants_of(slice);
    const bool is_split = needs_two_panels(&all);
    struct lines lines = {.axis = slice.axis, .quantity = QUANTITY_RATIO};
    for (size_t r = 0; r < gallery->runs->count; r++)
        for (size_t t = 0; t < (is_split ? COUNT_OF(tunings) : 1); t++)
            add_ratios(add_panel(&lines, r, is_split ? tunings[t] : NULL), slice, &all);
    struct figure figure = figure_of(gallery, slice, phrase("%s-ratio", name.text));
    struct slice last = last_timed_case(slice, slice.entries->run);
    struct comparisons found = compares_layouts(last) ? (struct comparisons){0} : compare_in(last);
    for (size_t c = found.count; c-- > 0;)
        if (same(found.all[c].differs, "layout"))
            figure.title =
                title_of(gallery, slice.entries->run, placed_sentence(&found.all[c], slice.axis));
    free_comparisons(&found);
    return draw_lines(gallery, figure, &lines);
}

static int by_tile(const void *left, const void *right) {
    const struct entry *const a = left, *const b = right;
    return a->run != b->run ? compare_counts(a->run, b->run)
                            : compare_counts(a->row->tile, b->row->tile);
}

/* AoS is a tile of one. */
void draw_tiles(struct gallery *gallery, struct slice sizes, struct phrase name) {
    const struct row *const last = sizes.entries[sizes.count - 1].row;
    struct slice tiled = {.axis = AXIS_TILE};
    bool has_curve = false;
    FOR_ENTRIES (at, sizes)
        if (at->row->n == last->n && same(at->row->tuning, "plain") &&
            (ink_of(at->row) == INK_AOSOA || ink_of(at->row) == INK_AOS)) {
            APPEND(tiled.entries, tiled.count, *at);
            has_curve = has_curve || varies_tiles(at->row, usual_tile(sizes));
        }
    if (has_curve) {
        qsort(tiled.entries, tiled.count, sizeof *tiled.entries, by_tile);
        const size_t run = tiled.entries->run;
        struct lines lines = {.axis = AXIS_TILE, .quantity = QUANTITY_RATE};
        struct panel *panel = NULL;
        double best_ms = INFINITY;
        FOR_ENTRIES (at, tiled) {
            panel = panel && panel->run == at->run ? panel : add_panel(&lines, at->run, "plain");
            add_point(panel, phrase("AoSoA"), at->row,
                      (struct line_point){at->row->tile, value_of(at->row, QUANTITY_RATE)});
            best_ms =
                at->run == run && row_is_ok(at->row) ? fmin(best_ms, at->row->median_ms) : best_ms;
        }
        const struct entry *enough = tiled.entries;
        while (enough + 1 < tiled.entries + tiled.count &&
               !(row_is_ok(enough->row) && enough->row->median_ms <= 1.03 * best_ms))
            enough++;
        draw_lines(gallery,
                   (struct figure){
                       name,
                       title_of(gallery, run,
                                text_of("a tile of %zu is the smallest within 3%% of the fastest",
                                        enough->row->tile)),
                       phrase("%s: %s; a tile of 1 is AoS", last->experiment,
                              case_words(last, NO_AXIS).text),
                       last->experiment, false},
                   &lines);
    }
    free(tiled.entries);
}
