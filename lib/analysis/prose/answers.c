#include "lib/analysis/prose/answers.h"

#include <math.h>
#include <stdlib.h>

#include "lib/analysis/prose/who_wins.h"

static struct phrase obstacle_in(struct duel duel, struct comparison pair) {
    const struct row *const lacking = row_is_ok(pair.row) ? pair.baseline : pair.row;
    if (!row_is_ok(lacking))
        return phrase("%s %s", side_words(duel, lacking).text, lacking->status);
    if (!is_resolved(pair.row) && !is_resolved(pair.baseline))
        return phrase("too quick to time");
    if (!has_ratio(&pair))
        return phrase("%s takes no time",
                      side_words(duel, is_resolved(pair.row) ? pair.baseline : pair.row).text);
    return phrase("%s", is_too_noisy(pair.speedup) ? "too noisy to tell" : "");
}

void add_to_tally(struct tally *tally, struct duel duel, struct comparison pair) {
    if (!pair.row)
        return;
    const struct phrase obstacle = obstacle_in(duel, pair);
    if (*obstacle.text) {
        const bool has_failed = row_failed(pair.row) || row_failed(pair.baseline);
        tally->obstacle = has_failed || !*tally->obstacle.text ? obstacle : tally->obstacle;
        return;
    }
    const size_t verdict = verdict_of(pair.speedup) - VERDICT_SLOWER;
    const bool is_first = tally->most_lead == 0;
    tally->counts[verdict]++;
    tally->last[verdict] = pair;
    tally->least_lead =
        is_first ? lead_of(pair.speedup) : fmin(tally->least_lead, lead_of(pair.speedup));
    tally->most_lead = fmax(tally->most_lead, lead_of(pair.speedup));
    tally->cautions |= cautions_in(&pair);
}

static struct phrase winner_words(struct duel duel, struct comparison pair) {
    return verdict_of(pair.speedup) == VERDICT_TIE ? phrase("same")
                                                   : side_words(duel, winner_first(pair).row);
}

struct phrase tally_words(const struct tally *tally, struct duel duel) {
    const size_t total = tally->counts[0] + tally->counts[1] + tally->counts[2];
    if (total == 0 || strstr(tally->obstacle.text, " failed"))
        return *tally->obstacle.text ? tally->obstacle : phrase("-");
    const struct phrase least = factor_phrase(tally->least_lead);
    const struct phrase most = factor_phrase(tally->most_lead);
    const struct phrase factors =
        same(least.text, most.text)
            ? most
            : phrase("%.*s–%s", (int)(strlen(least.text) - strlen("×")), least.text, most.text);
    struct phrase words = {""};
    for (size_t verdict = 3; verdict-- > 0;) {
        if (tally->counts[verdict] == 0)
            continue;
        const struct phrase winner = winner_words(duel, tally->last[verdict]);
        if (tally->counts[verdict] < total)
            words = phrase("%s%s%s on %zu", words.text, *words.text ? ", " : "", winner.text,
                           tally->counts[verdict]);
        else
            words = verdict == VERDICT_TIE - VERDICT_SLOWER
                        ? phrase("same speed")
                        : phrase("%s %s faster", winner.text, factors.text);
    }
    return phrase("%s%s", words.text, caution_marks(tally->cautions).text);
}

static struct phrase result_words(const struct survey *survey, const struct topic *topic,
                                  struct duel duel, unsigned *cautions) {
    struct tally tally = {.cautions = 0};
    for (size_t r = 0; r < survey->run_count; r++)
        if (topic->of_runs[r])
            add_to_tally(&tally, duel, duel_in(duel, topic->of_runs[r]->at));
    *cautions |= tally.cautions;
    return tally_words(&tally, duel);
}

static const char *const kernel_words[] = {[PLAIN_LAYOUTS] = "plain kernels",
                                           [ALIGNED_LAYOUTS] = "plain, AoS aligned",
                                           [TUNED_LAYOUTS] = "tuned kernels"};

struct grid layout_grid(const struct survey *survey, bool has_the_pairs, unsigned *cautions) {
    bool is_shown[NAMED_PAIR] = {false};
    FOR_TOPICS (topic, survey)
        for (enum duel_kind kind = PLAIN_LAYOUTS; kind < NAMED_PAIR; kind++)
            is_shown[kind] =
                is_shown[kind] || duel_in((struct duel){.kind = kind}, topic->first->at).row;
    struct grid grid = {.fits = SCREEN_COLUMNS};
    GRID_CELL(&grid, LAYOUT_QUESTION);
    for (enum duel_kind kind = PLAIN_LAYOUTS; kind < NAMED_PAIR; kind++)
        if (is_shown[kind])
            GRID_CELL(&grid, "%s", kernel_words[kind]);
    end_heading(&grid);
    FOR_TOPICS (topic, survey) {
        if (!compares_layouts(topic->first->at) || (!has_the_pairs && is_a_leading_pair(topic)))
            continue;
        GRID_CELL(&grid, "  %s", topic->first->words.text);
        for (enum duel_kind kind = PLAIN_LAYOUTS; kind < NAMED_PAIR; kind++)
            if (is_shown[kind])
                GRID_CELL(&grid, "%s",
                          result_words(survey, topic, (struct duel){.kind = kind}, cautions).text);
    }
    return grid;
}

