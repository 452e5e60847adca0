#include "tools/report/plot.h"

#include "lib/analysis/headline_cases.h"
#include "tools/report/bars.h"
#include "tools/report/curves.h"
#include "tools/report/map.h"
#include "tools/report/warp.h"

static struct phrase name_of(const struct row *row, enum axis axis) {
    static const char *const endings[] = {
        [AXIS_SETTING] = "",  [AXIS_RECORD] = "-record", [AXIS_TOUCHED] = "-touched",
        [AXIS_N] = "-n",      [AXIS_OFFSET] = "-offset", [NO_AXIS] = "",
        [AXIS_TILE] = "-tile"};
    const bool is_usual = same(row->workload, "sequential") || same(row->workload, "random");
    return phrase("%s%s%s%s", row->experiment, is_usual ? "" : "-",
                  is_usual ? "" : family_of(row).text, endings[axis]);
}

static bool has_variant(struct slice slice, const char *variant) {
    FOR_ENTRIES (at, slice)
        if (same(at->row->variant, variant))
            return true;
    return false;
}

/* Whether a headline's curve goes through the slice. */
static bool leads(struct slice slice, const struct headlines *headlines) {
    for (size_t h = 0; h < headlines->count; h++)
        FOR_ENTRIES (at, slice)
            if (at->row == row_of_headline(&headlines->all[h]) &&
                headlines->all[h].curve.axis == slice.axis)
                return true;
    return false;
}

/* The longest slice along each axis; and along n the next,
 * if it is a headline or has other variants. */
static void draw_workload(struct gallery *gallery, struct slice workload,
                          const struct headlines *headlines) {
    bool drew = false;
    for (enum axis axis = 0; axis < NO_AXIS; axis++) {
        struct slices slices = split_along(workload, axis);
        const struct slice longest = slices.all[0], next = slices.all[slices.count > 1];
        const struct phrase name = name_of(longest.entries->row, axis);
        bool has_ratios = false;
        if (longest.points >
            (gallery->for_page && axis != AXIS_N && !leads(longest, headlines) ? 2U : 1U)) {
            drew = draw_variants(gallery, longest, name, leads(longest, headlines)) || drew;
            has_ratios =
                axis != AXIS_OFFSET && !gallery->for_page && draw_ratios(gallery, longest, name);
            if (axis == AXIS_N)
                draw_tiles(gallery, longest, name_of(longest.entries->row, AXIS_TILE));
        }
        const struct row *const row = next.entries->row;
        if (axis == AXIS_N && slices.count > 1 && next.points > 1 &&
            (leads(next, headlines) || !has_variant(longest, row->variant))) {
            const struct phrase part =
                phrase("%s-%zu-of-%zu", name.text, row->touched_bytes, row->record_bytes);
            draw_variants(gallery, next, part, leads(next, headlines));
            if (!gallery->for_page)
                draw_ratios(gallery, next, has_ratios ? part : name);
        }
        free_slices(&slices);
    }
    struct slices sizes = split_along(workload, AXIS_N);
    if (!drew)
        draw_case(gallery, sizes.all[0], leads(sizes.all[0], headlines));
    free_slices(&sizes);
}

/* From the first run that has the controls for any. */
static void draw_chains(struct gallery *gallery) {
    enum { MOST_CHAINS = 8 };
    const size_t before = gallery->count;
    for (size_t r = 0; r < gallery->runs->count && gallery->count == before; r++) {
        struct comparisons found = compare_variants(&gallery->runs->all[r]);
        for (size_t e = 0, tried = 0; e < found.edge_count && tried < MOST_CHAINS; e++)
            if (same(found.edges[e].headline->differs, "several")) {
                draw_chain(gallery, r, &found, found.edges[e].headline);
                tried++;
            }
        free_comparisons(&found);
    }
}

void draw_plots(struct gallery *gallery) {
    struct slices workloads = split_by_workload(gallery->runs->all, gallery->runs->count);
    struct headlines *const headlines = find_headlines(gallery->runs->all);
    draw_map(gallery);
    draw_warp(gallery);
    draw_chains(gallery);
    for (size_t w = 0; w < workloads.count; w++)
        draw_workload(gallery, workloads.all[w], headlines);
    free_headlines(headlines);
    free_slices(&workloads);
}
