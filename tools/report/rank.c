#include "tools/report/rank.h"

#include <math.h>
#include <stdlib.h>

#include "lib/analysis/prose/answers.h"
#include "lib/csv/writer.h"

static int by_score(const void *left, const void *right, void *context) {
    const struct scorecard *const scores = context;
    const size_t a = *(const size_t *)left;
    const size_t b = *(const size_t *)right;
    if (scores[a].of[ALL_WORK] != scores[b].of[ALL_WORK])
        return scores[a].of[ALL_WORK] < scores[b].of[ALL_WORK] ? 1 : -1;
    return compare_counts(a, b);
}

size_t *ranked_order(const struct ranking *ranking) {
    size_t *const order = allocate(ranking->run_count, sizeof *order);
    for (size_t r = 0; r < ranking->run_count; r++)
        order[r] = r;
    qsort_r(order, ranking->run_count, sizeof *order, by_score, ranking->scores);
    return order;
}

bool is_among_the_fastest(const struct ranking *ranking, size_t run, enum work work) {
    for (size_t r = 0; r < ranking->run_count; r++) {
        const double lead = ranking->scores[r].of[work] / ranking->scores[run].of[work];
        if (verdict_of((struct interval){lead, lead, lead}) == VERDICT_FASTER)
            return false;
    }
    return true;
}

struct phrase fastest_words(const struct ranking *ranking, enum work work) {
    struct phrase names = {""};
    size_t count = 0;
    for (size_t r = 0; r < ranking->run_count; r++)
        if (is_among_the_fastest(ranking, r, work))
            names = phrase("%.120s%s%.120s", names.text, count++ ? " and " : "",
                           ranking->runs[r].brief);
    return count == ranking->run_count ? phrase("all alike")
           : count > 2                 ? phrase("%zu alike", count)
                                       : names;
}

char *ranking_note(const struct ranking *ranking) {
    enum { MOST_NAMED = 8 };
    char *text =
        text_of("A score is a run's speed over that of %s, from %zu rates that every run has.",
                ranking->runs->brief, ranking->counted);
    if (ranking->left_out > 0)
        extend(&text, " %zu more are left out, as some run has no time for them beyond its cache",
               ranking->left_out);
    for (size_t e = 0; e < ranking->missing.count && e < MOST_NAMED; e++)
        extend(&text, "%s%s", e ? ", " : ", among them all of ", ranking->missing.all[e]);
    if (ranking->missing.count > MOST_NAMED)
        extend(&text, " and %zu more", ranking->missing.count - MOST_NAMED);
    extend(&text, "%s Times of the host and its link do not count.", ranking->left_out ? "." : "");
    return text;
}

/* The first run that has a price gets 1. */
static double score_per_price(const struct ranking *ranking, const double *prices, size_t run) {
    size_t first = 0;
    while (first < run && prices[first] == 0)
        first++;
    return prices[run] > 0 ? ranking->scores[run].of[ALL_WORK] / prices[run] * prices[first] /
                                 ranking->scores[first].of[ALL_WORK]
                           : NAN;
}

static void print_fastest(const struct ranking *ranking, enum text_format format) {
    char *text = text_of("Fastest overall: %s.", fastest_words(ranking, ALL_WORK).text);
    for (enum work work = STREAMING; work < WORK_KINDS; work++)
        if (has_work(ranking, work) &&
            !same(fastest_words(ranking, work).text, fastest_words(ranking, ALL_WORK).text))
            extend(&text, " %c%s: %s.", *work_names[work] + 'A' - 'a', work_names[work] + 1,
                   fastest_words(ranking, work).text);
    print_paragraph(stdout, text, SCREEN_COLUMNS, format);
    free(text);
}

