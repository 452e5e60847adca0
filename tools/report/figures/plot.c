#include "tools/report/figures/plot.h"

#include "tools/report/figures/bars.h"
#include "tools/report/figures/curves.h"
#include "tools/report/figures/gpus.h"
#include "tools/report/figures/map.h"
#include "tools/report/figures/warp.h"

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

/* The longest slice along each axis; and along n the next, if it is a headline or has other
 * variants. */
static void draw_workload(struct gallery *gallery, struct slice workload) {
    bool has_drawn = false;
    for (enum axis axis = 0; axis < NO_AXIS; axis++) {
        struct slices slices = split_along(workload, axis);
        const struct slice longest = slices.all[0];
        const struct slice next = slices.all[slices.count > 1];
        const struct phrase name = name_of(longest.entries->row, axis);
        if (longest.points > 1) {
            has_drawn = draw_variants(gallery, longest, name, NULL) || has_drawn;
            if (axis != AXIS_OFFSET)
                draw_ratios(gallery, longest, phrase("%s-ratio", name.text), NULL);
            if (axis == AXIS_N)
                draw_tiles(gallery, longest, name_of(longest.entries->row, AXIS_TILE));
        }
        const struct row *const row = next.entries->row;
        if (axis == AXIS_N && slices.count > 1 && next.points > 1 &&
            (*row->headline || !has_variant(longest, row->variant)))
            draw_variants(gallery, next,
                          phrase("%s-%zu-of-%zu", name.text, row->touched_bytes, row->record_bytes),
                          NULL);
        free_slices(&slices);
    }
    struct slices sizes = split_along(workload, AXIS_N);
    if (!has_drawn)
        draw_case(
            gallery, sizes.all[0],
            phrase("%s-%s", workload.entries->row->experiment, workload.entries->row->workload));
    free_slices(&sizes);
}

/* The steps from one side of a headline's answer to the other, where several things differ. */
static void draw_causes(struct gallery *gallery, const struct topic *topic, struct phrase name) {
    struct comparisons found = compare_in(topic->first->at);
    const struct comparison *whole = NULL;
    for (const struct comparison *at = found.all; at < found.all + found.count; at++)
        if (same(at->differs, "several") &&
            (!whole || same(at->row->answers, at->baseline->variant)))
            whole = at;
    if (whole)
        draw_chain(gallery, topic->first_run, &found, whole, name);
    free_comparisons(&found);
}

enum form { OVER_N, RATIOS_OVER_N, CAUSES, ALONG_ITS_CURVE };

#define LAYOUTS "aos-plain soa-plain aos-tuned soa-tuned"

/* Each is of its experiment's first headline. With the map and the warp they are twenty. */
static const struct lesson {
    const char *name;
    const char *experiment;
    enum form form;
    const char *variants;
} lessons[] = {
    {"rotation-in-aos-and-soa", "rotate", OVER_N, "aos-plain soa-plain"},
    {"sort-by-key-against-a-zip", "sort", RATIOS_OVER_N, "thrust-zip thrust-by-key"},
    {"sort-one-change-at-a-time", "sort", CAUSES, NULL},
    {"one-field-by-record-size", "stride", ALONG_ITS_CURVE, LAYOUTS},
    {"some-fields-by-bytes-used", "fields", ALONG_ITS_CURVE, LAYOUTS},
    {"all-fields-by-record-size", "width", ALONG_ITS_CURVE, LAYOUTS},
    {"random-reads-by-record-size", "gather", ALONG_ITS_CURVE, LAYOUTS},
    {"random-writes-by-record-size", "scatter", ALONG_ITS_CURVE, LAYOUTS},
    {"layout-by-arithmetic", "intensity", ALONG_ITS_CURVE, LAYOUTS},
    {"layout-in-l1-and-l2", "cache", ALONG_ITS_CURVE, NULL},
    {"loads-by-stride", "access", ALONG_ITS_CURVE, NULL},
    {"along-rows-or-down-columns", "matrix", ALONG_ITS_CURVE, NULL},
    {"thread-or-warp-per-row", "row-sum", ALONG_ITS_CURVE, NULL},
    {"chunks-or-interleaved-threads", "chunk", ALONG_ITS_CURVE, NULL},
    {"transposing-a-square", "transpose", ALONG_ITS_CURVE, NULL},
    {"warps-that-fill-the-memory", "occupancy", ALONG_ITS_CURVE, NULL},
    {"bank-conflicts-by-stride", "banks", ALONG_ITS_CURVE, NULL},
    {"table-rows-by-width", "rows", ALONG_ITS_CURVE, NULL},
};

static void draw_lesson(struct gallery *gallery, const struct survey *survey,
                        const struct topic *topic, const struct lesson *lesson) {
    const struct phrase name = phrase("%s", lesson->name);
    struct slices curve = curve_of_all(survey, topic, lesson->form != ALONG_ITS_CURVE);
    if (lesson->form == CAUSES)
        draw_causes(gallery, topic, name);
    else if (curve.all->points < 2)
        draw_case(gallery, *curve.all, name);
    else if (lesson->form == RATIOS_OVER_N)
        draw_ratios(gallery, *curve.all, name, lesson->variants);
    else
        draw_variants(gallery, *curve.all, name, lesson->variants);
    free_slices(&curve);
}

void draw_plots(struct gallery *gallery, bool all) {
    enum { FEW_EXPERIMENTS = 3 };
    struct survey survey = take_survey(gallery->runs->all, gallery->runs->count);
    size_t experiments = 0;
    FOR_TOPICS (topic, &survey) {
        if (!starts_an_experiment(&survey, topic))
            continue;
        experiments++;
        for (const struct lesson *at = lessons; at < lessons + COUNT_OF(lessons); at++)
            if (same(at->experiment, experiment_of(topic)))
                draw_lesson(gallery, &survey, topic, at);
    }
    const bool has_lessons = gallery->count > 0;
    draw_map(gallery, &survey);
    draw_warp(gallery);
    draw_ranking(gallery);
    draw_gpus(gallery);
    if (all || !has_lessons || experiments <= FEW_EXPERIMENTS) {
        struct slices workloads = split_by_workload(gallery->runs->all, gallery->runs->count);
        for (size_t w = 0; w < workloads.count; w++)
            draw_workload(gallery, workloads.all[w]);
        FOR_TOPICS (topic, &survey)
            if (!is_a_leading_pair(topic))
                draw_causes(gallery, topic, phrase("%s-causes", experiment_of(topic)));
        free_slices(&workloads);
    }
    free_survey(&survey);
}
