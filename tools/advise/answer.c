#include "tools/advise/answer.h"

#include <math.h>
#include <stdlib.h>

#include "lib/analysis/prose/number_format.h"
#include "lib/base/grid.h"
#include "tools/advise/choices.h"

static const char *name_of(const struct study *study, const struct score *score) {
    return study->candidates.all[score->candidate].name;
}

static double per_record(const struct study *study, size_t bytes) {
    return (double)bytes / (double)study->workload->n;
}

static struct phrase memory_phrase(const struct study *study, const struct score *score) {
    const size_t bytes =
        layout_bytes(&study->candidates.all[score->candidate].layout, study->workload->n);
    return phrase("%s MB", number_phrase((double)bytes / 1e6).text);
}

static void add_layout_cell(struct grid *grid, const struct study *study,
                            const struct score *score) {
    const bool is_current = score->candidate == study->current;
    GRID_CELL(grid, "%s%s", name_of(study, score), is_current ? " (current)" : "");
}

/* A trace has its kernels in the order of their time, and may have many. */
static size_t columns_of(const struct study *study) {
    enum { MOST_TRACED = 4 };
    return study->workload->is_traced && study->workload->count > MOST_TRACED
               ? MOST_TRACED
               : study->workload->count;
}

static struct grid start_table(const struct study *study) {
    struct grid grid = {0};
    GRID_CELL(&grid, "layout");
    for (size_t k = 0; k < columns_of(study); k++) {
        const struct kernel *const kernel = &study->workload->kernels[k];
        GRID_CELL(&grid, "%s%s", kernel->name,
                  kernel->weight == 1 || study->workload->is_traced
                      ? ""
                      : phrase(" ×%g", kernel->weight).text);
    }
    return grid;
}

static void end_table(FILE *out, struct grid *grid) {
    fputc('\n', out);
    print_grid(out, grid);
    fputc('\n', out);
    free_grid(grid);
}

static void print_layout(FILE *out, const struct study *study, const struct score *score) {
    describe_layout(out, "  ", study->record, &study->candidates.all[score->candidate].layout);
}

static void print_limit(FILE *out, const char *what_was_done) {
    fprintf(out,
            "%s model kernels that only move the members you named, not your program.\n"
            "Its real gain can be nil, or a loss: --try times the program itself.\n",
            what_was_done);
}

static struct phrase payback_phrase(const struct score *score, const struct score *current) {
    if (verdict_of(speedup_of(score->total_ms, current->total_ms)) != VERDICT_FASTER)
        return phrase("%s", score->candidate == current->candidate ? "" : "never");
    const double passes =
        ceil(score->conversion_ms / (current->total_ms.value - score->total_ms.value));
    return isnan(passes) ? phrase("%s", "")
                         : phrase("%.0f pass%s", passes, passes == 1 ? "" : "es");
}

static void print_times(FILE *out, const struct study *study, const struct score *ranked,
                        size_t count, const struct score *current) {
    struct grid grid = start_table(study);
    const char *const headings[] = {"total", "against current", "memory", "conversion repaid in"};
    const bool has_passes = !study->workload->is_traced;
    for (size_t i = 0; i < COUNT_OF(headings) - !has_passes; i++)
        GRID_CELL(&grid, "%s", headings[i]);
    end_heading(&grid);
    for (const struct score *score = ranked; score < ranked + count; score++) {
        const bool timed = !isnan(score->total_ms.value);
        const bool compared = timed && score->candidate != current->candidate;
        add_layout_cell(&grid, study, score);
        for (size_t k = 0; k < columns_of(study); k++)
            GRID_CELL(&grid, "%s",
                      isnan(score->kernel_ms[k]) ? "-" : time_phrase(score->kernel_ms[k]).text);
        GRID_CELL(&grid, "%s", timed ? time_phrase(score->total_ms.value).text : "not timed");
        GRID_CELL(&grid, "%s",
                  compared ? verdict_phrase(speedup_of(score->total_ms, current->total_ms)).text
                           : "");
        GRID_CELL(&grid, "%s", memory_phrase(study, score).text);
        if (has_passes)
            GRID_CELL(&grid, "%s", compared ? payback_phrase(score, current).text : "");
    }
    end_table(out, &grid);
}

static size_t sectors_of(struct traffic traffic) {
    return traffic.load_sectors + traffic.store_sectors;
}

size_t answer_from_times(FILE *out, const struct study *study, struct scores ranked) {
    print_limit(out, "These times are of");
    if (study->workload->is_traced)
        fputs("The total is the traced kernels' time, less what the model kernels save.\n", out);
    print_times(out, study, ranked.all, ranked.count, score_of(ranked, study->current));
    return print_choices(out, study, ranked);
}

size_t answer_from_model(FILE *out, const struct study *study, struct scores scores) {
    print_limit(out, "These figures are for");
    fputs(
        "This is a prediction, not a measurement. Each kernel has its DRAM bytes and its 32-byte\n"
        "sectors for one record; the cost weighs both.\n",
        out);
    const struct score *const current = score_of(scores, study->current), *best = scores.all;
    struct grid grid = start_table(study);
    GRID_CELL(&grid, "predicted cost");
    GRID_CELL(&grid, "memory");
    end_heading(&grid);
    for (const struct score *score = scores.all; score < scores.all + scores.count; score++) {
        add_layout_cell(&grid, study, score);
        for (size_t k = 0; k < columns_of(study); k++)
            GRID_CELL(&grid, "%.0f B, %.3g", per_record(study, score->predicted[k].dram_bytes),
                      per_record(study, sectors_of(score->predicted[k])));
        GRID_CELL(&grid, "%.0f%%", 100 * score->predicted_cost / current->predicted_cost);
        GRID_CELL(&grid, "%s", memory_phrase(study, score).text);
    }
    end_table(out, &grid);

    while (slowed_kernel(study, best, current))
        best++;
    const double ratio = current->predicted_cost / best->predicted_cost;
    if (verdict_of((struct interval){ratio, ratio, ratio}) == VERDICT_TIE) {
        best = current;
        fprintf(out, "Predicted: keep your layout (%s). Run this on a GPU to know.\n",
                name_of(study, best));
    } else {
        fprintf(out, "Predicted best: %s. Run this on a GPU to know.\n", name_of(study, best));
        print_layout(out, study, best);
    }
    return best->candidate;
}
