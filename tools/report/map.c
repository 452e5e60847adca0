#include "tools/report/map.h"

#include <math.h>
#include <stdlib.h>

#include "lib/analysis/headline_cases.h"
#include "tools/report/canvas.h"

enum { MOST_CELLS = 9, GUTTER = 40, CELL_HEIGHT = 29, PANELS_ACROSS = 2 };
static const char *const tunings[] = {"plain", "tuned"};

static bool is_on_map(const struct headlines *headlines, size_t h) {
    return compares_layouts(headlines->all[h].at) && !repeats_a_curve(headlines, h) &&
           headlines->all[h].curve.points > 1;
}

/* The last cases of a curve that has too many. */
static struct slice shown_of(struct slice curve) {
    size_t cases = 0;
    FOR_CASES (one, curve)
        cases++;
    for (; cases > MOST_CELLS; cases--) {
        const size_t dropped = case_at(curve, curve.entries).count;
        curve.entries += dropped, curve.count -= dropped;
    }
    return curve;
}

static struct phrase replaced(struct phrase words, const char *old, const char *with) {
    const char *const found = strstr(words.text, old);
    return found ? phrase("%.*s%s%s", (int)(found - words.text), words.text, with,
                          found + strlen(old))
                 : words;
}

/* What all the headlines on one curve begin with, less the value that varies along it. */
static struct phrase strip_words(const struct headlines *headlines, size_t h) {
    struct phrase words = headlines->all[h].words;
    if (h + 1 < headlines->count && repeats_a_curve(headlines, h + 1)) {
        size_t shared = 0;
        for (size_t i = 0; words.text[i] && words.text[i] == headlines->all[h + 1].words.text[i];
             i++)
            shared = words.text[i] == ' ' ? i : shared;
        words.text[shared ? shared : strlen(words.text)] = '\0';
    }
    const enum axis axis = headlines->all[h].curve.axis;
    const size_t place = place_on(row_of_headline(&headlines->all[h]), axis);
    if (axis == AXIS_RECORD)
        return replaced(words, phrase(" %zu-byte", place).text, "");
    if (axis == AXIS_N)
        return words;
    words = replaced(replaced(words, "a quarter of", "part of"), "half of", "part of");
    return replaced(words, phrase(" %zu ", place).text, " ");
}

static void draw_cell(struct canvas *canvas, struct box box, const struct comparison *layouts) {
    const struct comparison pair = winner_first(*layouts);
    const bool is_won = has_ratio(layouts) && verdict_of(layouts->speedup) != VERDICT_TIE;
    const char *outcome = (row_is_ok(layouts->row) ? layouts->baseline : layouts->row)->status;
    if (same(outcome, "ok"))
        outcome = has_ratio(layouts) && !is_too_noisy(layouts->speedup) ? "same" : "noisy";
    const struct phrase lines[] = {
        is_won ? phrase("%.5s", layout_words(pair.row).text) : phrase("%s", outcome),
        phrase("%s%s", is_won ? factor_phrase(pair.speedup.value).text : "",
               caution_marks(cautions_in(layouts)).text)};
    draw_box(canvas, box, is_won ? ink_of(pair.row) : INK_GREY,
             is_won ? fmax(0.3, 0.82 - 0.2 * log(pair.speedup.value)) : 0.9);
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        draw_text(canvas, box.left + box.width / 2,
                  box.top + box.height * (0.27 + 0.46 * (double)i),
                  (struct lettering){11.5, INK_BLACK, CENTRED}, lines[i].text);
}

