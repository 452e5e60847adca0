#include "table/reasons.h"

#include <math.h>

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

static bool is_modelled(const struct row *row) {
    const size_t counts[] = {row->model_load_requests, row->model_load_sectors,
                             row->model_dram_bytes, row->useful_bytes};
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        if (counts[i] == 0 || counts[i] == NO_COUNT)
            return false;
    return true;
}

static double sectors_a_request(const struct row *row) {
    return (double)row->model_load_sectors / (double)row->model_load_requests;
}

static double percent_used(const struct row *row) {
    return 100 * (double)row->useful_bytes / (double)row->model_dram_bytes;
}

char *model_reason(const struct comparison *comparison) {
    const struct row *const row = comparison->row, *const baseline = comparison->baseline;
    if (!is_modelled(row) || !is_modelled(baseline))
        return NULL;
    return text_of("predicted: %.3g against %.3g sectors a request; %.0f%% against %.0f%% of DRAM "
                   "bytes are used",
                   sectors_a_request(row), sectors_a_request(baseline), percent_used(row),
                   percent_used(baseline));
}

char *allocation_reason(const struct comparison *comparison) {
    if (!same(comparison->differs, "allocation") || verdict_of(comparison->speedup) == VERDICT_TIE)
        return NULL;
    const double cost = fabs(comparison->baseline->median_ms - comparison->row->median_ms);
    return text_of("allocation costs %s a call", time_phrase(cost).text);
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
                       edge->count, case_phrase(last_upset->row, COLUMNS_IN_ALL).text,
                       comparison_caution(last_upset) ? " (flagged)" : "");
    if (!thorough)
        return NULL;
    return text_of("no crossover in %zu cases; the closest is %s at %s", edge->count,
                   verdict_phrase(closest->speedup).text,
                   case_phrase(closest->row, COLUMNS_IN_ALL).text);
}

static double ms_a_record(const struct row *row) {
    return row->median_ms / (double)row->n;
}

/* Whether a comparison shows what plain kernels gain from this conversion. */
static bool gains_from(const struct comparison *gain, const struct row *conversion) {
    return same(gain->differs, "layout") && same(gain->row->tuning, "plain") &&
           gain->row->record_bytes == conversion->record_bytes &&
           same(phrase("%s-to-%s", gain->baseline->layout, gain->row->layout).text,
                conversion->workload);
}

char *payback_reason(const struct comparisons *comparisons, const struct row *conversion) {
    enum { MOST_EXPERIMENTS = 5 };
    if (!strstr(conversion->workload, "-to-"))
        return NULL;
    char *text = NULL;
    const char *last_named = "";
    for (size_t e = 0, named = 0; e < comparisons->edge_count && named < MOST_EXPERIMENTS; e++) {
        const struct comparison *const gain = comparisons->edges[e].headline;
        if (!gains_from(gain, conversion) || same(gain->row->experiment, last_named))
            continue;
        last_named = gain->row->experiment;
        extend(&text, "%s", named++ ? ", " : "plain passes that repay it: ");
        const double saving = ms_a_record(gain->baseline) - ms_a_record(gain->row);
        if (verdict_of(gain->speedup) == VERDICT_FASTER)
            extend(&text, "%.0f of %s", ceil(ms_a_record(conversion) / saving),
                   gain->row->experiment);
        else
            extend(&text, "never for %s", gain->row->experiment);
    }
    return text;
}
