#include "tools/report/figures/curves.h"

#include <math.h>
#include <stdlib.h>

#include "lib/analysis/prose/who_wins.h"
#include "tools/report/figures/lines.h"

enum { MOST_VARIANTS = 64, MOST_IN_A_FIGURE = 6 };
static const struct interval gap = {NAN, NAN, NAN};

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
static struct variants variants_of(struct slice slice, const char *chosen) {
    struct variants variants = {0};
    const struct slice last = last_timed_case(slice, slice.entries->run);
    const struct duels duels = all_duels(last);
    for (size_t d = 0; d < duels.count && !chosen; d++) {
        include(&variants, duel_in(duels.all[d], last).baseline);
        include(&variants, duel_in(duels.all[d], last).row);
    }
    const size_t tile = usual_tile(slice);
    FOR_ENTRIES (at, slice)
        if (chosen ? has_word(chosen, at->row->variant)
                   : !varies_tiles(at->row, tile) &&
                         (slice.axis != AXIS_OFFSET || at->row->offset_bytes > 0))
            include(&variants, at->row);
    return variants;
}

static enum quantity quantity_for(struct slice slice) {
    FOR_ENTRIES (at, slice)
        if (row_is_ok(at->row) &&
            (isnan(at->row->gb_per_s) || at->row->working_set_bytes == NO_COUNT))
            return QUANTITY_TIME;
    return slice.axis == AXIS_SETTING && !compares_patterns(slice) &&
                   !same(slice.entries->row->kind, KIND_IS_CACHED)
               ? QUANTITY_TIME
               : QUANTITY_RATE;
}

static struct interval value_of(const struct row *row, enum quantity quantity) {
    const double bytes = row->gb_per_s * row->median_ms;
    if (!row_is_ok(row))
        return gap;
    return quantity == QUANTITY_TIME
               ? time_of(row)
               : (struct interval){row->gb_per_s, bytes / row->high_ms, bytes / row->low_ms};
}

/* `subject` is what a line shows. With several runs it heads a panel. */
static void add_to_figure(struct lines *lines, const struct gallery *gallery, struct phrase subject,
                          enum lines_differ differ, struct entry entry, struct interval value) {
    const bool is_by_run = gallery->runs->count > 1;
    const struct phrase run = phrase("%.60s", gallery->runs->all[entry.run].brief);
    size_t p = 0;
    while (is_by_run && p < lines->count && !same(lines->panels[p].title.text, subject.text))
        p++;
    if (p == lines->count)
        add_panel(lines, is_by_run ? subject : run, is_by_run ? IN_RUN : differ);
    add_point(&lines->panels[p], is_by_run ? run : subject, entry,
              (struct line_point){place_on(entry.row, lines->axis), value});
}

static struct figure figure_of(const struct gallery *gallery, struct slice slice,
                               struct phrase name) {
    const struct row *const row = slice.entries->row;
    unsigned cautions = 0;
    bool has_unresolved = false;
    bool has_other_sizes = false;
    FOR_ENTRIES (at, slice) {
        cautions |= cautions_of(at->row) & CAUTION_THROTTLED;
        has_unresolved = has_unresolved || row_is_under_resolution(at->row);
        has_other_sizes = has_other_sizes || (slice.axis != AXIS_N && at->row->n != row->n);
    }
    const struct phrase words = case_words(row, slice.axis);
    return (struct figure){
        name, title_for(gallery, slice),
        phrase("%s%s%s%s%s%s", row->experiment, *words.text ? ": " : "", words.text,
               has_other_sizes ? " or a card's own largest" : "",
               cautions ? "; some cases were throttled" : "",
               has_unresolved ? "; the shortest times are only the timer's own" : "")};
}

/* A further figure is told by its first variant and one that it is compared with. */
static struct phrase further_title(const struct gallery *gallery, struct slice slice,
                                   const struct row *first) {
    struct slice last = last_timed_case(slice, slice.entries->run);
    struct comparisons found = compare_in(last);
    struct phrase title = phrase("More variants of %s", first->experiment);
    for (size_t c = found.count; c-- > 0;)
        if (same(found.all[c].row->variant, first->variant))
            title =
                title_of(gallery, slice.entries->run, placed_sentence(&found.all[c], slice.axis));
    free_comparisons(&found);
    return title;
}

bool draw_variants(struct gallery *gallery, struct slice slice, struct phrase name,
                   const char *chosen) {
    const struct variants all = variants_of(slice, chosen);
    const enum lines_differ differ =
        compares_layouts(slice) && !compares_patterns(slice) ? IN_LAYOUT : IN_PATTERN;
    bool has_drawn = false;
    for (size_t first = 0; first < all.count; first += MOST_IN_A_FIGURE) {
        struct lines lines = {.axis = slice.axis, .quantity = quantity_for(slice)};
        for (size_t v = first; v < all.count && v < first + MOST_IN_A_FIGURE; v++)
            for (size_t r = 0; r < gallery->runs->count; r++)
                FOR_ENTRIES (at, slice)
                    if (at->run == r && same(at->row->variant, all.rows[v]->variant))
                        add_to_figure(&lines, gallery, variant_words(all.rows[v]), differ, *at,
                                      value_of(at->row, lines.quantity));
        struct figure figure =
            figure_of(gallery, slice, first ? phrase("%s-others", name.text) : name);
        figure.title = first ? further_title(gallery, slice, all.rows[first]) : figure.title;
        has_drawn = draw_lines(gallery, figure, &lines) || has_drawn;
    }
    return has_drawn;
}

static bool is_drawn_ratio(const struct comparison *pair, const char *chosen) {
    if (!chosen)
        return same(pair->differs, "layout") && has_word("soa split", pair->row->layout);
    return has_word(chosen, pair->row->variant) &&
           (*pair->row->answers ? same(pair->row->answers, pair->baseline->variant)
                                : same(pair->differs, "layout"));
}

bool draw_ratios(struct gallery *gallery, struct slice slice, struct phrase name,
                 const char *chosen) {
    struct lines lines = {.axis = slice.axis, .quantity = QUANTITY_RATIO};
    FOR_CASES (one, slice) {
        struct comparisons found = compare_in(one);
        for (const struct comparison *at = found.all; at < found.all + found.count; at++)
            if (is_drawn_ratio(at, chosen))
                add_to_figure(&lines, gallery,
                              phrase("%s over %s", variant_in_prose(at->row).text,
                                     variant_in_prose(at->baseline).text),
                              IN_PATTERN, (struct entry){at->row, one.entries->run},
                              has_ratio(at) ? at->speedup : gap);
        free_comparisons(&found);
    }
    return draw_lines(gallery, figure_of(gallery, slice, name), &lines);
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
        double best_ms = INFINITY;
        FOR_ENTRIES (at, tiled) {
            add_to_figure(&lines, gallery, phrase("AoSoA, plain"), IN_LAYOUT, *at,
                          value_of(at->row, QUANTITY_RATE));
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
                              case_words(last, NO_AXIS).text)},
                   &lines);
    }
    free(tiled.entries);
}
