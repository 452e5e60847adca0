#include "tools/report/html.h"

#include <math.h>
#include <stdlib.h>

#include "lib/analysis/prose/first_screen.h"
#include "lib/base/cleanup.h"
#include "lib/base/embed.h"
#include "tools/report/contrast.h"
#include "tools/report/gpus.h"
#include "tools/report/markup.h"
#include "tools/report/plot.h"
#include "tools/report/times.h"

EMBED(page_style, "tools/report/page.css");

/* Each run has figures of its own, so that they can stand side by side or one above the other. */
struct view {
    struct runs alone;
    struct phrase folder;
    struct gallery gallery;
    struct headlines *headlines;
};

struct page {
    FILE *out;
    const struct runs *runs;
    struct view *views;
    struct gallery together;
};

static void put_footnotes(FILE *out, unsigned cautions) {
    for (unsigned c = 0; c < CAUTION_COUNT; c++)
        if (cautions >> c & 1)
            put_element(out, "p class=quiet", caution_footnote(c).text);
}

static void put_paragraph(FILE *out, char *text) {
    if (text)
        put_element(out, "p", text);
    free(text);
}

static void put_answers(const struct page *page) {
    fputs("<h1>Which memory layout is faster?</h1>\n"
          "<p><dfn>AoS</dfn> is an array of structs, and <dfn>SoA</dfn> one array per field. A "
          "<dfn>plain</dfn> kernel has one thread per record. A <dfn>tuned</dfn> one is the "
          "fastest that we have for its layout. <dfn>Aligned</dfn> means alignas(16), and "
          "<dfn>via</dfn> that the data is first copied into that layout, which is timed too. "
          "Every result was checked, and a difference under 3% counts as the same speed.</p>\n",
          page->out);
    for (size_t r = 0; r < page->runs->count; r++) {
        unsigned cautions = 0;
        struct grid grid = answer_grid(page->views[r].headlines, &cautions);
        put_element(page->out, "h3", page->runs->all[r].name);
        if (grid.cell_count > grid.columns)
            put_grid(page->out, grid, true);
        else
            free_grid(&grid);
        put_footnotes(page->out, cautions);
        put_element(page->out, "p class=quiet", run_phrase(&page->runs->all[r]).text);
    }
}

static const struct figure *figure_named(const struct gallery *gallery, const char *name) {
    for (size_t f = 0; f < gallery->count; f++)
        if (!*gallery->figures[f].experiment && same(gallery->figures[f].name.text, name))
            return &gallery->figures[f];
    return NULL;
}

/* `introduction` is HTML. */
static void put_overview(const struct page *page, const char *name, const char *introduction) {
    size_t count = 0;
    for (const struct view *view = page->views; view < page->views + page->runs->count; view++) {
        const struct figure *const figure = figure_named(&view->gallery, name);
        if (figure && count++ == 0)
            fprintf(page->out, "%s\n<div class=runs>\n", introduction);
        if (figure)
            put_figure(page->out, &view->gallery, figure);
    }
    fputs(count ? "</div>\n" : "", page->out);
}

static void put_contrast(const struct page *page) {
    if (page->together.count == 0)
        return;
    struct across across = start_across(page->runs);
    fputs("<h2 id=gpus>Which is faster?</h2>\n<div class=runs><div>\n", page->out);
    for (size_t r = 1; r < page->runs->count; r++)
        put_paragraph(page->out, speed_paragraph(&across, r));
    size_t reversals = 0;
    unsigned cautions = 0;
    struct grid grid = reversal_grid(&across, SIZE_MAX, &reversals, &cautions);
    if (reversals > 0)
        put_grid(page->out, grid, true);
    else
        free_grid(&grid);
    put_footnotes(page->out, cautions);
    fputs("</div>\n", page->out);
    put_figure(page->out, &page->together, page->together.figures);
    fputs("</div>\n", page->out);
    free_across(&across);
}

