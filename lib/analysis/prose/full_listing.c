#include "lib/analysis/prose/full_listing.h"

#include <stdlib.h>

#include "lib/analysis/prose/first_screen.h"
#include "lib/analysis/prose/why.h"

enum { EXPERIMENT_WIDTH = 11, PAIR_WIDTH = 46, RESULT_WIDTH = 28, DIFFERS_WIDTH = 11 };

struct phrase pair_phrase(const struct comparison *comparison) {
    return phrase("%s vs %s", comparison->row->variant, comparison->baseline->variant);
}

struct phrase result_phrase(const struct comparison *comparison, bool with_interval) {
    if (has_ratio(comparison))
        return (with_interval ? speedup_phrase : verdict_phrase)(comparison->speedup);
    const struct phrase time = row_time_phrase(comparison->row);
    const struct phrase baseline = row_time_phrase(comparison->baseline);
    return same(time.text, baseline.text) ? phrase("both %s", time.text)
                                          : phrase("%s vs %s", time.text, baseline.text);
}

struct phrase where_phrase(const struct comparison *comparison) {
    return phrase("%s%s", case_phrase(comparison->row).text,
                  caution_names(cautions_in(comparison)).text);
}

static void print_padded(FILE *out, const char *text, size_t width) {
    const size_t used = text_width(text);
    fprintf(out, "%s%*s", text, used < width ? (int)(width - used) : 1, "");
}

static void print_reason(FILE *out, char *reason) {
    if (reason)
        fprintf(out, "%*s%s\n", EXPERIMENT_WIDTH + 2, "", reason);
    free(reason);
}

void print_findings(FILE *out, const struct run *run) {
    enum { MOST_CHAINS = 64 }; /* each searches the whole run */
    struct comparisons found = compare_variants(run);
    struct headlines *const headlines = find_headlines(run);
    fprintf(out, "%s: %s\n", run->name, run_phrase(run).text);
    const char *experiment = "";
    size_t chains = 0;
    for (const struct edge *edge = found.edges; edge < found.edges + found.edge_count; edge++) {
        const struct comparison *const pair = edge->headline;
        print_padded(out, same(pair->row->experiment, experiment) ? "" : pair->row->experiment,
                     EXPERIMENT_WIDTH);
        experiment = pair->row->experiment;
        print_padded(out, pair_phrase(pair).text, PAIR_WIDTH);
        print_padded(out, result_phrase(pair, true).text, RESULT_WIDTH);
        print_padded(out, pair->differs, DIFFERS_WIDTH);
        fprintf(out, "%s\n", where_phrase(pair).text);
        const bool is_layout = same(pair->differs, "layout"),
                   is_algorithm = same(pair->differs, "algorithm");
        if (same(pair->differs, "several") && chains++ < MOST_CHAINS)
            print_reason(out, chain_reason(&found, pair));
        if (is_layout || same(pair->differs, "alignment"))
            print_reason(out, model_reason(pair));
        if (same(pair->differs, "access"))
            print_reason(out, payback_reason(headlines, pair->row));
        print_reason(out, allocation_reason(pair));
        if (is_layout || is_algorithm)
            print_reason(out, crossover_reason(edge, is_algorithm));
    }
    if (found.edge_count == 0)
        fputs("No variant was timed beside one of its baselines, so there is nothing to compare.\n",
              out);
    free_headlines(headlines);
    free_comparisons(&found);
}
