#include "tools/advise/choices.h"

#include <math.h>

#include "lib/analysis/prose/number_format.h"
#include "tools/advise/declaration.h"
#include "tools/advise/proxies.h"

/* Of the layouts this close to the fastest, the simplest is taken. */
static const double as_good_within = 1.015;
static const double enough_of_the_gain = 0.85; /* of the time that the best choice saves */

static const struct candidate *candidate_of(const struct study *study, const struct score *score) {
    return &study->candidates.all[score->candidate];
}

static bool gains(const struct score *score, const struct score *current) {
    return score && verdict_of(speedup_of(score->total_ms, current->total_ms)) == VERDICT_FASTER;
}

static double handicapped_ms(const struct study *study, const struct score *score) {
    return score->total_ms.value * handicap_of(study->record, &candidate_of(study, score)->layout);
}

/* Among the candidates from `first` to `last`; NULL if none gains. */
static const struct score *best_among(const struct study *study, struct scores ranked, size_t first,
                                      size_t last) {
    const struct score *const current = score_of(ranked, study->current),
                              *const end = ranked.all + ranked.count, *best = NULL;
    double fastest_ms = INFINITY;
    for (int pass = 0; pass < 2; pass++)
        for (const struct score *score = ranked.all; score < end; score++) {
            if (score->candidate < first || score->candidate > last || !gains(score, current) ||
                slowed_kernel(study, score, current))
                continue;
            fastest_ms = fmin(fastest_ms, handicapped_ms(study, score));
            if (pass == 1 && handicapped_ms(study, score) <= as_good_within * fastest_ms &&
                (!best || score->candidate < best->candidate))
                best = score;
        }
    return best;
}

static size_t working_set(const struct study *study, const struct score *score, size_t k) {
    const struct pass pass = pass_of_kernel(
        &study->workload->kernels[k], &candidate_of(study, score)->layout, study->workload->n);
    return model_working_set(&pass);
}

static struct amounts amounts_of(struct traffic traffic) {
    return (struct amounts){{[DRAM_BYTES] = (double)traffic.dram_bytes,
                             [STORE_SECTORS] = (double)traffic.store_sectors,
                             [LOAD_SECTORS] = (double)traffic.load_sectors}};
}

/* The one thing that differs clearly, in the direction of the result; "" if the model has none. */
static struct phrase cause_of(const struct study *study, size_t cache_bytes,
                              const struct score *best, const struct score *current, size_t k) {
    const double clearly = 1.15, n = (double)study->workload->n;
    const struct amounts before = amounts_of(current->predicted[k]),
                         after = amounts_of(best->predicted[k]);
    const size_t used_before = working_set(study, current, k),
                 used_after = working_set(study, best, k);
    if (study->workload->kernels[k].order == ORDER_RANDOM && used_after < cache_bytes &&
        used_before > cache_bytes)
        return phrase("what it uses is now %s MB in place of %s, which fits L2",
                      number_phrase((double)used_after / 1e6).text,
                      number_phrase((double)used_before / 1e6).text);
    static const char *const names[] = {[DRAM_BYTES] = "bytes of DRAM",
                                        [STORE_SECTORS] = "stored sectors",
                                        [LOAD_SECTORS] = "loaded sectors"};
    const enum traffic_kind cause = limiting_kind(before, after);
    if (cause < TRAFFIC_KINDS)
        return phrase("by the model, %.3g %s per record in place of %.3g", after.of[cause] / n,
                      names[cause], before.of[cause] / n);
    if ((double)used_before > clearly * (double)used_after)
        return phrase("what it uses lies in %s MB in place of %s",
                      number_phrase((double)used_after / 1e6).text,
                      number_phrase((double)used_before / 1e6).text);
    return (struct phrase){""};
}