static struct grid row_grid(const struct run *run, const char *experiment) {
    struct grid grid = {0};
    const char *const headings[] = {"case", "variant",   "median", "95% interval",
                                    "GB/s", "of a copy", "flags"};
    for (size_t i = 0; i < COUNT_OF(headings); i++)
        GRID_CELL(&grid, "%s", headings[i]);
    end_heading(&grid);
    struct phrase above = {0};
    for (const struct row *row = run->rows; row < run->rows + run->count; row++) {
        if (!same(row->experiment, experiment))
            continue;
        const bool ok = row_is_ok(row), has_rate = ok && !isnan(row->gb_per_s);
        const double share = share_of_copy(row);
        const struct phrase its_case = case_phrase(row);
        GRID_CELL(&grid, "%s", same(its_case.text, above.text) ? "" : its_case.text);
        above = its_case;
        GRID_CELL(&grid, "%s", row->variant);
        GRID_CELL(&grid, "%s", ok ? row_time_phrase(row).text : row->status);
        GRID_CELL(&grid, "%s",
                  has_rate ? phrase("%.4g–%.4g ms", row->low_ms, row->high_ms).text : "");
        GRID_CELL(&grid, "%s", has_rate ? number_phrase(row->gb_per_s).text : "");
        GRID_CELL(&grid, "%s", has_rate && isfinite(share) ? number_phrase(share).text : "");
        GRID_CELL(&grid, "%s", ok ? row->flags : row->note);
    }
    return grid;
}

/* Its first headline, or the count of them all. */
static size_t place_of(const struct headlines *headlines, const char *experiment) {
    size_t h = 0;
    while (h < headlines->count &&
           !same(row_of_headline(&headlines->all[h])->experiment, experiment))
        h++;
    return h;
}

static const struct figure *leading_figure(const struct gallery *gallery, const char *experiment) {
    const struct figure *best = NULL;
    for (const struct figure *at = gallery->figures; at < gallery->figures + gallery->count; at++)
        if (same(at->experiment, experiment) && (!best || at->leads > best->leads))
            best = at;
    return best;
}

/* `shown` is the figure that is not folded away, if any. */
static void put_details(const struct page *page, const struct view *view, const char *experiment,
                        const struct figure *shown) {
    const size_t first = place_of(view->headlines, experiment);
    unsigned cautions = 0;
    fputs("<details><summary>Each variant, and figures</summary>\n", page->out);
    for (size_t h = first;
         h < view->headlines->count && h < end_of_experiment(view->headlines, first); h++)
        put_grid(page->out, time_grid(&view->alone, &view->headlines->all[h], &cautions), false);
    put_footnotes(page->out, cautions);
    for (const struct figure *at = view->gallery.figures;
         at < view->gallery.figures + view->gallery.count; at++)
        if (same(at->experiment, experiment) && at != shown)
            put_figure(page->out, &view->gallery, at);
    fputs("</details>\n<details><summary>Every row</summary>\n", page->out);
    put_grid(page->out, row_grid(view->alone.all, experiment), false);
    fputs("</details>\n", page->out);
}

static void put_experiment(const struct page *page, const struct row *row, bool shows_figure) {
    put_element(page->out, "h3 class=question", question_of(row).text);
    fputs("<div class=runs>\n", page->out);
    for (const struct view *view = page->views; view < page->views + page->runs->count; view++) {
        const struct figure *const leading = leading_figure(&view->gallery, row->experiment);
        const size_t first = place_of(view->headlines, row->experiment);
        if (!leading)
            continue;
        fputs("<section>\n", page->out);
        if (page->runs->count > 1)
            put_element(page->out, "h4", view->alone.all->name);
        put_paragraph(page->out, first < view->headlines->count
                                     ? answer_of(view->headlines, first, true)
                                     : NULL);
        if (shows_figure)
            put_figure(page->out, &view->gallery, leading);
        put_details(page, view, row->experiment, shows_figure ? leading : NULL);
        fputs("</section>\n", page->out);
    }
    fputs("</div>\n", page->out);
}

/* The tutorial's order. With the map and the warp, the first ten that a file has make the dozen
 * figures that are not folded away. */
static const char *const lessons[] = {"access",    "matrix", "chunk",  "row-sum", "transpose",
                                      "occupancy", "banks",  "stride", "width",   "gather"};

