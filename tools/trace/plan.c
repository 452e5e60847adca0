#include "tools/trace/plan.h"

#include <stdlib.h>
#include <unistd.h>

#include "lib/base/files.h"
#include "lib/trace/names.h"
#include "lib/trace/rows.h"

/* Each kernel of a graph has a log of its own, of 16 MB. */
enum { ALWAYS_TRACED = 16, MOST_IN_GRAPHS = 64, SHORT_NS = 2000000 };
static const double traced_share = 0.99; /* of the time */

/* A patched module's kernels take up to 45 times as long, and a traced one longer still. Other
 * processes may have the GPU for most of a wait. */
enum {
    QUEUE_PATIENCE_MS = 5000,
    RUN_PATIENCE_MS = 20000,
    PATCHED_SLOWDOWN = 45,
    TRACED_SLOWDOWN = 200
};

static bool is_picked(const regex_t *filter, const char *symbol) {
    char *const names[] = {readable_name(symbol), short_name(symbol)};
    const bool is_found =
        regexec(filter, names[0], 0, NULL, 0) == 0 || regexec(filter, names[1], 0, NULL, 0) == 0;
    free(names[0]);
    free(names[1]);
    return is_found;
}

static struct wanted_launch longest_launch(const struct kernel_times *times, double queue_ms) {
    return (struct wanted_launch){
        .hash = times->hash,
        .in_graphs = times->in_graphs,
        .launch = times->longest_launch,
        .blocks = times->longest_blocks,
        .earlier_too = times->longest_ns < SHORT_NS || times->grids_differ,
        .queue_ms = QUEUE_PATIENCE_MS + (uint64_t)queue_ms,
        .run_ms = RUN_PATIENCE_MS + TRACED_SLOWDOWN * times->longest_ns / 1000000};
}

size_t write_plan(const char *folder, struct timed_program *program, const regex_t *filter) {
    double queue_ms = 2 * program->total_ms, covered_ms = 0;
    for (size_t k = 0; k < program->count; k++)
        queue_ms =
            program->kernels[k].times.in_graphs ? PATCHED_SLOWDOWN * program->total_ms : queue_ms;
    char *const path = text_of("%s/plan", folder);
    FILE *const out = create_file(path);
    size_t count = 0, in_graphs = 0;
    for (size_t k = 0; k < program->count; k++) {
        struct timed_kernel *const kernel = &program->kernels[k];
        if (filter && !is_picked(filter, kernel->symbol)) {
            kernel->reason = REASON_FILTERED;
        } else if (!filter && k >= ALWAYS_TRACED && covered_ms > traced_share * program->total_ms) {
            kernel->reason = REASON_MINOR;
        } else if (count == MOST_WANTED ||
                   (kernel->times.in_graphs && in_graphs == MOST_IN_GRAPHS)) {
            kernel->reason = "one run cannot trace so many kernels; choose it with --filter";
        } else {
            const struct wanted_launch wanted = longest_launch(&kernel->times, queue_ms);
            count += fwrite(&wanted, sizeof wanted, 1, out);
            in_graphs += kernel->times.in_graphs;
        }
        covered_ms += (double)kernel->times.total_ns / 1e6;
    }
    close_file(out, path);
    free(path);
    return count;
}

const char *read_problems(const char *folder, struct timed_program *program) {
    enum { HASH_DIGITS = 16 };
    char *const path = text_of("%s/problem", folder);
    size_t size = 0;
    char *const text = access(path, F_OK) == 0 ? read_file(path, SIZE_MAX, &size) : NULL;
    const char *first = NULL, *general = NULL;
    for (char *rest = text, *line; (line = strsep(&rest, "\n")) && strlen(line) > HASH_DIGITS;) {
        const uint64_t hash = strtoull(phrase("%.*s", HASH_DIGITS, line).text, NULL, 16);
        const char *const what = interned(line + HASH_DIGITS);
        first = first ? first : what;
        general = general || hash ? general : what;
        for (struct timed_kernel *at = program->kernels; at < program->kernels + program->count;
             at++)
            at->reason = !at->reason && at->times.hash == hash ? what : at->reason;
    }
    for (struct timed_kernel *at = program->kernels; at < program->kernels + program->count; at++)
        at->reason = at->reason ? at->reason : general;
    free(text);
    free(path);
    return first;
}
