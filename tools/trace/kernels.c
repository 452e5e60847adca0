#include "tools/trace/kernels.h"

#include <inttypes.h>
#include <stdlib.h>

#include "lib/trace/names.h"

/* A kind of launch, and the kernel of the report that it has joined. */
struct kind {
    const struct timed_kernel *timed;
    struct analysis *analysis;
    size_t kernel;
};

static const struct line_table *line_table_of(const char *folder, uint64_t code) {
    static struct line_table *last;
    static uint64_t last_code;
    if (code == last_code)
        return last;
    char *const path = text_of("%s/code-%016" PRIx64, folder, code);
    free_line_table(last);
    last = read_line_table(path);
    last_code = code;
    free(path);
    return last;
}

static struct analysis *analysis_of(const struct launch *launch, const char *symbol,
                                    struct debug_info *info, const struct record *named,
                                    const struct line_table *lines) {
    char *const name = short_name(symbol);
    name[strcspn(name, "<")] = '\0';
    const struct signature signature = {symbol, find_pointees(info, symbol, name), named};
    struct analysis *const analysis = allocate(1, sizeof *analysis);
    *analysis = analyse_launch(launch, &signature, lines);
    free(signature.pointees.all);
    free(name);
    return analysis;
}

static struct kind *read_kinds(const char *folder, const struct timed_program *program,
                               const struct record *named) {
    struct kind *const kinds = allocate(program->count, sizeof *kinds);
    for (size_t k = 0; k < program->count; k++)
        kinds[k].timed = &program->kernels[k];
    struct debug_info *const info = read_debug_info(program->objects);
    glob_t files = files_in(folder, "accesses-");
    for (size_t i = 0; i < files.gl_pathc; i++) {
        struct launch launch;
        if (!read_launch(files.gl_pathv[i], &launch))
            continue;
        for (struct kind *at = kinds; at < kinds + program->count; at++)
            if (at->timed->process == launch.header.process &&
                at->timed->entry == launch.header.kernel &&
                at->timed->times.hash == launch.header.hash)
                at->analysis = analysis_of(&launch, at->timed->symbol, info, named,
                                           line_table_of(folder, launch.header.code));
        free(launch.bytes);
    }
    globfree(&files);
    return kinds;
}

static bool is_same_function(const struct timed_kernel *a, const struct timed_kernel *b) {
    return a->times.hash == b->times.hash && a->times.in_graphs == b->times.in_graphs;
}

static bool has_same_grid(const struct timed_kernel *a, const struct timed_kernel *b) {
    return a->times.blocks == b->times.blocks && a->times.threads == b->times.threads;
}

static double ratio_between(double a, double b) {
    return a > b ? a / fmax(b, 1) : b / fmax(a, 1);
}

static double waste_of(const struct analysis *analysis) {
    return 1000 * (analysis->traffic.actual + 1) / (analysis->traffic.least + 1);
}

/* A framework's one function serves many lines of its user's, which only their shapes tell apart. A
 * launch that has no time is not hidden among others of another size that have. */
static bool are_alike(const struct kind *kind, const struct kernel *kernel) {
    const double alike_within = 1.25;
    const char *const file = kind->analysis->busiest.position.own.file;
    const bool is_a_frameworks = is_pytorchs(kind->timed->symbol) || (file && is_python(file));
    const bool is_timed_alike =
        !kind->timed->times.timing.covered_turns == !kernel->first->times.timing.covered_turns;
    return ratio_between(waste_of(kind->analysis), waste_of(kernel->analysis)) < alike_within &&
           (has_same_grid(kind->timed, kernel->first) || (!is_a_frameworks && is_timed_alike));
}

static double threads_of(const struct timed_kernel *kernel) {
    return (double)kernel->times.blocks * (double)kernel->times.threads;
}

/* A kind that was not traced joins the kernel whose grid is nearest. Returns the count for none. */
static size_t kernel_for(const struct kind *kind, struct kernels kernels) {
    size_t nearest = kernels.count;
    double least = INFINITY;
    for (size_t k = 0; k < kernels.count; k++) {
        const struct kernel *const kernel = &kernels.all[k];
        const double apart = ratio_between(threads_of(kind->timed), threads_of(kernel->first));
        if (is_same_function(kind->timed, kernel->first) &&
            (!kind->analysis || are_alike(kind, kernel)) && apart < least) {
            nearest = k;
            least = apart;
        }
    }
    return nearest;
}