void print_ranking(const struct ranking *ranking, const double *prices, enum text_format format) {
    struct grid grid = {.fits = SCREEN_COLUMNS};
    GRID_CELL(&grid, "Run");
    for (enum work work = ALL_WORK; work < WORK_KINDS; work++)
        if (has_work(ranking, work))
            GRID_CELL(&grid, "%s", work_names[work]);
    if (prices)
        GRID_CELL(&grid, "for the money");
    end_heading(&grid);
    size_t *const order = ranked_order(ranking);
    for (const size_t *run = order; run < order + ranking->run_count; run++) {
        GRID_CELL(&grid, "%s", ranking->runs[*run].brief);
        for (enum work work = ALL_WORK; work < WORK_KINDS; work++)
            if (has_work(ranking, work))
                GRID_CELL(&grid, "%s", number_phrase(ranking->scores[*run].of[work]).text);
        if (prices)
            GRID_CELL(&grid, "%s",
                      prices[*run] > 0 ? number_phrase(score_per_price(ranking, prices, *run)).text
                                       : "-");
    }
    if (format == AS_TEXT)
        print_grid(stdout, &grid);
    else
        print_table(stdout, &grid, format);
    if (ranking->run_count > 1)
        print_fastest(ranking, format);
    char *const note = ranking_note(ranking);
    print_paragraph(stdout, note, SCREEN_COLUMNS, format);
    free(note);
    free(order);
    free_grid(&grid);
}

static void print_csv(const struct ranking *ranking, const double *prices) {
    printf("run,kind,score%s\n", prices ? ",score_per_price" : "");
    for (size_t r = 0; r < ranking->run_count; r++)
        for (enum work work = ALL_WORK; work < WORK_KINDS; work++) {
            if (!has_work(ranking, work))
                continue;
            const double score = ranking->scores[r].of[work];
            print_csv_text(stdout, ranking->runs[r].name);
            printf(",%s,%.6g%s", work_names[work], score, prices ? "," : "");
            if (prices && prices[r] > 0)
                printf("%.6g", score / prices[r]);
            putchar('\n');
        }
}

/* A whole name comes before a part of one. */
static size_t run_named(const struct runs *runs, const char *name) {
    size_t found = 0;
    size_t count = 0;
    for (size_t r = 0; r < runs->count; r++) {
        const struct run *const run = &runs->all[r];
        if (same(run->name, name) || same(run->brief, name))
            return r;
        if (strcasestr(run->name, name) || same(run->path, name) ||
            same(basename(run->path), name)) {
            found = r;
            count++;
        }
    }
    if (count != 1)
        die(EXIT_BAD_INPUT,
            "--price: %s run is called '%s'; take its name from the ranking, such as '%s'",
            count ? "more than one" : "no", name, runs->all->brief);
    return found;
}

static double *parse_prices(const struct runs *runs, struct texts texts) {
    double *const prices = texts.count ? allocate(runs->count, sizeof *prices) : NULL;
    for (size_t i = 0; i < texts.count; i++) {
        const char *const sign = strrchr(texts.all[i], '=');
        char *end;
        const double price = strtod(sign ? sign + 1 : "", &end);
        if (!(price > 0 && isfinite(price)) || *end || !sign || sign == texts.all[i])
            die(EXIT_BAD_INPUT,
                "--price takes a run's name and a number above 0, such as H100=2.5, not '%s'",
                texts.all[i]);
        char *const name = text_of("%.*s", (int)(sign - texts.all[i]), texts.all[i]);
        prices[run_named(runs, name)] = price;
        free(name);
    }
    return prices;
}

void rank_command(const struct runs *runs, struct texts price_texts, bool is_csv,
                  enum text_format format) {
    double *const prices = parse_prices(runs, price_texts);
    struct ranking ranking = rank_runs(runs->all, runs->count);
    if (!has_work(&ranking, ALL_WORK))
        die(EXIT_BAD_INPUT, "no case has a time beyond the cache in every run; measure the same "
                            "experiments, at their default sizes");
    if (is_csv) {
        char *const note = ranking_note(&ranking);
        print_csv(&ranking, prices);
        if (ranking.left_out > 0)
            notice("%s", note);
        free(note);
    } else {
        print_ranking(&ranking, prices, format);
    }
    free_ranking(&ranking);
    free(prices);
}
