#include "lib/analysis/prose/why.h"

#include <math.h>

#include "lib/model/cost.h"

char *chain_reason(const struct comparisons *comparisons, const struct comparison *whole) {
    const struct chain chain = chain_of(comparisons, whole);
    char *text = NULL;
    for (size_t i = 0; i < chain.count; i++) {
        const double factor = chain.steps[i].speedup.value;
        extend(&text, "%s%s %s×", i ? ", " : "steps: ", chain.steps[i].differs,
               number_phrase(factor).text);
        /* The steps multiply, so their shares are shares of the logarithm. */
        if (verdict_of(whole->speedup) != VERDICT_TIE)
            extend(&text, " (%ld%%)", lround(100 * log(factor) / log(whole->speedup.value)));
    }
    return text;
}

char *main_cause(const struct comparisons *comparisons, const struct comparison *whole) {
    const struct chain chain = chain_of(comparisons, whole);
    const int direction = verdict_of(whole->speedup);
    const struct comparison *largest = chain.steps;
    for (size_t i = 0; i < chain.count; i++)
        if (direction * (chain.steps[i].speedup.value - largest->speedup.value) > 0)
            largest = &chain.steps[i];
    if (chain.count == 0 || direction == VERDICT_TIE)
        return NULL;
    return text_of("the main cause is the %s (%s)", largest->differs,
                   factor_phrase(lead_of(largest->speedup)).text);
}

static const struct {
    enum column_id column;
    const char *verb, *unit;
} traffic_words[] = {
    [DRAM_BYTES] = {COLUMN_model_dram_bytes, "moves", "bytes of DRAM"},
    [STORE_SECTORS] = {COLUMN_model_store_sectors, "stores into", "sectors"},
    [LOAD_SECTORS] = {COLUMN_model_load_sectors, "loads from", "sectors"},
};

static struct amounts per_record(const struct row *row) {
    struct amounts amounts;
    for (size_t kind = 0; kind < TRAFFIC_KINDS; kind++) {
        const size_t count = count_of(row, traffic_words[kind].column);
        amounts.of[kind] = count == NO_COUNT ? NAN : (double)count / (double)row->n;
    }
    return amounts;
}

char *model_reason(const struct comparison *comparison) {
    const struct comparison pair = winner_first(*comparison);
    const struct amounts slower = per_record(pair.baseline), faster = per_record(pair.row);
    const enum traffic_kind cause = limiting_kind(slower, faster);
    if (cause == TRAFFIC_KINDS || !has_ratio(&pair) || verdict_of(pair.speedup) == VERDICT_TIE)
        return NULL;
    const bool share_a_layout = same(layout_words(pair.baseline).text, layout_words(pair.row).text);
    struct phrase (*const name)(const struct row *) =
        share_a_layout ? variant_in_prose : layout_words;
    return text_of("by the model, %s %s %.4g %s per record, and %s %.4g", name(pair.baseline).text,
                   traffic_words[cause].verb, slower.of[cause], traffic_words[cause].unit,
                   name(pair.row).text, faster.of[cause]);
}

char *allocation_reason(const struct comparison *comparison) {
    if (!same(comparison->differs, "allocation") || verdict_of(comparison->speedup) == VERDICT_TIE)
        return NULL;
    const double cost = fabs(comparison->baseline->median_ms - comparison->row->median_ms);
    return text_of("allocation costs %s per call", time_phrase(cost).text);
}

char *crossover_reason(const struct edge *edge, bool thorough) {
    const enum verdict usual = verdict_of(edge->headline->speedup);
    if (usual == VERDICT_TIE || !has_ratio(edge->headline) || edge->count < 2)
        return NULL;
    const struct comparison *closest = edge->headline, *last_upset = NULL;
    size_t upsets = 0;
    for (const struct comparison *at = edge->cases; at < edge->cases + edge->count; at++) {
        if (!has_ratio(at) || (!thorough && comparison_caution(at)))
            continue;
        if (usual * (at->speedup.value - closest->speedup.value) < 0)
            closest = at;
        if (usual * verdict_of(at->speedup) < 0) {
            last_upset = at;
            upsets++;
        }
    }
    const struct row *const loser =
        usual == VERDICT_FASTER ? edge->headline->baseline : edge->headline->row;
    if (last_upset)
        return text_of("crossover: %s wins %zu of %zu cases, up to %s%s", loser->variant, upsets,
                       edge->count, case_phrase(last_upset->row).text,
                       comparison_caution(last_upset) ? " (flagged)" : "");
    if (!thorough)
        return NULL;
    return text_of("no crossover in %zu cases; the closest is %s at %s", edge->count,
                   verdict_phrase(closest->speedup).text, case_phrase(closest->row).text);
}

static double ms_per_record(const struct row *row) {
    return row->median_ms / (double)row->n;
}

char *payback_reason(const struct headlines *headlines, const struct row *conversion) {
    double fewest = INFINITY, most = 0;
    for (size_t h = 0; h < headlines->count; h++) {
        const struct comparison gain = layouts_in(headlines->all[h].at, "plain");
        if (!has_ratio(&gain) || verdict_of(gain.speedup) != VERDICT_FASTER ||
            gain.row->record_bytes != conversion->record_bytes ||
            !same(phrase("%s-to-%s", gain.baseline->layout, gain.row->layout).text,
                  conversion->workload))
            continue;
        const double passes = ceil(ms_per_record(conversion) /
                                   (ms_per_record(gain.baseline) - ms_per_record(gain.row)));
        fewest = fmin(fewest, passes);
        most = fmax(most, passes);
    }
    if (most == 0)
        return NULL;
    return text_of("%s%.0f %s it where plain %s wins",
                   fewest < most ? phrase("%.0f to ", fewest).text : "", most,
                   most > 1 ? "passes repay" : "pass repays", layout_words(conversion).text);
}
