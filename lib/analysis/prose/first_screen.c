#include "lib/analysis/prose/first_screen.h"

#include <math.h>
#include <stdlib.h>

#include "lib/analysis/prose/who_wins.h"
#include "lib/analysis/prose/why.h"

static struct phrase marked_winner(const struct comparison *layouts, unsigned cautions) {
    if (!layouts->row)
        return phrase("-");
    const struct row *const lacking = row_is_ok(layouts->row) ? layouts->baseline : layouts->row;
    if (!row_is_ok(lacking))
        return phrase("%s %s", layout_words(lacking).text, lacking->status);
    const struct phrase marks = caution_marks(cautions);
    if (!has_ratio(layouts))
        return phrase("too quick to time");
    if (verdict_of(layouts->speedup) == VERDICT_TIE)
        return phrase("%s%s", is_too_noisy(layouts->speedup) ? "too noisy to tell" : "same speed",
                      marks.text);
    return phrase("%s, %s%s", layout_words(winner_first(*layouts).row).text,
                  factor_phrase(lead_of(layouts->speedup)).text, marks.text);
}

struct phrase winner_phrase(const struct comparison *layouts) {
    return marked_winner(layouts, cautions_in(layouts));
}

/* What becomes of a result when one side is replaced: "1.16×", "a tie" or the new winner. */
static struct phrase changed_to(const struct comparison *before, const struct comparison *after,
                                unsigned *cautions) {
    const enum verdict verdict = verdict_of(after->speedup);
    const unsigned further = cautions_in(after) & ~cautions_in(before) & ~CAUTION_CONVERTS;
    *cautions |= further;
    return phrase("%s%s",
                  verdict == VERDICT_TIE ? "a tie"
                  : verdict == verdict_of(before->speedup)
                      ? factor_phrase(lead_of(after->speedup)).text
                      : layout_words(winner_first(*after).row).text,
                  caution_marks(further).text);
}

/* Where alignas(16) alone changes the picture, that is said in place of the times. */
static struct phrase plain_cell(struct slice one_case, unsigned *cautions) {
    const double worth_telling = 1.25;
    const struct comparison layouts = layouts_in(one_case, "plain"), pair = winner_first(layouts);
    const struct phrase winner = winner_phrase(&layouts);
    const struct row *const aligned = fastest_in(one_case, "aos-padded", "plain");
    *cautions |= cautions_in(&layouts);
    if (!has_ratio(&layouts) || is_too_noisy(layouts.speedup))
        return winner;
    if (verdict_of(layouts.speedup) == VERDICT_TIE)
        return phrase("%s (%s)", winner.text, row_time_phrase(pair.row).text);
    if (!is_resolved(aligned) || aligned->median_ms * worth_telling > layouts.baseline->median_ms)
        return phrase("%s (%s → %s)", winner.text, row_time_phrase(pair.baseline).text,
                      row_time_phrase(pair.row).text);
    const struct comparison after = comparison_of(layouts.row, aligned, "layout");
    return phrase("%s; %s if aligned", winner.text, changed_to(&layouts, &after, cautions).text);
}

/* So is what converting on the way changes, or that the result rests on it. */
static struct phrase tuned_cell(struct slice one_case, unsigned *cautions) {
    const struct comparison layouts = layouts_in(one_case, "tuned");
    const unsigned marked = cautions_in(&layouts) & ~CAUTION_CONVERTS;
    const struct phrase winner = marked_winner(&layouts, marked);
    *cautions |= marked;
    if (!has_ratio(&layouts) || is_too_noisy(layouts.speedup))
        return winner;
    const char *const via = *layouts.row->via ? layouts.row->via : layouts.baseline->via;
    if (*via)
        return phrase("%s, via %s", winner.text, via);
    const struct row *const fastest = fastest_in(one_case, layouts.row->layout, "tuned");
    if (!is_resolved(fastest) || !*fastest->via)
        return phrase("%s (%s)", winner.text, row_time_phrase(winner_first(layouts).row).text);
    const struct comparison after = comparison_of(fastest, layouts.baseline, "layout");
    return phrase("%s; %s via %s", winner.text, changed_to(&layouts, &after, cautions).text,
                  fastest->via);
}

