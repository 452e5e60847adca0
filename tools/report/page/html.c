#include "tools/report/page/html.h"

#include <stdlib.h>

#include "lib/analysis/prose/first_screen.h"
#include "lib/base/embed.h"
#include "lib/base/output.h"
#include "tools/report/page/data.h"
#include "tools/report/page/markup.h"
#include "tools/report/page/overview.h"
#include "tools/report/page/sources.h"

EMBED(page_style, "tools/report/page/page.css");
EMBED(data_module, "tools/report/page/script/data.js");
EMBED(dom_module, "tools/report/page/script/dom.js");
EMBED(measures_module, "tools/report/page/script/measures.js");
EMBED(link_module, "tools/report/page/script/link.js");
EMBED(save_module, "tools/report/page/script/save.js");
EMBED(scales_module, "tools/report/page/script/scales.js");
EMBED(chart_module, "tools/report/page/script/chart.js");
EMBED(cursor_module, "tools/report/page/script/cursor.js");
EMBED(explorer_module, "tools/report/page/script/explorer.js");
EMBED(table_module, "tools/report/page/script/table.js");
EMBED(main_module, "tools/report/page/script/main.js");

/* A page that is one file cannot import, so the modules become one, each after those that it needs.
 */
static void put_script(FILE *out) {
    const char *const modules[] = {data_module,     dom_module,    measures_module, link_module,
                                   save_module,     scales_module, chart_module,    cursor_module,
                                   explorer_module, table_module,  main_module};
    fputs("<script type=module>\n", out);
    for (size_t m = 0; m < COUNT_OF(modules); m++)
        for (const char *line = modules[m]; *line;) {
            const size_t length = strcspn(line, "\n");
            if (!starts_with(line, "import "))
                fprintf(out, "%.*s\n", (int)length, line);
            line += length + (line[length] == '\n');
        }
    fputs("</script>\n", out);
}

static void put_head(FILE *out, const struct runs *runs) {
    fputs("<!DOCTYPE html>\n<html lang=en>\n<head><meta charset=utf-8>\n"
          "<meta name=viewport content=\"width=device-width, initial-scale=1\">\n"
          "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; img-src data:; "
          "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n<link rel=icon "
          "href=\"data:,\">\n",
          out);
    const struct phrase title = runs->count > 1 ? phrase("Coalesce: %zu runs", runs->count)
                                                : phrase("Coalesce: %.200s", runs->all->name);
    put_element(out, "title", title.text);
    fprintf(out, "\n<style>\n%s</style></head>\n<body><header>", page_style);
    put_element(out, "h1", title.text);
    fputs("<nav><a href=#contents>Experiments</a> <a href=#rows>All rows</a> <a "
          "href=#provenance>How this was measured</a></nav></header>\n<main>\n",
          out);
}

/* A reader who sees only the first screen has to know of these. */
static void put_trouble(FILE *out, const struct runs *runs) {
    for (const struct run *run = runs->all; run < runs->all + runs->count; run++)
        if (any_failed(run) || run_ended_early(run))
            put_element(out, "p class=trouble",
                        phrase("%.100s: %.140s.", run->brief, run_phrase(run).text).text);
}

static void put_link(FILE *out, const char *before, const char *experiment) {
    fprintf(out, "%sexperiment-", before);
    put_text(out, experiment);
    fputs("\">", out);
}

static void put_figure(FILE *out, const char *experiment, bool is_a_pair) {
    fprintf(out, "<figure%s data-experiment=\"", is_a_pair ? " data-pair" : "");
    put_text(out, experiment);
    fputs("\"></figure>\n", out);
}

static void put_pairs(FILE *out, const struct survey *survey) {
    size_t count = 0;
    unsigned cautions = 0;
    FOR_TOPICS (topic, survey) {
        if (!is_a_leading_pair(topic) || !starts_an_experiment(survey, topic) ||
            all_duels(topic->first->at).count == 0)
            continue;
        fputs(count++ ? "<div>"
                      : "<section id=pairs><h2>The two pairs</h2><div class=halves>\n<div>",
              out);
        put_element(out, "h3", question_of(row_of_headline(topic->first)).text);
        char *const answer = first_answer(survey, topic, &cautions);
        put_element(out, "p", answer);
        free(answer);
        put_figure(out, experiment_of(topic), true);
        fputs("</div>\n", out);
    }
    fputs(count ? "</div>\n" : "", out);
    put_footnotes(out, cautions);
    fputs(count ? "</section>\n" : "", out);
}