static void put_experiments(const struct page *page) {
    fputs("<h2 id=experiments>The experiments</h2>\n"
          "<p><dfn>Useful GB/s</dfn> counts only the bytes that a kernel needs, read plus written. "
          "The limit "
          "for it is <dfn>a copy</dfn>: the rate at which the device copies one large array. Data "
          "that fits "
          "<dfn>L2</dfn>, the GPU's cache, says little about DRAM. <dfn>Thrust</dfn> and "
          "<dfn>CUB</dfn> are "
          "CUDA's libraries of algorithms. <dfn>The model</dfn> counts a plain kernel's traffic "
          "from its addresses.</p>\n",
          page->out);
    struct slices workloads = split_by_workload(page->runs->all, page->runs->count);
    const struct row **const rows = allocate(workloads.count, sizeof(const struct row *));
    size_t count = 0;
    for (size_t lesson = 0; lesson < COUNT_OF(lessons) + workloads.count; lesson++) {
        const char *const name =
            lesson < COUNT_OF(lessons)
                ? lessons[lesson]
                : workloads.all[lesson - COUNT_OF(lessons)].entries->row->experiment;
        bool is_new = true;
        for (size_t e = 0; e < count; e++)
            is_new = is_new && !same(rows[e]->experiment, name);
        for (size_t w = 0; w < workloads.count && is_new; w++)
            if (same(workloads.all[w].entries->row->experiment, name))
                rows[count++] = workloads.all[w].entries->row, is_new = false;
    }
    for (size_t e = 0; e < count; e++)
        put_experiment(page, rows[e], e < COUNT_OF(lessons));
    free(rows);
    free_slices(&workloads);
}

static struct grid provenance_grid(const struct runs *runs) {
    struct grid grid = {.columns = runs->count + 1};
    for (enum column_id column = 0; column < COLUMNS_IN_ALL; column++) {
        if (columns[column].scope != SCOPE_RUN)
            continue;
        GRID_CELL(&grid, "%s", columns[column].name);
        for (size_t r = 0; r < runs->count; r++)
            GRID_CELL(&grid, "%s", phrase_in(runs->all[r].rows, &columns[column]).text);
    }
    return grid;
}

static void put_page(const struct page *page) {
    fputs("<!DOCTYPE html>\n<html lang=en>\n<head><meta charset=utf-8>\n"
          "<meta name=viewport content=\"width=device-width, initial-scale=1\">\n",
          page->out);
    put_element(page->out, "title", phrase("Coalesce: %s", page->runs->all[0].name).text);
    fprintf(page->out, "\n<style>\n%s</style></head>\n<body>\n", page_style);
    put_answers(page);
    put_overview(page, "map", "<h2 id=map>Where each layout wins</h2>");
    put_overview(page, "warp",
                 "<h2 id=warp>Why layout matters</h2>\n<p>The 32 threads of a <dfn>warp</dfn> load "
                 "together, and memory "
                 "comes in <dfn>sectors</dfn> of 32 bytes. Loads <dfn>coalesce</dfn> when they "
                 "share sectors. "
                 "<dfn>AoSoA</dfn> is an array of tiles, each a small SoA of 32 records.</p>");
    put_contrast(page);
    put_experiments(page);
    fputs("<h2 id=provenance>How this was measured</h2>\n", page->out);
    put_grid(page->out, provenance_grid(page->runs), false);
    fputs("</body></html>\n", page->out);
}

void write_page(const struct runs *runs, const char *path) {
    struct page page = {
        NULL,
        runs,
        allocate(runs->count, sizeof *page.views),
        {.runs = runs, .folder = scratch_folder(), .format = "svg", .for_page = true}};
    draw_gpus(&page.together);
    render_figures(&page.together);
    for (size_t r = 0; r < runs->count; r++) {
        struct view *const view = &page.views[r];
        *view = (struct view){{&runs->all[r], 1},
                              phrase("%s/%zu", scratch_folder(), r),
                              .headlines = find_headlines(&runs->all[r])};
        view->gallery = (struct gallery){
            .runs = &view->alone, .folder = view->folder.text, .format = "svg", .for_page = true};
        draw_plots(&view->gallery);
        render_figures(&view->gallery);
    }
    struct draft draft = start_draft(path);
    page.out = draft.out;
    put_page(&page);
    finish_draft(&draft);
    for (size_t r = 0; r < runs->count; r++) {
        free(page.views[r].gallery.figures);
        free_headlines(page.views[r].headlines);
    }
    free(page.together.figures);
    free(page.views);
}