struct grid answer_grid(const struct headlines *headlines, unsigned *cautions) {
    bool any_tuned = false;
    for (size_t h = 0; h < headlines->count; h++)
        any_tuned = any_tuned || layouts_in(headlines->all[h].at, "tuned").row;
    struct grid grid = {.fits = SCREEN_COLUMNS};
    GRID_CELL(&grid, LAYOUT_QUESTION);
    GRID_CELL(&grid, "plain kernels");
    if (any_tuned)
        GRID_CELL(&grid, "both tuned");
    end_heading(&grid);
    for (const struct headline *at = headlines->all; at < headlines->all + headlines->count; at++) {
        if (!compares_layouts(at->at))
            continue;
        GRID_CELL(&grid, "  %s", at->words.text);
        GRID_CELL(&grid, "%s", plain_cell(at->at, cautions).text);
        if (any_tuned)
            GRID_CELL(&grid, "%s", tuned_cell(at->at, cautions).text);
    }
    return grid;
}

static char *with_reason(char *sentence, char *reason) {
    if (reason)
        extend(&sentence, "; %s", reason);
    free(reason);
    return sentence;
}

/* How the pair fares at the other widths of the curve. */
static char *range_reason(struct slice curve, const struct comparison *pair) {
    struct comparisons found = compare_in(curve);
    const struct comparison *first_win = NULL;
    for (const struct comparison *at = found.all; at < found.all + found.count; at++)
        if (same(at->row->variant, pair->row->variant) &&
            same(at->baseline->variant, pair->baseline->variant))
            first_win = verdict_of(at->speedup) != verdict_of(pair->speedup) ? NULL
                        : first_win                                          ? first_win
                                                                             : at;
    char *const text =
        first_win && verdict_of(pair->speedup) != VERDICT_TIE
            ? text_of("it wins from %s on", place_words(first_win->row, curve.axis).text)
            : NULL;
    free_comparisons(&found);
    return text;
}

static char *answering_sentence(const struct headlines *headlines, const struct headline *headline,
                                const struct comparison *pair, bool names_its_case) {
    const struct row *const winner = winner_first(*pair).row;
    char *const payback = payback_reason(headlines, winner);
    if (payback)
        return with_reason(text_of("converting takes %s%s", row_time_phrase(winner).text,
                                   caution_names(cautions_of(winner)).text),
                           payback);
    char *const core = pair_sentence(pair);
    char *text = names_its_case ? text_of("when a kernel %s, %s", headline->words.text, core)
                                : text_of("%s", core);
    free(core);
    text = with_reason(text, allocation_reason(pair));
    if (!same(pair->differs, "several"))
        return text;
    if (headline->curve.axis != AXIS_N)
        return with_reason(text, range_reason(headline->curve, pair));
    struct comparisons steps = compare_in(headline->at);
    text = with_reason(text, main_cause(&steps, pair));
    free_comparisons(&steps);
    return text;
}

static void add_trends(char **text, const struct headline *headline, bool names_its_case) {
    struct slice told = headline->curve.axis == AXIS_N ? headline->at : headline->curve;
    told.axis = headline->curve.axis;
    const struct comparison layouts = layouts_in(headline->at, "plain");
    char *const reason = layouts.row ? model_reason(&layouts) : NULL;
    if (names_its_case && told.axis != AXIS_SETTING && compares_layouts(headline->at))
        extend(text, "%sWhen a kernel %s:", *text ? " " : "", headline->words.text);
    add_sentence(text, trend_sentence(told, 0, "plain"));
    if (reason)
        add_sentence(text, text_of("at %s, %s", place_words(layouts.row, told.axis).text, reason));
    add_sentence(text, trend_sentence(told, 0, "tuned"));
    free(reason);
}

