#include "tools/report/figures/warp.h"

#include <math.h>

#include "lib/analysis/headline_cases.h"
#include "tools/report/figures/canvas.h"

enum { LANES = 32, SECTOR_BYTES = 32, WORD_BYTES = 4, WIDEST_BYTES = 64, SECTORS_A_LINE = 16 };

static double sectors_a_request(const struct row *row) {
    const bool is_counted =
        row && row->model_load_requests != NO_COUNT && row->model_load_sectors != NO_COUNT;
    return is_counted ? (double)row->model_load_sectors / (double)row->model_load_requests : NAN;
}

/* Lane k reads the first word of record k. */
static size_t lane_address(const struct row *row, size_t lane) {
    const size_t tile = same(row->layout, "soa") ? LANES : row->tile;
    return lane / tile * tile * row->record_bytes + lane % tile * WORD_BYTES;
}

static size_t used_in_sector(const struct row *row, size_t sector) {
    size_t bytes = 0;
    for (size_t lane = 0; lane < LANES; lane++)
        bytes += lane_address(row, lane) / SECTOR_BYTES == sector ? WORD_BYTES : 0;
    return bytes;
}

static size_t sector_count(const struct row *row) {
    return LANES * row->record_bytes / SECTOR_BYTES;
}

static size_t fetched_sectors(const struct row *row) {
    size_t count = 0;
    for (size_t sector = 0; sector < sector_count(row); sector++)
        count += used_in_sector(row, sector) > 0;
    return count;
}

/* Only a picture that has the model's count of sectors shows what was measured. */
static bool can_be_drawn(const struct row *row) {
    return row && row->record_bytes >= WORD_BYTES && row->record_bytes <= WIDEST_BYTES &&
           row->tile >= 1 && row->tile <= LANES * LANES && row->offset_bytes == 0 &&
           fabs(sectors_a_request(row) - (double)fetched_sectors(row)) < 0.5;
}

/* A small card has its rate at a smaller size. */
static const struct row *largest_like(const struct run *run, const struct row *key) {
    const struct row *found = row_in(run, key);
    struct row resized = *key;
    while (!(found && (row_is_ok(found) || row_failed(found))) && resized.n > 1) {
        resized.n /= 2;
        const struct row *const smaller = row_in(run, &resized);
        found = smaller && !row_caution(smaller) ? smaller : found;
    }
    return found;
}

static double draw_memory(struct canvas *canvas, const struct row *row, double top) {
    const double pitch = (PANEL_WIDTH - 2.0 * MARGIN) / SECTORS_A_LINE,
                 byte = (pitch - 3) / SECTOR_BYTES, line = 15;
    struct box box = {0, top, SECTOR_BYTES * byte, line - 3};
    for (size_t sector = 0; sector < sector_count(row); sector++) {
        const size_t lines_above = sector / SECTORS_A_LINE;
        box.left = MARGIN + (double)(sector % SECTORS_A_LINE) * pitch;
        box.top = top + (double)lines_above * line;
        const bool is_fetched = used_in_sector(row, sector) > 0;
        draw_box(canvas, box, is_fetched ? ink_of(row) : INK_GREY, is_fetched ? 0.65 : 0.92);
        for (size_t lane = 0; lane < LANES; lane++)
            if (lane_address(row, lane) / SECTOR_BYTES == sector)
                draw_box(
                    canvas,
                    (struct box){box.left + (double)(lane_address(row, lane) % SECTOR_BYTES) * byte,
                                 box.top, WORD_BYTES * byte - 0.5, box.height},
                    ink_of(row), 0);
    }
    return box.top + line + 3;
}

