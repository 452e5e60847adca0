#include "lib/analysis/duels.h"

#include <math.h>

static const struct row *variant_in(struct slice one_case, const char *name) {
    FOR_ENTRIES (at, one_case)
        if (same(at->row->variant, name))
            return at->row;
    return NULL;
}

struct comparison duel_in(struct duel duel, struct slice one_case) {
    if (duel.kind == PLAIN_LAYOUTS || duel.kind == TUNED_LAYOUTS)
        return layouts_in(one_case, duel.kind == PLAIN_LAYOUTS ? "plain" : "tuned");
    const bool is_named = duel.kind == NAMED_PAIR;
    const struct row *const row =
        is_named ? variant_in(one_case, duel.variant) : layouts_in(one_case, "plain").row;
    const struct row *const baseline = is_named ? variant_in(one_case, duel.baseline)
                                                : fastest_in(one_case, "aos-padded", "plain");
    return row && baseline && row != baseline
               ? comparison_of(row, baseline, is_named ? "" : "layout")
               : (struct comparison){0};
}

static double interest_of(const struct comparison *comparison) {
    const double several = 1e30;
    const double unresolved = 1e20;
    const double gap = has_ratio(comparison)
                           ? lead_of(comparison->speedup)
                           : is_resolved(winner_first(*comparison).baseline) * unresolved;
    return (same(comparison->differs, "several") ? several : 1) * gap;
}

static struct duel named(const struct comparison *pair) {
    return (struct duel){NAMED_PAIR, pair->row->variant, pair->baseline->variant};
}

struct duels named_duels(struct slice one_case) {
    struct comparisons found = compare_in(one_case);
    struct duels duels = {.count = 0};
    const struct comparison *best = found.all;
    for (const struct comparison *at = found.all; at < found.all + found.count; at++) {
        if (same(at->row->answers, at->baseline->variant) && duels.count + NAMED_PAIR < MOST_DUELS)
            duels.all[duels.count++] = named(at);
        best = interest_of(at) > interest_of(best) ? at : best;
    }
    if (duels.count == 0 && best && !compares_layouts(one_case))
        duels.all[duels.count++] = named(best);
    free_comparisons(&found);
    return duels;
}

/* A duel of layouts takes the place of a named one of the same two variants. */
static size_t place_for(struct duels *duels, struct comparison pair) {
    for (size_t d = 0; d < duels->count; d++)
        if (duels->all[d].kind == NAMED_PAIR && same(duels->all[d].variant, pair.row->variant) &&
            same(duels->all[d].baseline, pair.baseline->variant))
            return d;
    return duels->count++;
}

struct duels all_duels(struct slice one_case) {
    struct duels duels = named_duels(one_case);
    for (enum duel_kind kind = PLAIN_LAYOUTS; kind < NAMED_PAIR; kind++) {
        const struct comparison pair = duel_in((struct duel){.kind = kind}, one_case);
        if (pair.row)
            duels.all[place_for(&duels, pair)] = (struct duel){.kind = kind};
    }
    return duels;
}

struct stretches stretches_of(struct slice curve, size_t run, struct duel duel) {
    struct stretches found = {.axis = curve.axis};
    FOR_CASES (one, curve) {
        const struct comparison pair = duel_in(duel, one);
        if (one.entries->run != run || !has_ratio(&pair) || is_too_noisy(pair.speedup))
            continue;
        const enum verdict verdict = verdict_of(pair.speedup);
        if (found.count == 0 || found.all[found.count - 1].verdict != verdict)
            APPEND(found.all, found.count, (struct stretch){verdict, pair, .least_lead = INFINITY});
        struct stretch *const stretch = &found.all[found.count - 1];
        stretch->last = pair;
        stretch->least_lead = fmin(stretch->least_lead, lead_of(pair.speedup));
        stretch->most_lead = fmax(stretch->most_lead, lead_of(pair.speedup));
        stretch->cases++;
        stretch->cautions |= cautions_in(&pair);
    }
    return found;
}
