#include "tools/report/strips.h"

#include <stdlib.h>

const char *const tuning_names[TUNINGS] = {"plain", "tuned"};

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
    words = replaced(words, " that are in", "");
    const enum axis axis = headlines->all[h].curve.axis;
    const size_t place = place_on(row_of_headline(&headlines->all[h]), axis);
    if (axis == AXIS_RECORD)
        return replaced(words, phrase(" %zu-byte", place).text, "");
    if (axis == AXIS_N)
        return words;
    words = replaced(replaced(words, "a quarter of", "part of"), "half of", "part of");
    return replaced(words, phrase(" %zu ", place).text, " ");
}

static struct map_cell cell_of_cases(struct slice cases, struct duel duel, unsigned *cautions) {
    struct tally tally = {.cautions = 0};
    FOR_CASES (one, cases)
        add_to_tally(&tally, duel, duel_in(duel, one));
    *cautions |= tally.cautions;
    const size_t total = tally.counts[0] + tally.counts[1] + tally.counts[2];
    struct map_cell cell = {.outcome = phrase("%s", total ? "mixed" : ""),
                            .marks = caution_marks(tally.cautions)};
    if (strstr(tally.obstacle.text, " failed") || (total == 0 && *tally.obstacle.text)) {
        cell.outcome = phrase("%s", strstr(tally.obstacle.text, " failed")    ? "failed"
                                    : strstr(tally.obstacle.text, " skipped") ? "skipped"
                                                                              : "noisy");
        return cell;
    }
    for (size_t verdict = 0; verdict < COUNT_OF(tally.counts) && total > 0; verdict++) {
        if (tally.counts[verdict] < total)
            continue;
        if (verdict == VERDICT_TIE - VERDICT_SLOWER)
            return (struct map_cell){NULL, 1, phrase("same"), cell.marks, {""}};
        const struct row *const winner = winner_first(tally.last[verdict]).row;
        return (struct map_cell){winner, tally.least_lead,
                                 phrase("%.5s", layout_words(winner).text), cell.marks,
                                 factor_phrase(tally.least_lead)};
    }
    return cell;
}

/* Of a curve that has too many places, the last are shown. */
static struct strip strip_of(struct slice curve, struct phrase words, unsigned *cautions) {
    struct strip strip = {
        .words = phrase("%s, by %s", words.text, axis_words(curve.entries->row, curve.axis).text)};
    size_t firsts[MOST_CELLS + 1] = {curve.count};
    for (size_t i = curve.count; i-- > 0 && strip.count < MOST_CELLS;)
        if (i == 0 || place_on(curve.entries[i - 1].row, curve.axis) !=
                          place_on(curve.entries[i].row, curve.axis))
            firsts[++strip.count] = i;
    for (size_t c = 0; c < strip.count; c++) {
        const size_t first = firsts[strip.count - c];
        const struct slice cases = {curve.entries + first, firsts[strip.count - c - 1] - first,
                                    curve.axis, 1};
        strip.places[c] = place_on(cases.entries->row, curve.axis);
        strip.cells[c][0] = cell_of_cases(cases, (struct duel){.kind = PLAIN_LAYOUTS}, cautions);
        strip.cells[c][1] = cell_of_cases(cases, (struct duel){.kind = TUNED_LAYOUTS}, cautions);
    }
    return strip;
}

struct strips find_strips(const struct survey *survey) {
    struct strips strips = {0};
    FOR_TOPICS (topic, survey) {
        const struct headlines *const headlines = survey->headlines[topic->first_run];
        const size_t h = (size_t)(topic->first - headlines->all);
        if (!compares_layouts(topic->first->at) || repeats_a_curve(headlines, h) ||
            topic->first->curve.points < 2)
            continue;
        struct slices curve = curve_of_all(survey, topic, false);
        APPEND(strips.all, strips.count,
               strip_of(*curve.all, strip_words(headlines, h), &strips.cautions));
        free_slices(&curve);
    }
    return strips;
}
