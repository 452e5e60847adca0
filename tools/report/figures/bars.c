#include "tools/report/figures/bars.h"

#include <math.h>
#include <stdlib.h>

#include "lib/analysis/prose/who_wins.h"
#include "lib/analysis/prose/why.h"
#include "tools/report/figures/canvas.h"

enum { MOST_BARS = 64, PANELS_ACROSS = 2 };

struct bars {
    const struct row *rows[MOST_BARS]; /* from any run; only their keys count */
    const char *causes[MOST_BARS];     /* what differs from the bar above, in a chain */
    size_t count;
};

static struct phrase remark_on(const struct row *row, const struct row *above, const char *cause) {
    if (!row || !row_is_ok(row))
        return phrase("%s", row ? row->status : "not run");
    const struct phrase time = phrase("%s%s", row_time_phrase(row).text,
                                      caution_names(cautions_of(row) & CAUTION_THROTTLED).text);
    if (!cause || !is_resolved(above))
        return time;
    const struct interval speedup = speedup_of(time_of(row), time_of(above));
    if (verdict_of(speedup) == VERDICT_TIE)
        return phrase("%s; %s: a tie", time.text, cause);
    return phrase("%s; %s: %s %s", time.text, cause, factor_phrase(lead_of(speedup)).text,
                  speedup.value > 1 ? "faster" : "slower");
}

static double draw_panel(struct canvas *canvas, const struct run *run, const struct bars *bars,
                         struct box place, double longest_ms) {
    double top = draw_paragraph(canvas, place.left, place.top, small_text, run->name);
    const struct row *above = NULL;
    for (size_t b = 0; b < bars->count; b++) {
        const struct row *const row = row_in(run, bars->rows[b]);
        top = draw_paragraph(canvas, place.left, top + 3, body_text,
                             variant_words(bars->rows[b]).text);
        top = draw_bar(canvas, place.left, top,
                       row && row_is_ok(row) ? row->median_ms / longest_ms : NAN,
                       ink_of(bars->rows[b]), 0, remark_on(row, above, bars->causes[b]).text);
        above = row;
    }
    return top + MARGIN;
}

static void draw_bars(struct gallery *gallery, struct figure figure, const struct bars *bars) {
    const struct run **const runs = allocate(gallery->runs->count, sizeof(const struct run *));
    size_t count = 0;
    double longest_ms = 0;
    for (const struct run *run = gallery->runs->all;
         run < gallery->runs->all + gallery->runs->count; run++) {
        bool has_any = false;
        for (size_t b = 0; b < bars->count; b++) {
            const struct row *const row = row_in(run, bars->rows[b]);
            longest_ms = fmax(longest_ms, row && row_is_ok(row) ? row->median_ms : 0);
            has_any = has_any || row;
        }
        runs[count] = run;
        count += has_any;
    }
    struct canvas canvas =
        start_canvas(gallery, figure, PANEL_WIDTH * fmin((double)count, PANELS_ACROSS));
    double top = 0, bottom = canvas.sheet.top;
    for (size_t r = 0; r < count; r++) {
        top = r % PANELS_ACROSS ? top : bottom;
        const struct box place = {.left = (double)(r % PANELS_ACROSS) * PANEL_WIDTH, .top = top};
        bottom = fmax(bottom, draw_panel(&canvas, runs[r], bars, place, longest_ms));
    }
    finish_canvas(&canvas, bottom - MARGIN);
    free(runs);
}

void draw_case(struct gallery *gallery, struct slice slice, struct phrase name) {
    struct bars bars = {0};
    for (size_t i = 0; i < slice.count && bars.count < MOST_BARS; i++) {
        size_t b = 0;
        while (b < bars.count && !same(bars.rows[b]->variant, slice.entries[i].row->variant))
            b++;
        if (b == bars.count)
            bars.rows[bars.count++] = slice.entries[i].row;
    }
    const struct row *const row = slice.entries->row;
    draw_bars(
        gallery,
        (struct figure){name, title_for(gallery, slice),
                        phrase("%s: time, %s", row->experiment, case_words(row, NO_AXIS).text)},
        &bars);
}

void draw_chain(struct gallery *gallery, size_t run, const struct comparisons *comparisons,
                const struct comparison *whole, struct phrase name) {
    const struct chain chain = chain_of(comparisons, whole);
    if (chain.count == 0)
        return;
    struct bars bars = {.rows = {whole->baseline}, .count = chain.count + 1};
    for (size_t s = 0; s < chain.count; s++) {
        bars.rows[s + 1] = chain.steps[s].row;
        bars.causes[s + 1] = chain.steps[s].differs;
    }
    char *finding = pair_sentence(whole), *const cause = main_cause(comparisons, whole);
    extend(&finding, "%s%s", cause ? "; " : "", cause ? cause : "");
    free(cause);
    const struct row *const to = whole->row;
    draw_bars(gallery,
              (struct figure){name, title_of(gallery, run, finding),
                              phrase("%s: one change at a time, %s", to->experiment,
                                     case_words(to, NO_AXIS).text)},
              &bars);
}
