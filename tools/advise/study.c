#include "tools/advise/study.h"

#include <math.h>
#include <stdlib.h>

#include "lib/base/text.h"
#include "tools/advise/declaration.h"

enum { FAVOURITES = 10 };

/* The last term orders what would be ties. */
static double cost_of(struct traffic traffic) {
    const double loaded = (double)traffic.load_sectors, stored = (double)traffic.store_sectors;
    return traffic_cost((double)traffic.dram_bytes, loaded, stored) +
           (traffic_cost(0, loaded, 0) + traffic_cost(0, 0, stored)) / 50;
}

static int by_cost(const void *left, const void *right) {
    const struct score *const a = left, *const b = right;
    if (a->predicted_cost != b->predicted_cost)
        return a->predicted_cost < b->predicted_cost ? -1 : 1;
    return compare_counts(a->candidate, b->candidate);
}

struct scores predict_scores(const struct study *study) {
    struct scores scores = {0};
    for (size_t c = 0; c < study->candidates.count; c++) {
        if (study->candidates.all[c].original != c)
            continue;
        struct score score = {.candidate = c, .total_ms = {NAN, NAN, NAN}, .conversion_ms = NAN};
        for (size_t k = 0; k < study->workload->count; k++) {
            const struct pass pass = pass_of_kernel(
                &study->workload->kernels[k], &study->candidates.all[c].layout, study->workload->n);
            score.predicted[k] = model_update(&pass);
            score.predicted_cost +=
                study->workload->kernels[k].weight * cost_of(score.predicted[k]);
            score.kernel_ms[k] = NAN;
        }
        APPEND(scores.all, scores.count, score);
    }
    if (scores.all)
        qsort(scores.all, scores.count, sizeof *scores.all, by_cost);
    return scores;
}

struct scores shortlist(const struct study *study, struct scores predicted, size_t wanted) {
    const size_t soa = find_candidate(&study->candidates, "", "soa");
    struct scores kept = {0};
    for (size_t i = 0; i < predicted.count; i++) {
        const size_t c = predicted.all[i].candidate;
        if (i < FAVOURITES || c <= DECLARED_SORTED || c == soa || c == study->current ||
            c == wanted)
            APPEND(kept.all, kept.count, predicted.all[i]);
    }
    return kept;
}

const struct score *score_of(struct scores scores, size_t candidate) {
    for (size_t i = 0; i < scores.count; i++)
        if (scores.all[i].candidate == candidate)
            return &scores.all[i];
    return NULL;
}

/* How much of what the model kernels save can count for the traced kernel that k is part of. It
 * gets no faster than the best of them, unless it already is, as it runs from the cache. */
static double believable_share(const struct study *study, struct scores scores, size_t k) {
    const double least_to_gain = 0.2;
    const struct kernel *const kernels = study->workload->kernels;
    const struct score *const current = score_of(scores, study->current);
    double measured_ms = 0, now_ms = 0, best_ms = 0;
    for (size_t part = 0; part < study->workload->count; part++) {
        if (part != k && (kernels[k].rank == 0 || kernels[part].rank != kernels[k].rank))
            continue;
        double fastest_ms = INFINITY;
        for (size_t i = 0; i < scores.count; i++)
            fastest_ms = fmin(fastest_ms, scores.all[i].kernel_ms[part]);
        measured_ms += kernels[part].measured_ms;
        now_ms += kernels[part].weight * current->kernel_ms[part];
        best_ms += kernels[part].weight * fastest_ms;
    }
    const double room_ms = fmax(measured_ms - best_ms, least_to_gain * measured_ms);
    return fmin(fmin(1, measured_ms / now_ms), room_ms / (now_ms - best_ms));
}

void add_up(const struct study *study, struct scores *scores) {
    const struct workload *const workload = study->workload;
    const struct score *const current = score_of(*scores, study->current);
    double unexplained_ms = workload->program_ms;
    for (size_t k = 0; k < workload->count; k++) {
        scores->weights[k] = workload->kernels[k].weight;
        if (workload->kernels[k].measured_ms > 0) {
            scores->weights[k] *= believable_share(study, *scores, k);
            unexplained_ms -= scores->weights[k] * current->kernel_ms[k];
        }
    }
    for (struct score *score = scores->all; score < scores->all + scores->count; score++) {
        score->total_ms = (struct interval){unexplained_ms, unexplained_ms, unexplained_ms};
        for (size_t k = 0; k < workload->count; k++) {
            score->total_ms.value += scores->weights[k] * score->kernel_ms[k];
            score->total_ms.low += scores->weights[k] * score->kernel_low_ms[k];
            score->total_ms.high += scores->weights[k] * score->kernel_high_ms[k];
        }
    }
}

const struct kernel *slowed_kernel(const struct study *study, const struct score *score,
                                   const struct score *current) {
    const double slower = 1.05, launch_ms = 0.002;
    for (size_t k = 0; k < study->workload->count && study->workload->is_traced; k++)
        if (isnan(score->kernel_ms[k])
                ? cost_of(score->predicted[k]) > slower * cost_of(current->predicted[k])
                : score->kernel_low_ms[k] > slower * current->kernel_high_ms[k] + launch_ms)
            return &study->workload->kernels[k];
    return NULL;
}

static int by_time(const void *left, const void *right) {
    const struct score *const a = left, *const b = right;
    const double first = fmin(a->total_ms.value, INFINITY),
                 second = fmin(b->total_ms.value, INFINITY);
    return (first > second) - (first < second);
}

void rank_by_time(struct scores scores) {
    qsort(scores.all, scores.count, sizeof *scores.all, by_time);
}