static void print_reason(FILE *out, const struct study *study, struct scores ranked,
                         const struct score *best) {
    const struct score *const current = score_of(ranked, study->current);
    size_t top = 0;
    for (size_t k = 1; k < study->workload->count; k++)
        if (ranked.weights[k] * (current->kernel_ms[k] - best->kernel_ms[k]) >
            ranked.weights[top] * (current->kernel_ms[top] - best->kernel_ms[top]))
            top = k;
    const struct phrase cause = cause_of(study, ranked.cache_bytes, best, current, top);
    fprintf(out, "   Why: %s gains most, from %s to %s%s%s.\n", study->workload->kernels[top].name,
            time_phrase(current->kernel_ms[top]).text, time_phrase(best->kernel_ms[top]).text,
            *cause.text ? ":\n     " : "", cause.text);
}

static void print_reservations(FILE *out, const struct study *study, struct scores ranked) {
    const struct workload *const workload = study->workload;
    const struct score *const current = score_of(ranked, study->current);
    if (!workload->is_traced)
        return;
    if (gains(ranked.all, current) && slowed_kernel(study, ranked.all, current))
        fprintf(
            out, "%s has the lowest total, but would slow %s. Only --try can tell if it pays.\n",
            candidate_of(study, ranked.all)->name, slowed_kernel(study, ranked.all, current)->name);
}

enum effort { DECLARATION, LAYOUT, EFFORTS };
static const char *const efforts[] = {"change the declaration", "change the layout"};

static void print_choice(FILE *out, const struct study *study, struct scores ranked,
                         enum effort effort, const struct score *score) {
    const struct score *const current = score_of(ranked, study->current);
    fprintf(out, "%d. %c%s: ", effort + 1, 'A' + *efforts[effort] - 'a', efforts[effort] + 1);
    if (!score) {
        fputs("no gain.\n", out);
        return;
    }
    fprintf(out, "%s, as %s.\n",
            verdict_phrase(speedup_of(score->total_ms, current->total_ms)).text,
            candidate_of(study, score)->name);
    if (effort == DECLARATION) {
        print_declaration(out, "     ", study->record, (enum declaration)score->candidate);
    } else {
        describe_layout(out, "     ", study->record, &candidate_of(study, score)->layout);
        fprintf(out,
                "     coalesce::ptr<%s> p;   // in place of %s *p, with the header from --emit\n",
                study->record->name, study->record->name);
    }
    print_reason(out, study, ranked, score);
}

size_t print_choices(FILE *out, const struct study *study, struct scores ranked) {
    const struct score *const current = score_of(ranked, study->current);
    const struct score *const choices[] = {
        best_among(study, ranked, AS_DECLARED, DECLARED_SORTED),
        best_among(study, ranked, DECLARED_SORTED + 1, SIZE_MAX)};
    double most_saved = 0;
    for (enum effort effort = DECLARATION; effort < EFFORTS; effort++)
        most_saved =
            fmax(most_saved,
                 choices[effort] ? current->total_ms.value - choices[effort]->total_ms.value : 0);
    const struct workload *const workload = study->workload;
    if (most_saved == 0) {
        if (workload->is_traced)
            fputs("Recommendation: change nothing until --try shows a gain. The model kernels show "
                  "none,\nbut your program may.\n",
                  out);
        else
            fprintf(out, "Recommendation: keep your layout (%s). No other is measurably faster.\n",
                    candidate_of(study, current)->name);
        print_reservations(out, study, ranked);
        return study->current;
    }
    fputs("Your choices, from the least work on:\n", out);
    const char *recommended = NULL;
    double share = 0;
    for (enum effort effort = DECLARATION; effort < EFFORTS; effort++) {
        print_choice(out, study, ranked, effort, choices[effort]);
        if (share < enough_of_the_gain && choices[effort]) {
            recommended = efforts[effort];
            share = (current->total_ms.value - choices[effort]->total_ms.value) / most_saved;
        }
    }
    fprintf(out, "\nRecommendation: %s, which gets %.0f%% of what the model kernels can save.\n",
            recommended, 100 * share);
    print_reservations(out, study, ranked);
    const struct score *const for_header = best_among(study, ranked, AS_DECLARED, SIZE_MAX);
    return for_header ? for_header->candidate : study->current;
}
