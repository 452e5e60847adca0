#include "tools/report/gate.h"

#include <math.h>
#include <stdlib.h>

#include "lib/analysis/prose/number_format.h"

/* What two runs of the same code differ by, whatever their intervals say: an interval covers one
 * process on one card. */
static const double device_slack_ms = 0.005, host_slack_ms = 0.1;

/* Between two cards of one model, rows in random order differ by up to 12%. */
static const double random_percent_between_cards = 15;

enum trouble {
    FAILED,
    ENDED_EARLY,
    SLOWER,
    NOW_TAKES_TIME,
    MISSING,
    SKIPPED,
    HOST_SLOWER,
    TROUBLES
};
enum { MOST_NAMED = 10 };

struct tally {
    const struct gate *gate;
    bool is_one_card; /* for the run that is being judged */
    size_t counts[TROUBLES];
};

/* Every failure is named. */
static void report(struct tally *tally, enum trouble trouble, const char *what,
                   const struct run *run, const struct row *row) {
    if (tally->counts[trouble]++ >= MOST_NAMED && trouble != FAILED && !tally->gate->names_all)
        return;
    const bool has_note = *row->note && trouble != MISSING;
    notice("%s in %s: %s/%s at %s%s%s", what, run->name, row->experiment, row->variant,
           case_phrase(row).text, has_note ? ": " : "", has_note ? row->note : "");
}

/* Decides whether two runs are from one card, and says what the gate then asks of them. */
static bool choose_rule(const struct gate *gate, const struct run *reference,
                        const struct run *run) {
    const struct row *const a = reference->rows, *const b = run->rows;
    const bool is_one_model = same(a->device, b->device), knows_cards = *a->card && *b->card;
    const bool is_cpu = !*a->compute_capability; /* it has no card, and only the host's times */
    const bool is_one_card = gate->same_card || same(a->run_id, b->run_id) ||
                             (is_one_model && (is_cpu || (knows_cards && same(a->card, b->card))));
    const double percent = gate->tolerated_percent;
    if (is_one_card || is_cpu)
        notice("gate for %s, as %s: any row may be %g%% slower", run->brief,
               is_cpu ? "a CPU" : "one card", percent);
    else
        notice("gate for %s, as two cards: ordered rows may be %g%% slower and random ones %g%%; "
               "rows that time the host or its link are only listed%s",
               run->brief, percent, fmax(percent, random_percent_between_cards),
               is_one_model && !knows_cards
                   ? ". A file does not record its card: if they are the same, pass --same-card"
                   : "");
    return is_one_card || is_cpu;
}

static void judge_times(struct tally *tally, const struct run *run, const struct row *before,
                        const struct row *now) {
    const bool includes_host = same(before->timing, TIMING_HOST) || same(now->timing, TIMING_HOST);
    const double lost_ms = now->median_ms - before->median_ms;
    if (row_is_under_resolution(now) || lost_ms <= device_slack_ms ||
        now->low_ms <= before->high_ms)
        return;
    const double percent = 100 * lost_ms / before->median_ms;
    double limit = tally->gate->tolerated_percent;
    if (!tally->is_one_card && !includes_host && same(now->order, ORDER_IS_RANDOM))
        limit = fmax(limit, random_percent_between_cards);
    if (row_is_under_resolution(before))
        report(tally, NOW_TAKES_TIME,
               phrase("from under resolution to %s", time_phrase(now->median_ms).text).text, run,
               now);
    else if (percent <= limit || (includes_host && lost_ms <= host_slack_ms))
        return;
    else if (includes_host && !tally->is_one_card)
        report(tally, HOST_SLOWER, phrase("not gated: slower by %.1f%%", percent).text, run, now);
    else
        report(tally, SLOWER, phrase("slower by %.1f%%", percent).text, run, now);
}

static void judge_run(struct tally *tally, const struct run *reference, const struct run *run) {
    if (run_ended_early(run)) {
        tally->counts[ENDED_EARLY]++;
        notice("%s ended early, after %zu of its %zu cases", run->name, run->count,
               run->rows->planned_rows);
    }
    if (run != reference && !isnan(tally->gate->tolerated_percent))
        tally->is_one_card = choose_rule(tally->gate, reference, run);
    for (const struct row *row = run->rows; row < run->rows + run->count; row++)
        if (row_failed(row))
            report(tally, FAILED, "failed", run, row);
        else if (!row_is_ok(row) && run != reference)
            report(tally, SKIPPED, "skipped", run, row);
    const struct row **const sorted = rows_by_key(run);
    for (size_t i = 0; i < reference->count && run != reference; i++) {
        const struct row *const before = &reference->rows[i];
        const struct row *const now = find_row(sorted, run->count, before);
        if (!now)
            report(tally, MISSING, "missing", run, before);
        else if (row_is_ok(before) && row_is_ok(now) && !isnan(tally->gate->tolerated_percent))
            judge_times(tally, run, before, now);
    }
    free(sorted);
}

bool has_a_broken_run(const struct runs *runs) {
    for (const struct run *run = runs->all; run < runs->all + runs->count; run++)
        if (run_ended_early(run) || any_failed(run))
            return true;
    return false;
}

bool passes_gate(const struct runs *runs, const struct gate *gate) {
    static const char *const names[] = {"failed",
                                        "ended early",
                                        "slower",
                                        "no longer under resolution",
                                        "missing",
                                        "skipped",
                                        "slower on the host and not gated"};
    struct tally tally = {.gate = gate};
    for (size_t r = 0; r < runs->count; r++)
        judge_run(&tally, &runs->all[0], &runs->all[r]);

    const bool is_set = gate->require_all || !isnan(gate->tolerated_percent);
    char *counts = NULL;
    bool passes = true, hides = false;
    for (enum trouble trouble = FAILED; trouble < TROUBLES; trouble++) {
        const size_t count = tally.counts[trouble];
        if (count == 0)
            continue;
        extend(&counts, "%s%zu %s", counts ? ", " : "", count, names[trouble]);
        passes = passes &&
                 (!is_set || trouble == HOST_SLOWER || (trouble >= MISSING && !gate->require_all));
        hides = hides || (trouble != FAILED && count > MOST_NAMED && !gate->names_all);
    }
    if (counts || is_set)
        notice("%s%s%s%s",
               !is_set  ? ""
               : passes ? "the gate passes"
                        : "the gate fails",
               is_set && counts ? ": " : "", counts ? counts : "",
               hides ? " (--all names each)" : "");
    free(counts);
    return passes;
}
