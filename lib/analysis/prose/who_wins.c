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

/* Neighbouring cases with one outcome. */
struct stretch {
    enum verdict verdict;
    struct comparison first, last;
    double least, most; /* of the winner's lead */
    size_t cases;
    bool converts; /* in one of them, a side copies its data into another layout */
};

struct stretches {
    struct stretch *all;
    size_t count;
    unsigned cautions;
};

static struct stretches stretches_of(struct slice curve, size_t run, const char *tuning) {
    struct stretches found = {0};
    FOR_CASES (one, curve) {
        const struct comparison pair = layouts_in(one, tuning);
        if (one.entries->run != run || !has_ratio(&pair) || is_too_noisy(pair.speedup))
            continue;
        if (found.count == 0 || found.all[found.count - 1].verdict != verdict_of(pair.speedup))
            APPEND(found.all, found.count,
                   (struct stretch){verdict_of(pair.speedup), pair, pair, INFINITY, 0, 0, false});
        struct stretch *const stretch = &found.all[found.count - 1];
        stretch->last = pair;
        stretch->least = fmin(stretch->least, lead_of(pair.speedup));
        stretch->most = fmax(stretch->most, lead_of(pair.speedup));
        stretch->cases++;
        found.cautions |= cautions_in(&pair) & CAUTION_THROTTLED;
        stretch->converts = stretch->converts || cautions_in(&pair) & CAUTION_CONVERTS;
    }
    return found;
}

bool outcome_changes(struct slice curve, size_t run, const char *tuning) {
    const struct stretches found = stretches_of(curve, run, tuning);
    free(found.all);
    return found.count > 1;
}

/* "SoA wins WHERE (4.3× at most)" */
static struct phrase outcome_words(const struct stretch *stretch, const char *where) {
    if (stretch->verdict == VERDICT_TIE)
        return phrase("%s and %s tie %s", layout_words(stretch->last.baseline).text,
                      layout_words(stretch->last.row).text, where);
    const struct phrase least = factor_phrase(stretch->least), most = factor_phrase(stretch->most);
    return phrase("%s wins %s (%s%s)", layout_words(winner_first(stretch->last).row).text, where,
                  most.text, same(least.text, most.text) ? "" : " at most");
}

static struct phrase span_words(const struct stretches *found, size_t number, enum axis axis) {
    const struct stretch *const stretch = &found->all[number];
    const struct phrase from = place_words(stretch->first.row, axis),
                        to = place_words(stretch->last.row, axis);
    if (stretch->cases == 1)
        return phrase("at %s", to.text);
    if (found->count > 1 && number == 0)
        return phrase("up to %s", to.text);
    return found->count > 1 && number + 1 == found->count
               ? phrase("from %s on", from.text)
               : phrase("from %s to %s", from.text, to.text);
}

/* For an outcome that goes back and forth. */
static void add_counts(char **text, const struct stretches *found) {
    struct stretch totals[3] = {{0}};
    size_t cases = 0;
    for (const struct stretch *at = found->all; at < found->all + found->count; at++) {
        struct stretch *const total = &totals[VERDICT_FASTER - at->verdict];
        *total = (struct stretch){at->verdict,
                                  at->first,
                                  at->last,
                                  total->cases ? fmin(total->least, at->least) : at->least,
                                  fmax(total->most, at->most),
                                  total->cases + at->cases,
                                  total->converts || at->converts};
        cases += at->cases;
    }
    for (size_t t = 0, told = 0; t < COUNT_OF(totals); t++)
        if (totals[t].cases > 0) {
            const struct phrase where = told
                                            ? phrase("in %zu", totals[t].cases)
                                            : phrase("in %zu of %zu cases", totals[t].cases, cases);
            extend(text, "%s %s", told++ ? ";" : "", outcome_words(&totals[t], where.text).text);
        }
}

char *trend_sentence(struct slice curve, size_t run, const char *tuning) {
    enum { MOST_STRETCHES = 3 };
    const struct stretches found = stretches_of(curve, run, tuning);
    if (found.count == 0)
        return NULL;
    char *text = text_of("with %s kernels,", tuning);
    if (found.count > MOST_STRETCHES)
        add_counts(&text, &found);
    for (size_t s = 0; s < found.count && found.count <= MOST_STRETCHES; s++)
        extend(&text, "%s %s%s", s ? ";" : "",
               outcome_words(&found.all[s], span_words(&found, s, curve.axis).text).text,
               found.all[s].converts ? ", by converting where that is faster" : "");
    extend(&text, "%s", caution_names(found.cautions).text);
    free(found.all);
    return text;
}

static double interest_of(const struct comparison *comparison) {
    const double several = 1e30, unresolved = 1e20;
    return (same(comparison->differs, "several") ? several : 1) *
           (has_ratio(comparison) ? lead_of(comparison->speedup)
                                  : is_resolved(winner_first(*comparison).baseline) * unresolved);
}

struct comparisons answers_in(struct slice one_case) {
    struct comparisons all = compare_in(one_case), answers = {0};
    const struct comparison *best = all.all;
    for (const struct comparison *at = all.all; at < all.all + all.count; at++) {
        if (same(at->row->answers, at->baseline->variant))
            APPEND(answers.all, answers.count, *at);
        best = interest_of(at) > interest_of(best) ? at : best;
    }
    if (answers.count == 0 && best && !compares_layouts(one_case))
        APPEND(answers.all, answers.count, *best);
    free_comparisons(&all);
    return answers;
}

char *finding_of(struct slice slice, size_t run) {
    struct slice last = last_timed_case(slice, run);
    if (last.count == 0)
        return NULL;
    last.axis = slice.axis;
    FOR_CASES (one, slice)
        if (one.entries->run == run && *one.entries->row->headline && compares_patterns(one))
            last = one;
    /* Small sizes say little about layouts. */
    const struct slice told = slice.axis == AXIS_N ? last : slice;
    char *text = trend_sentence(told, run, "plain");
    text = text ? text : trend_sentence(told, run, "tuned");
    struct comparisons answers = answers_in(last);
    if (!text && answers.count > 0)
        text = placed_sentence(&answers.all[answers.count - 1], slice.axis);
    free_comparisons(&answers);
    const struct comparison layouts = layouts_in(last, "plain"); /* too noisy for a trend */
    return text || !has_ratio(&layouts) ? text : placed_sentence(&layouts, slice.axis);
}

void add_sentence(char **paragraph, char *sentence) {
    if (!sentence)
        return;
    /* A name from code, such as thrust::sort, keeps its case. */
    const size_t letters = strspn(sentence, "abcdefghijklmnopqrstuvwxyz");
    if (letters > 0 && strchr(" ,", sentence[letters]))
        *sentence += 'A' - 'a';
    extend(paragraph, "%s%s.", *paragraph ? " " : "", sentence);
    free(sentence);
}