static void add_crossovers(char **text, struct slice curve, struct duel duel, enum verdict usual) {
    const struct stretches found = stretches_of(curve, 0, duel);
    for (enum verdict verdict = VERDICT_SLOWER; verdict <= VERDICT_FASTER; verdict += 2) {
        size_t told = 0;
        for (const struct stretch *at = found.all; at < found.all + found.count && verdict != usual;
             at++) {
            if (at->verdict != verdict)
                continue;
            if (told++ == 0)
                extend(text, "%s%s wins", **text ? "; " : "", winner_words(duel, at->last).text);
            extend(text, "%s %s", told > 1 ? " and" : "", span_words(&found, at).text);
        }
    }
    free(found.all);
}

/* The caller frees it. */
static char *crossovers_of(const struct headline *headline, struct duel duel) {
    const struct comparison pair = duel_in(duel, headline->at);
    char *text = text_of("%s", "");
    if (!has_ratio(&pair))
        return text;
    add_crossovers(&text, headline->sizes, duel, verdict_of(pair.speedup));
    if (headline->curve.axis != AXIS_N)
        add_crossovers(&text, headline->curve, duel, verdict_of(pair.speedup));
    return text;
}

/* Runs that agree are told together, and of many that differ only the first. */
static char *all_crossovers(const struct survey *survey, const struct topic *topic,
                            struct duel duel) {
    enum { MOST_TOLD = 2 };
    const char **const texts = (const char **)allocate(survey->run_count, sizeof *texts);
    size_t present = 0;
    for (size_t r = 0; r < survey->run_count; r++) {
        char *const own = topic->of_runs[r] ? crossovers_of(topic->of_runs[r], duel) : NULL;
        texts[r] = own && *own ? interned(own) : NULL;
        present += own != NULL;
        free(own);
    }
    char *told = text_of("%s", "");
    for (size_t r = 0, groups = 0; r < survey->run_count; r++) {
        const char *const text = texts[r];
        size_t agreeing = 0;
        for (size_t other = r; text && other < survey->run_count; other++)
            if (texts[other] == text) {
                texts[other] = NULL;
                agreeing++;
            }
        if (agreeing == present)
            extend(&told, "%s", text);
        else if (text && ++groups <= MOST_TOLD)
            extend(&told, "%sOn %s%s, %s.", *told ? " " : "", survey->runs[r].brief,
                   agreeing > 1 ? phrase(" and %zu more", agreeing - 1).text : "", text);
        else if (text && groups == MOST_TOLD + 1)
            extend(&told, " Other runs have theirs elsewhere.");
    }
    free((void *)texts);
    return told;
}

struct grid experiment_grid(const struct survey *survey, const char *experiment,
                            unsigned *cautions) {
    struct grid grid = {0};
    const char *const headings[] = {"When a kernel...", "compared", "result", "crossovers"};
    for (size_t h = 0; h < COUNT_OF(headings); h++)
        GRID_CELL(&grid, "%s", headings[h]);
    end_heading(&grid);
    FOR_TOPICS (topic, survey) {
        const struct duels duels = same(experiment_of(topic), experiment)
                                       ? all_duels(topic->first->at)
                                       : (struct duels){.count = 0};
        for (const struct duel *duel = duels.all; duel < duels.all + duels.count; duel++) {
            const struct comparison pair = duel_in(*duel, topic->first->at);
            char *const crossovers = all_crossovers(survey, topic, *duel);
            GRID_CELL(&grid, "%s", duel == duels.all ? topic->first->words.text : "");
            GRID_CELL(&grid, "%s and %s%s", side_words(*duel, pair.baseline).text,
                      side_words(*duel, pair.row).text,
                      duel->kind == NAMED_PAIR ? ""
                                               : phrase(": %s", kernel_words[duel->kind]).text);
            GRID_CELL(&grid, "%s", result_words(survey, topic, *duel, cautions).text);
            GRID_CELL(&grid, "%s", *crossovers ? crossovers : "none");
            free(crossovers);
        }
    }
    return grid;
}

char *first_answer(const struct survey *survey, const struct topic *topic, unsigned *cautions) {
    const struct duel duel = all_duels(topic->first->at).all[0];
    char *const crossovers = all_crossovers(survey, topic, duel);
    char *text =
        text_of("At the largest size: %s.", result_words(survey, topic, duel, cautions).text);
    if (*crossovers)
        extend(&text, " %s%s", crossovers, crossovers[strlen(crossovers) - 1] == '.' ? "" : ".");
    free(crossovers);
    return text;
}

struct phrase question_of(const struct row *row) {
    return *row->question ? phrase("%s", row->question)
                          : phrase("What does %s show?", row->experiment);
}