/* The table knows two layouts. This names any other that beats both. */
static char *third_layout_sentence(const struct headline *headline) {
    const struct comparison layouts = winner_first(layouts_in(headline->at, "plain"));
    const struct row *const fastest = fastest_in(headline->at, NULL, "plain");
    if (!has_ratio(&layouts) || !is_resolved(fastest))
        return NULL;
    const struct comparison pair = comparison_of(fastest, layouts.row, "layout");
    if (verdict_of(pair.speedup) != VERDICT_FASTER)
        return NULL;
    char *const core = pair_sentence(&pair), *const text = text_of("when a kernel %s, %s",
                                                                   headline->words.text, core);
    free(core);
    return text;
}

char *answer_of(const struct headlines *headlines, size_t first, bool in_full) {
    const size_t end = end_of_experiment(headlines, first);
    const bool has_one_curve = end == first + 1 || repeats_a_curve(headlines, end - 1);
    char *text = NULL;
    for (size_t h = first; h < end; h++) {
        const struct headline *const headline = &headlines->all[h];
        struct comparisons answers = answers_in(headline->at);
        for (size_t a = 0; a < answers.count; a++)
            add_sentence(&text,
                         answering_sentence(headlines, headline, &answers.all[a], end - first > 1));
        free_comparisons(&answers);
        if (in_full && !repeats_a_curve(headlines, h))
            add_trends(&text, headline, end - first > 1);
        if (!in_full && h == first && has_one_curve && headline->curve.axis == AXIS_SETTING &&
            outcome_changes(headline->curve, 0, "plain"))
            add_sentence(&text, trend_sentence(headline->curve, 0, "plain"));
        if (in_full || headline->curve.points == 1)
            add_sentence(&text, third_layout_sentence(headline));
    }
    return text;
}

struct phrase question_of(const struct row *row) {
    return *row->question ? phrase("%s", row->question)
                          : phrase("What does %s show?", row->experiment);
}

struct phrase run_phrase(const struct run *run) {
    size_t ok = 0, failed = 0;
    for (size_t i = 0; i < run->count; i++) {
        ok += row_is_ok(&run->rows[i]);
        failed += row_failed(&run->rows[i]);
    }
    const struct phrase text =
        phrase("%s%zu ok, %zu skipped, %zu failed",
               run_ended_early(run)
                   ? phrase("only %zu of %zu cases; ", run->count, run->rows->planned_rows).text
                   : "",
               ok, run->count - ok - failed, failed);
    const struct row first = run->count ? run->rows[0] : unknown_row();
    const double share = first.copy_gb_per_s / first.peak_gb_per_s;
    if (isnan(first.copy_gb_per_s))
        return text;
    return phrase("%s; a copy runs at %s GB/s%s", text.text,
                  number_phrase(first.copy_gb_per_s).text,
                  isfinite(share) ? phrase(", %.0f%% of peak", 100 * share).text : "");
}

static struct phrase build_note(const struct run *run) {
    const char *const flags = run->count ? run->rows->build_flags : "";
    const bool from_ptx = has_word(flags, BUILD_FROM_PTX),
               no_bulk = has_word(flags, BUILD_NO_BULK_COPIES);
    if (!from_ptx && !no_bulk)
        return (struct phrase){""};
    return phrase(" The kernels were built for %s%s%s.", run->rows->target,
                  from_ptx ? ", and the driver compiled their PTX" : "",
                  no_bulk ? "; the tuned ones use no bulk copies" : "");
}

void print_footnotes(FILE *out, unsigned cautions, enum text_format format) {
    for (unsigned c = 0; c < CAUTION_COUNT; c++)
        if (cautions >> c & 1)
            print_paragraph(out, caution_footnote(c).text, SCREEN_COLUMNS, format);
}

