#include "lib/analysis/prose/who_wins.h"

#include <math.h>
#include <stdlib.h>

char *pair_sentence(const struct comparison *comparison) {
    const struct comparison pair = winner_first(*comparison);
    const struct phrase winner = variant_in_prose(pair.row),
                        loser = variant_in_prose(pair.baseline);
    const struct phrase cautions = caution_names(cautions_in(&pair));
    if (!is_resolved(pair.baseline))
        return text_of("%s and %s are both too quick to time", winner.text, loser.text);
    if (!has_ratio(&pair))
        return text_of("%s is too quick to time, and %s takes %s%s", winner.text, loser.text,
                       row_time_phrase(pair.baseline).text, cautions.text);
    if (verdict_of(pair.speedup) == VERDICT_TIE)
        return text_of("%s and %s %s%s", winner.text, loser.text,
                       is_too_noisy(pair.speedup) ? "are too noisy to tell apart"
                                                  : "run at the same speed",
                       cautions.text);
    return text_of("%s is %s faster than %s%s", winner.text, factor_phrase(pair.speedup.value).text,
                   loser.text, cautions.text);
}

char *placed_sentence(const struct comparison *comparison, enum axis axis) {
    char *const pair = pair_sentence(comparison), *const text = text_of(
                                                      "at %s, %s",
                                                      place_words(comparison->row, axis).text,
                                                      pair);
    free(pair);
    return text;
}

struct phrase side_words(struct duel duel, const struct row *row) {
    if (duel.kind == NAMED_PAIR)
        return variant_in_prose(row);
    return same(row->layout, "aos-padded") && duel.kind == ALIGNED_LAYOUTS ? phrase("AoS")
                                                                           : layout_words(row);
}

struct phrase span_words(const struct stretches *stretches, const struct stretch *stretch) {
    const struct phrase from = place_words(stretch->first.row, stretches->axis);
    const struct phrase to = place_words(stretch->last.row, stretches->axis);
    if (stretch->cases == 1)
        return phrase("at %s", to.text);
    if (stretches->count > 1 && stretch == stretches->all)
        return phrase("up to %s", to.text);
    if (stretches->count > 1 && stretch == &stretches->all[stretches->count - 1])
        return phrase("from %s on", from.text);
    return phrase("from %s to %s", from.text, to.text);
}

/* NULL if the outcome goes back and forth too often to tell in a title. */
static char *trend_sentence(struct slice curve, size_t run, struct duel duel) {
    enum { MOST_STRETCHES = 3 };
    const struct stretches found = stretches_of(curve, run, duel);
    char *text = NULL;
    unsigned cautions = 0;
    for (const struct stretch *at = found.all;
         at < found.all + found.count && found.count <= MOST_STRETCHES; at++) {
        const struct comparison pair =
            at->verdict == VERDICT_TIE ? at->last : winner_first(at->last);
        const struct phrase most = factor_phrase(at->most_lead);
        const char *const kernels = duel.kind == NAMED_PAIR      ? ""
                                    : duel.kind == TUNED_LAYOUTS ? "with tuned kernels, "
                                                                 : "with plain kernels, ";
        const bool is_first = at == found.all;
        extend(&text, "%s", is_first ? kernels : "; ");
        if (at->verdict != VERDICT_TIE)
            extend(&text, "%s %s%s %s (%s%s)", side_words(duel, pair.row).text,
                   is_first ? "beats " : "wins",
                   is_first ? side_words(duel, pair.baseline).text : "",
                   span_words(&found, at).text, most.text,
                   same(factor_phrase(at->least_lead).text, most.text) ? "" : " at most");
        else if (is_first)
            extend(&text, "%s and %s tie %s", side_words(duel, pair.baseline).text,
                   side_words(duel, pair.row).text, span_words(&found, at).text);
        else
            extend(&text, "they tie %s", span_words(&found, at).text);
        cautions |= at->cautions & (CAUTION_THROTTLED | CAUTION_CONVERTS);
    }
    if (text)
        extend(&text, "%s", caution_names(cautions).text);
    free(found.all);
    return text;
}

char *finding_of(struct slice slice, size_t run) {
    struct slice told = last_timed_case(slice, run);
    FOR_CASES (one, slice)
        if (one.entries->run == run && *one.entries->row->headline && slice.axis != AXIS_N)
            told = one;
    if (told.count == 0)
        return NULL;
    told.axis = slice.axis;
    const struct duels duels = all_duels(told);
    if (duels.count == 0)
        return NULL;
    const bool prefers_layouts =
        duel_in((struct duel){.kind = PLAIN_LAYOUTS}, told).row && !compares_patterns(told);
    const struct duel duel = prefers_layouts ? (struct duel){.kind = PLAIN_LAYOUTS} : duels.all[0];
    char *const trend = trend_sentence(slice, run, duel);
    const struct comparison pair = duel_in(duel, told);
    return trend || !row_is_ok(pair.row) || !row_is_ok(pair.baseline)
               ? trend
               : placed_sentence(&pair, slice.axis);
}

void add_sentence(char **paragraph, char *sentence) {
    if (!sentence)
        return;
    /* A name from code, such as thrust::sort or x, keeps its case. */
    const size_t letters = strspn(sentence, "abcdefghijklmnopqrstuvwxyz");
    if (letters > (*sentence != 'a') && strchr(" ,", sentence[letters]))
        *sentence += 'A' - 'a';
    extend(paragraph, "%s%s.", *paragraph ? " " : "", sentence);
    free(sentence);
}