static double draw_strip(struct canvas *canvas, const struct headlines *headlines, size_t h,
                         struct box place, unsigned *cautions) {
    const struct slice curve = shown_of(headlines->all[h].curve);
    const double pitch = (PANEL_WIDTH - 2.0 * MARGIN - GUTTER) / MOST_CELLS;
    const double top = draw_paragraph(canvas, place.left, place.top, body_text,
                                      phrase("%s, by %s", strip_words(headlines, h).text,
                                             axis_words(curve.entries->row, curve.axis).text)
                                          .text) +
                       LINE_HEIGHT - 3;
    for (size_t t = 0; t < COUNT_OF(tunings); t++)
        draw_text(canvas, place.left + MARGIN, top + ((double)t + 0.45) * CELL_HEIGHT, small_text,
                  tunings[t]);
    struct box box = {place.left + MARGIN + GUTTER, top, pitch - 1.5, CELL_HEIGHT - 1.5};
    FOR_CASES (one, curve) {
        draw_text(canvas, box.left + box.width / 2, top - LINE_HEIGHT / 2.0,
                  (struct lettering){11.5, INK_GREY, CENTRED},
                  size_phrase(place_on(one.entries->row, curve.axis)).text);
        for (size_t t = 0; t < COUNT_OF(tunings); t++) {
            const struct comparison layouts = layouts_in(one, tunings[t]);
            box.top = top + (double)t * CELL_HEIGHT;
            *cautions |= cautions_in(&layouts);
            if (layouts.row)
                draw_cell(canvas, box, &layouts);
        }
        box.left += pitch;
    }
    return top + 2 * CELL_HEIGHT + 7;
}

static char *map_finding(const struct headlines *headlines) {
    size_t wins[COUNT_OF(tunings)][3] = {{0}};
    for (size_t h = 0; h < headlines->count; h++) {
        const struct slice curve = shown_of(headlines->all[h].curve);
        FOR_CASES (one, curve)
            for (size_t t = 0; t < COUNT_OF(tunings) && is_on_map(headlines, h); t++) {
                const struct comparison layouts = layouts_in(one, tunings[t]);
                if (has_ratio(&layouts) && !is_too_noisy(layouts.speedup))
                    wins[t][VERDICT_FASTER - verdict_of(layouts.speedup)]++;
            }
    }
    char *text =
        text_of("with plain kernels SoA wins %zu of these cases, AoS %zu, and %zu are ties",
                wins[0][0], wins[0][2], wins[0][1]);
    if (wins[1][0] + wins[1][1] + wins[1][2] > 0)
        extend(&text, "; tuned, SoA wins %zu, AoS %zu, and %zu are ties", wins[1][0], wins[1][2],
               wins[1][1]);
    return text;
}

static bool has_a_curve(const struct headlines *headlines) {
    bool any = false;
    for (size_t h = 0; h < headlines->count; h++)
        any = any || is_on_map(headlines, h);
    return any;
}

void draw_map(struct gallery *gallery) {
    const struct runs *const runs = gallery->runs;
    struct headlines **const of_runs = allocate(runs->count, sizeof(struct headlines *));
    size_t panels = 0, first = 0;
    for (size_t r = runs->count; r-- > 0;)
        if (has_a_curve(of_runs[r] = find_headlines(&runs->all[r])))
            panels++, first = r;
    if (panels > 0) {
        const struct figure figure = {
            {"map"},
            title_of(gallery, first, map_finding(of_runs[first])),
            {"The faster layout and how many times faster it is, when a kernel..."},
            "",
            true};
        struct canvas canvas =
            start_canvas(gallery, figure, PANEL_WIDTH * fmin((double)panels, PANELS_ACROSS));
        double top = 0, bottom = canvas.sheet.top;
        unsigned cautions = 0;
        for (size_t r = 0, panel = 0; r < runs->count; r++) {
            if (!has_a_curve(of_runs[r]))
                continue;
            top = panel % PANELS_ACROSS ? top : bottom;
            struct box place = {.left = (double)(panel++ % PANELS_ACROSS) * PANEL_WIDTH};
            place.top = draw_paragraph(&canvas, place.left, top, small_text, runs->all[r].name);
            for (size_t h = 0; h < of_runs[r]->count; h++)
                place.top = is_on_map(of_runs[r], h)
                                ? draw_strip(&canvas, of_runs[r], h, place, &cautions)
                                : place.top;
            bottom = fmax(bottom, place.top);
        }
        for (unsigned c = 0; c < CAUTION_COUNT; c++)
            bottom = cautions >> c & 1
                         ? draw_paragraph(&canvas, 0, bottom, small_text, caution_footnote(c).text)
                         : bottom;
        finish_canvas(&canvas, bottom);
    }
    for (size_t r = 0; r < runs->count; r++)
        free_headlines(of_runs[r]);
    free(of_runs);
}
