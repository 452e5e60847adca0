#include "tools/trace/findings.h"

#include <stdlib.h>

#include "lib/trace/names.h"
#include "tools/trace/streams.h"

/* A line is reported if it takes this many times what it needs. A warp that is misaligned takes 5
 * for 4, which counts only in a store, as the caches serve the sector that two loads share. */
static const double wasteful_from = 1.4;
static const double misaligned_from = 1.2;
/* And its waste has to be this share of all the kernel's traffic. */
static const double noticeable_from = 0.005;

static const struct pattern *main_pattern_of(struct array_uses uses, const struct site *site) {
    const struct pattern *main = NULL;
    for (const struct pattern *at = uses.patterns; at < uses.patterns + uses.pattern_count; at++)
        if (at->site == site && (!main || at->logged > main->logged))
            main = at;
    return main;
}

static void add_traffic(struct traffic *sum, struct traffic more) {
    sum->requests += more.requests;
    sum->actual += more.actual;
    sum->least += more.least;
}

static bool is_wasteful(const struct finding *finding) {
    const bool is_a_store = finding->kinds != 1U << ACCESS_READ;
    const double limit =
        finding->cause == CAUSE_MISALIGNED && is_a_store ? misaligned_from : wasteful_from;
    return finding->traffic.actual >= limit * finding->traffic.least;
}

/* The instructions of one line that waste for one reason are one finding. */
static void add_finding(struct analysis *analysis, struct finding finding) {
    for (struct finding *at = analysis->findings; at < analysis->findings + analysis->finding_count;
         at++)
        if (at->position.own.file == finding.position.own.file &&
            at->position.own.line == finding.position.own.line && at->cause == finding.cause &&
            at->use == finding.use) {
            at->kinds |= finding.kinds;
            add_traffic(&at->traffic, finding.traffic);
            return;
        }
    APPEND(analysis->findings, analysis->finding_count, finding);
}

static void add_site(struct analysis *analysis, const struct site *site,
                     const struct line_table *lines) {
    const double scale = blocks_per_sample(&analysis->header);
    const struct pattern *const pattern = main_pattern_of(analysis->uses, site);
    struct finding finding = {.use = pattern ? pattern->use : NO_USE,
                              .kinds = 1U << (site->kind & ACCESS_ATOMIC),
                              .traffic = {scale * (double)site->tally.requests,
                                          scale * (double)site->tally.cost,
                                          scale * (double)site->tally.least_cost}};
    finding.cause = space_of(site) == IN_SHARED  ? CAUSE_BANK_CONFLICT
                    : space_of(site) == IN_LOCAL ? CAUSE_LOCAL_MEMORY
                    : pattern                    ? pattern->cause
                                                 : CAUSE_SCATTERED;
    add_traffic(&analysis->traffic, finding.traffic);
    const bool is_contended = pattern && site->kind == ACCESS_ATOMIC &&
                              analysis->uses.all[pattern->use].fault == FAULT_CONTENDED;
    finding.cause = is_contended ? CAUSE_CONTENDED : finding.cause;
    const bool is_a_finding =
        is_contended || (is_wasteful(&finding) && !(pattern && pattern->is_excused));
    const bool is_busiest = finding.traffic.requests > analysis->busiest.traffic.requests;
    if (is_a_finding || is_busiest)
        finding.position = position_of(lines, site);
    if (is_a_finding)
        add_finding(analysis, finding);
    if (is_busiest)
        analysis->busiest = finding;
}

static void drop_slight_findings(struct analysis *analysis) {
    size_t kept = 0;
    for (size_t f = 0; f < analysis->finding_count; f++) {
        const struct finding finding = analysis->findings[f];
        if (finding.cause == CAUSE_CONTENDED || finding.traffic.actual - finding.traffic.least >=
                                                    noticeable_from * analysis->traffic.actual)
            analysis->findings[kept++] = finding;
    }
    analysis->finding_count = kept;
}

/* Triton leaves out a number that is 1, so its parameters can be counted only up to the first
 * number. */
static bool is_countable(const struct launch_header *header, const struct argument *argument,
                         const char *file) {
    size_t earlier_pointers = 0;
    for (const struct argument *at = header->arguments; at < argument; at++)
        earlier_pointers += at->is_whole;
    return !is_python(file) || earlier_pointers == argument->parameter;
}

/* A line of the kernel itself leads to its definition. That of a function which it calls may not.
 */
static struct texts find_parameters(const struct launch *launch, const char *symbol,
                                    const struct line_table *lines, const char **file) {
    char *const kernel = short_name(symbol);
    kernel[strcspn(kernel, "<")] = '\0';
    struct texts names = {0};
    const struct site start = {.function = launch->header.hash};
    const struct source_line first_line = position_of(lines, &start).outermost;
    if (first_line.file) {
        /* The list may go on after that line, but the name comes no later. */
        names = parameter_names(first_line, kernel);
        *file = first_line.file;
    }
    free(kernel);
    return names;
}

static void name_parameters(struct analysis *analysis, const struct launch *launch,
                            const char *symbol, const struct line_table *lines) {
    const char *file = "";
    const struct texts names = find_parameters(launch, symbol, lines, &file);
    analysis->parameters = allocate(analysis->uses.count, sizeof *analysis->parameters);
    for (size_t u = 0; u < analysis->uses.count; u++) {
        const struct argument *const argument = analysis->uses.all[u].declared.argument;
        analysis->parameters[u] = "";
        if (!argument || is_pytorchs(symbol))
            continue;
        const bool is_named = argument->parameter < names.count &&
                              *names.all[argument->parameter] &&
                              is_countable(&launch->header, argument, file);
        const struct phrase name = is_named ? phrase("`%s`", names.all[argument->parameter])
                                            : phrase("parameter %u", argument->parameter + 1);
        const bool is_the_array = argument->is_whole || analysis->uses.all[u].declared.is_certain;
        analysis->parameters[u] =
            interned(phrase("%s%s", is_the_array ? "" : "an array in ", name.text).text);
    }
    free((void *)names.all);
}

struct analysis analyse_launch(const struct launch *launch, const struct signature *signature,
                               const struct line_table *lines) {
    struct analysis analysis = {.header = launch->header, .uses = find_arrays(launch, signature)};
    for (const struct site *site = launch->sites; site < launch->sites + MOST_SITES; site++)
        if (site->key && site->tally.requests > 0)
            add_site(&analysis, site, lines);
    drop_slight_findings(&analysis);
    name_parameters(&analysis, launch, signature->symbol, lines);
    return analysis;
}