static double draw_layout(struct canvas *canvas, const struct runs *runs, const struct row *key,
                          double top, double highest_rate) {
    const size_t sectors = fetched_sectors(key);
    const char *const rest = same(key->layout, "soa") ? "the same field of later records"
                                                      : "other fields of these records";
    top = draw_paragraph(canvas, 0, top, body_text,
                         phrase("%s fetches %zu sectors, and uses %.0f%% of their bytes",
                                layout_words(key).text, sectors,
                                100.0 * LANES * WORD_BYTES / (double)(sectors * SECTOR_BYTES))
                             .text);
    if (sectors < sector_count(key))
        top = draw_paragraph(canvas, 0, top - 2, small_text, phrase("Grey is %s.", rest).text);
    top = draw_memory(canvas, key, top);
    for (const struct run *run = runs->all; run < runs->all + runs->count; run++) {
        const struct row *const row = largest_like(run, key);
        if (row)
            top = draw_bar(canvas, 0, top, is_resolved(row) ? row->gb_per_s / highest_rate : NAN,
                           ink_of(key), 0.25,
                           phrase("%s: %s%s", column_name(runs, (size_t)(run - runs->all)).text,
                                  is_resolved(row)
                                      ? phrase("%s GB/s", number_phrase(row->gb_per_s).text).text
                                  : row_is_ok(row) ? "too quick"
                                                   : row->status,
                                  caution_names(cautions_of(row) & CAUTION_THROTTLED).text)
                               .text);
    }
    return top + MARGIN;
}

static char *warp_finding(const struct comparison *layouts) {
    char *text = text_of("a warp fetches %zu sectors from %s and %zu from %s",
                         fetched_sectors(layouts->baseline), layout_words(layouts->baseline).text,
                         fetched_sectors(layouts->row), layout_words(layouts->row).text);
    if (has_ratio(layouts) && verdict_of(layouts->speedup) != VERDICT_TIE)
        extend(&text, ", and %s is %s faster", layout_words(winner_first(*layouts).row).text,
               factor_phrase(lead_of(layouts->speedup)).text);
    else if (has_ratio(layouts) && !is_too_noisy(layouts->speedup))
        extend(&text, ", and yet they run at the same speed");
    return text;
}

static void draw_headline(struct gallery *gallery, size_t run, const struct headline *headline) {
    const struct comparison layouts = layouts_in(headline->at, "plain");
    if (!layouts.row || !layouts.baseline)
        return;
    const struct row *rows[] = {layouts.baseline, layouts.row, NULL};
    double highest_rate = 0;
    FOR_ENTRIES (at, headline->at)
        if (!rows[2] && ink_of(at->row) == INK_AOSOA && at->row != layouts.row &&
            at->row->tile == LANES && can_be_drawn(at->row))
            rows[2] = at->row;
    for (size_t i = 0; i < COUNT_OF(rows) * gallery->runs->count; i++) {
        const struct row *const key = rows[i % COUNT_OF(rows)],
                                *const row =
                                    key ? largest_like(&gallery->runs->all[i / COUNT_OF(rows)], key)
                                        : NULL;
        highest_rate = fmax(highest_rate, row ? row->gb_per_s : 0);
    }
    const struct figure figure = {
        {"sectors-that-a-warp-fetches"},
        title_of(gallery, run, warp_finding(&layouts)),
        phrase("A plain kernel %s, and 32 threads load a word each. A box is a 32-byte sector: "
               "pale if fetched, solid where used. Bars are measured rates.",
               headline->words.text)};
    struct canvas canvas = start_canvas(gallery, figure, PANEL_WIDTH);
    double top = canvas.sheet.top;
    for (size_t i = 0; i < COUNT_OF(rows) && rows[i]; i++)
        top = draw_layout(&canvas, gallery->runs, rows[i], top, highest_rate);
    finish_canvas(&canvas, top - MARGIN);
}

/* The least of the record is used in the case that shows the most. */
static const struct headline *clearest_headline(const struct headlines *headlines) {
    const struct headline *best = NULL;
    double least_used = INFINITY;
    for (const struct headline *at = headlines->all; at < headlines->all + headlines->count; at++) {
        const struct comparison layouts = layouts_in(at->at, "plain");
        if (!can_be_drawn(layouts.row) || !can_be_drawn(layouts.baseline))
            continue;
        const double used = (double)layouts.row->touched_bytes / (double)layouts.row->record_bytes;
        if (used < least_used)
            best = at, least_used = used;
    }
    return best;
}

void draw_warp(struct gallery *gallery) {
    const size_t before = gallery->count;
    for (size_t r = 0; r < gallery->runs->count && gallery->count == before; r++) {
        struct headlines *const headlines = find_headlines(&gallery->runs->all[r]);
        const struct headline *const headline = clearest_headline(headlines);
        if (headline)
            draw_headline(gallery, r, headline);
        free_headlines(headlines);
    }
}