static void put_experiment(FILE *out, const struct survey *survey, const struct topic *topic) {
    const char *const experiment = experiment_of(topic);
    put_link(out, "<section class=experiment id=\"", experiment);
    fputs("<h3>", out);
    put_text(out, question_of(row_of_headline(topic->first)).text);
    fputc(' ', out);
    put_element(out, "code", experiment);
    fputs("</h3>\n", out);
    unsigned cautions = 0;
    put_grid(out, experiment_grid(survey, experiment, &cautions), true);
    put_footnotes(out, cautions);
    fputs("<div class=beside>", out);
    put_figure(out, experiment, false);
    char *const source = is_a_users(topic) ? NULL : plain_source(experiment);
    if (source)
        put_element(out, "pre tabindex=0 aria-label=\"The plain kernels\"", source);
    free(source);
    fputs("</div></section>\n", out);
}

static void put_experiments(FILE *out, const struct survey *survey) {
    fputs("<section id=contents><h2>Every experiment</h2>\n<ol>\n", out);
    FOR_TOPICS (topic, survey) {
        if (!starts_an_experiment(survey, topic))
            continue;
        put_link(out, "<li><a href=\"#", experiment_of(topic));
        put_text(out, question_of(row_of_headline(topic->first)).text);
        fputs("</a>\n", out);
    }
    fputs("</ol>\n<p>The 32 threads of a <dfn>warp</dfn> load together, and memory comes in "
          "<dfn>sectors</dfn> of 32 bytes. "
          "Loads <dfn>coalesce</dfn> when they share sectors. <dfn>GB/s</dfn> counts only the "
          "bytes that a kernel needs, read plus written. "
          "Its limit is <dfn>a copy</dfn>: the rate at which the device copies one large array. "
          "A difference under 3% counts as the same speed.</p></section>\n",
          out);
    FOR_TOPICS (topic, survey)
        if (starts_an_experiment(survey, topic))
            put_experiment(out, survey, topic);
}

static struct grid provenance_grid(const struct runs *runs) {
    struct grid grid = {0};
    GRID_CELL(&grid, "run");
    GRID_CELL(&grid, "rows");
    for (enum column_id column = 0; column < COLUMNS_IN_ALL; column++)
        if (columns[column].scope == SCOPE_RUN)
            GRID_CELL(&grid, "%s", columns[column].name);
    end_heading(&grid);
    for (const struct run *run = runs->all; run < runs->all + runs->count; run++) {
        GRID_CELL(&grid, "%s", run->brief);
        GRID_CELL(&grid, "%s", run_phrase(run).text);
        for (enum column_id column = 0; column < COLUMNS_IN_ALL; column++)
            if (columns[column].scope == SCOPE_RUN)
                GRID_CELL(&grid, "%s", phrase_in(run->rows, &columns[column]).text);
    }
    return grid;
}

void write_page(const struct runs *runs, const struct runs *ranked, const char *path) {
    struct survey survey = take_survey(runs->all, runs->count);
    struct draft draft = start_draft(path);
    FILE *const out = draft.out;
    put_head(out, runs);
    put_trouble(out, runs);
    put_ranking(out, ranked, ranked->count > runs->count);
    fputs("<fieldset id=cards hidden><legend>Cards in the charts and the rows</legend></fieldset>\n"
          "<noscript><p>The charts and the table of rows need scripts. The answers do "
          "not.</p></noscript>\n",
          out);
    put_pairs(out, &survey);
    put_map(out, &survey);
    put_experiments(out, &survey);
    fputs("<section id=rows><h2>All rows</h2></section>\n<section id=provenance><h2>How this was "
          "measured</h2>\n",
          out);
    put_grid(out, provenance_grid(runs), false);
    fputs("</section></main>\n", out);
    put_data(out, &survey);
    put_script(out);
    fputs("</body></html>\n", out);
    finish_draft(&draft);
    free_survey(&survey);
}