static int by_traffic(const void *left, const void *right) {
    const struct kind *const a = left;
    const struct kind *const b = right;
    const double own = a->analysis ? a->analysis->traffic.actual : -1;
    const double other = b->analysis ? b->analysis->traffic.actual : -1;
    return own != other ? (own < other) - (own > other)
                        : (a->timed > b->timed) - (a->timed < b->timed);
}

/* Launches that were not timed count as the others of their grid. */
static void add_up(struct kernel *kernel, size_t number, const struct kind *kinds, size_t count) {
    const double steady_within = 1.5;
    const double events_ms = 0.01;
    struct timing alike = {.shortest_ns = UINT64_MAX};
    double other_ms = NAN;
    for (const struct kind *at = kinds; at < kinds + count; at++) {
        const struct timing timing = at->timed->times.timing;
        if (at->kernel != number)
            continue;
        kernel->launches += timing.turns;
        if (!has_same_grid(at->timed, kernel->first)) {
            kernel->grids_differ = true;
            if (timing.covered_turns > 0)
                other_ms = fmax(other_ms, 0) + mean_ms(timing) * (double)timing.turns;
            continue;
        }
        alike.turns += timing.turns;
        if (timing.covered_turns == 0)
            continue;
        alike.covered_turns += timing.turns;
        alike.covered_ns += (uint64_t)(1e6 * mean_ms(timing) * (double)timing.turns);
        alike.shortest_ns =
            timing.shortest_ns < alike.shortest_ns ? timing.shortest_ns : alike.shortest_ns;
    }
    const double mean = mean_ms(alike);
    kernel->total_ms = isnan(mean) ? other_ms : mean * (double)alike.turns + fmax(other_ms, 0);
    kernel->launch_ms =
        mean <= steady_within * (double)alike.shortest_ns / 1e6 + events_ms ? mean : NAN;
}

static double weight_of(const struct kernel *kernel) {
    const double traffic = kernel->analysis ? kernel->analysis->traffic.actual : 0;
    return ranking_ms(kernel->total_ms, (double)kernel->launches * traffic);
}

static int by_weight(const void *left, const void *right) {
    const struct kernel *const a = left;
    const struct kernel *const b = right;
    const double own = weight_of(a);
    const double other = weight_of(b);
    return own != other ? (own < other) - (own > other)
                        : (a->first > b->first) - (a->first < b->first);
}

struct kernels find_kernels(const char *folder, const struct timed_program *program,
                            const struct record *named) {
    struct kind *const kinds = read_kinds(folder, program, named);
    qsort(kinds, program->count, sizeof *kinds, by_traffic);
    struct kernels kernels = {0};
    for (struct kind *kind = kinds; kind < kinds + program->count; kind++) {
        kind->kernel = kernel_for(kind, kernels);
        if (kind->kernel == kernels.count)
            APPEND(kernels.all, kernels.count,
                   (struct kernel){kind->timed, kind->analysis, .launches = 0});
    }
    for (size_t k = 0; k < kernels.count; k++)
        add_up(&kernels.all[k], k, kinds, program->count);
    if (kernels.count > 0)
        qsort(kernels.all, kernels.count, sizeof *kernels.all, by_weight);
    free(kinds);
    return kernels;
}

void borrow_times(struct timed_program *program, const struct timed_program *untraced) {
    for (struct timed_kernel *own = program->kernels; own < program->kernels + program->count;
         own++) {
        bool is_timed = false;
        for (const struct timed_kernel *at = program->kernels;
             at < program->kernels + program->count; at++)
            is_timed =
                is_timed || (is_same_function(at, own) && at->times.timing.covered_turns > 0 &&
                             at->times.timing.shortest_ns > 0);
        for (const struct timed_kernel *at = untraced->kernels;
             at < untraced->kernels + untraced->count && !is_timed; at++)
            if (is_same_function(at, own)) {
                /* A shortest time of 0 marks it as borrowed, and as a mean of launches that may
                 * differ. */
                own->times.timing.covered_turns = at->times.timing.covered_turns;
                own->times.timing.covered_ns = at->times.timing.covered_ns;
                own->times.timing.shortest_ns =
                    at->times.timing.turns == 1 ? at->times.timing.shortest_ns : 0;
            }
    }
    program->total_ms = untraced->total_ms;
}