/* One line for each experiment on access patterns: its first headline's widest answer. */
static struct grid pattern_grid(const struct headlines *headlines) {
    struct grid grid = {0};
    GRID_CELL(&grid, "Experiment");
    GRID_CELL(&grid, "Which access pattern is faster?");
    end_heading(&grid);
    for (size_t h = 0; h < headlines->count; h = end_of_experiment(headlines, h)) {
        const struct headline *const headline = &headlines->all[h];
        struct comparisons answers = answers_in(headline->at);
        const struct comparison *widest = answers.all;
        for (size_t a = 0; a < answers.count; a++)
            if (lead_of(answers.all[a].speedup) > lead_of(widest->speedup))
                widest = &answers.all[a];
        if (widest && compares_patterns(headline->at)) {
            char *const sentence = pair_sentence(widest);
            GRID_CELL(&grid, "  %s", widest->row->experiment);
            GRID_CELL(&grid, "%s: %s", widest->row->workload, sentence);
            free(sentence);
        }
        free_comparisons(&answers);
    }
    return grid;
}

/* With no `out` its lines are only counted. */
static size_t print_question(FILE *out, const struct headlines *headlines, size_t h,
                             enum text_format format) {
    char *const answer =
        compares_patterns(headlines->all[h].at) ? NULL : answer_of(headlines, h, false);
    if (!answer)
        return 0;
    const struct phrase question = question_of(row_of_headline(&headlines->all[h]));
    char *const text =
        format == AS_TEXT ? text_of("    %s", answer) : text_of("%s %s", question.text, answer);
    if (format == AS_TEXT)
        print_paragraph(out, question.text, SCREEN_COLUMNS, format);
    const size_t lines = 1 + print_paragraph(out, text, SCREEN_COLUMNS, format);
    free(text);
    free(answer);
    return lines;
}

/* An experiment that is in the table gets what room the others leave. Returns how many of those
 * others had none. */
static size_t print_questions(FILE *out, const struct headlines *headlines, size_t room,
                              enum text_format format) {
    bool is_shown[MOST_HEADLINES] = {false};
    size_t hidden = 0;
    for (int is_in_table = 0; is_in_table <= 1; is_in_table++)
        for (size_t h = 0; h < headlines->count; h = end_of_experiment(headlines, h)) {
            if (compares_layouts(headlines->all[h].at) != is_in_table)
                continue;
            const size_t lines = print_question(NULL, headlines, h, AS_TEXT);
            is_shown[h] = lines <= room;
            room -= is_shown[h] ? lines : 0;
            hidden += !is_shown[h] && !is_in_table;
        }
    for (size_t h = 0; h < headlines->count; h++)
        if (is_shown[h])
            print_question(out, headlines, h, format);
    return hidden;
}

void print_answers(FILE *out, const struct run *run, enum text_format format) {
    enum { FRAME_LINES = 3 };
    struct headlines *const headlines = find_headlines(run);
    char *const heading =
        text_of("%s: %s.%s", run->name, run_phrase(run).text, build_note(run).text);
    size_t used = FRAME_LINES + print_paragraph(out, heading, SCREEN_COLUMNS, format);
    unsigned cautions = 0;
    struct grid grid = answer_grid(headlines, &cautions);
    if (grid.cell_count > grid.columns) {
        used += print_table(out, &grid, format) + (size_t)__builtin_popcount(cautions);
        print_footnotes(out, cautions, format);
        used += print_paragraph(out, ANSWER_LEGEND, SCREEN_COLUMNS, format);
    }
    struct grid patterns = pattern_grid(headlines);
    if (patterns.cell_count > patterns.columns)
        used += print_table(out, &patterns, format);
    free_grid(&patterns);
    fputs(format == AS_TEXT ? "\n" : "", out);
    const size_t hidden =
        print_questions(out, headlines, used < SCREEN_LINES ? SCREEN_LINES - used : 0, format);
    if (format == AS_TEXT)
        fprintf(out, "%sEvery comparison: coalesce-report summary --all FILE.csv\n",
                hidden ? phrase("%zu more answers have no room here. ", hidden).text : "");
    free_grid(&grid);
    free(heading);
    free_headlines(headlines);
}
