#include "tools/trace/gather.h"

#include <stdlib.h>

#include "lib/base/files.h"
#include "lib/dwarf/dwarf.h"
#include "tools/trace/gain.h"
#include "tools/trace/names.h"

size_t write_plan(const char *folder, const struct timed_program *program, const regex_t *filter) {
    enum { ALWAYS_TRACED = 16, SHORT_NS = 2000000 };
    const double worth_tracing = 0.005;
    char *const path = text_of("%s/plan", folder);
    FILE *const out = create_file(path);
    size_t count = 0;
    for (size_t k = 0; k < program->count; k++) {
        const struct kernel_times *const times = &program->kernels[k].times;
        char *const name = readable_name(program->kernels[k].symbol);
        const bool is_wanted = filter ? regexec(filter, name, 0, NULL, 0) == 0
                                      : k < ALWAYS_TRACED || (double)times->total_ns / 1e6 >
                                                                 worth_tracing * program->total_ms;
        if (is_wanted && !times->in_graphs)
            count += fwrite(&(struct wanted_launch){times->hash, times->longest_launch,
                                                    times->longest_ns < SHORT_NS},
                            sizeof(struct wanted_launch), 1, out);
        free(name);
    }
    close_file(out, path);
    free(path);
    return count;
}

/* The launch of a kernel that is nearest to the one that was asked for. */
struct traced {
    bool is_found;
    struct launch_header header;
    struct array_uses uses;
};

static struct traced *read_launches(const char *folder, const struct timed_program *program) {
    struct traced *const traced = allocate(program->count, sizeof *traced);
    glob_t files = files_in(folder, "accesses-");
    for (size_t i = 0; i < files.gl_pathc; i++) {
        struct launch launch;
        if (!read_launch(files.gl_pathv[i], &launch))
            continue;
        for (size_t k = 0; k < program->count; k++) {
            const struct launch_header *const had = &traced[k].header, *const now = &launch.header;
            if (program->kernels[k].times.hash != now->hash ||
                program->kernels[k].times.in_graphs ||
                (traced[k].is_found && (now->launch < had->launch || (now->launch == had->launch &&
                                                                      now->blocks <= had->blocks))))
                continue;
            free(traced[k].uses.all);
            traced[k] = (struct traced){true, launch.header, find_arrays(&launch)};
        }
        free(launch.bytes);
    }
    globfree(&files);
    return traced;
}

struct gatherer {
    const struct timed_program *program;
    const struct record *named;
    struct trace trace;
    struct known_array {
        uint64_t process, start, end;
        size_t record_bytes;
        const struct record *record; /* NULL while its members have no names */
    } * arrays;
    size_t array_count;
};

/* The same memory in the same shape is the same array, whichever kernel uses it. */
static struct known_array *known_array(struct gatherer *gatherer, uint64_t process,
                                       const struct array_use *use) {
    for (struct known_array *at = gatherer->arrays; at < gatherer->arrays + gatherer->array_count;
         at++)
        if (at->process == process && at->record_bytes == use->record_bytes &&
            at->start < use->end && use->start < at->end)
            return at;
    APPEND(gatherer->arrays, gatherer->array_count,
           (struct known_array){process, use->start, use->end, use->record_bytes, NULL});
    return &gatherer->arrays[gatherer->array_count - 1];
}

/* "0..11 24..27" */
static const char *byte_ranges(const struct array_use *use, enum access_kind kind) {
    char *text = text_of("%s", "");
    for (size_t first = 0, end; first < WIDEST_RECORD; first = end + 1) {
        for (end = first; end < WIDEST_RECORD && use->bytes[end] >> kind & 1;)
            end++;
        if (end > first)
            extend(&text, "%s%zu..%zu", *text ? " " : "", first, end - 1);
    }
    return text;
}

static const char *members_of(const struct record *record, const struct array_use *use,
                              enum access_kind kind) {
    bool chosen[LAYOUT_MAX_FIELDS] = {false};
    for (unsigned byte = 0; byte < record->size && byte < WIDEST_RECORD; byte++)
        if (use->bytes[byte] >> kind & 1 && scalar_at(record, byte) < record->count)
            chosen[scalar_at(record, byte)] = true;
    return name_scalars(record, chosen);
}

/* A struct of one vector, such as a float4, looks like a column. */
static void name_members(const struct gatherer *gatherer, const struct timed_kernel *kernel,
                         struct known_array *array, const struct array_use *use,
                         struct trace_row *row) {
    if (use->shape != SHAPE_STRUCTS &&
        !(use->shape == SHAPE_COLUMN && use->record_bytes >= sizeof(double)))
        return;
    if (!array->record)
        array->record = find_record(
            kernel->program, phrase("%.*s", (int)strcspn(row->kernel, "<"), row->kernel).text,
            (unsigned)use->record_bytes);
    if (!array->record && gatherer->named && gatherer->named->size == use->record_bytes)
        array->record = gatherer->named;
    if (!array->record || !use->is_placed)
        return;
    row->type = array->record->name;
    row->read_members = members_of(array->record, use, ACCESS_READ);
    row->written_members = members_of(array->record, use, ACCESS_WRITE);
    row->atomic_members = members_of(array->record, use, ACCESS_ATOMIC);
}

static void add_use(struct gatherer *gatherer, const struct timed_kernel *kernel,
                    const struct traced *traced, size_t which, struct trace_row row) {
    const struct array_use *const use = &traced->uses.all[which];
    struct known_array *const array = known_array(gatherer, traced->header.process, use);
    row.array = (size_t)(array - gatherer->arrays) + 1;
    row.shape = shape_names[use->shape];
    row.record_bytes = use->record_bytes;
    row.tile = use->tile;
    row.records = records_in_use(use);
    row.order = order_names[use->order];
    row.reach = use->order == ORDER_LOCAL ? use->reach : NO_COUNT;
    row.read = byte_ranges(use, ACCESS_READ);
    row.written = byte_ranges(use, ACCESS_WRITE);
    row.atomic = byte_ranges(use, ACCESS_ATOMIC);
    row.offsets = use->is_placed ? OFFSETS_EXACT : OFFSETS_RELATIVE;
    row.visits = (size_t)llround(use->visits);
    row.requests = (size_t)llround(use->requests);
    row.load_sectors = (size_t)llround(use->load_sectors);
    row.store_sectors = (size_t)llround(use->store_sectors);
    row.fewest_sectors = (size_t)llround(use->fewest_sectors);
    row.most_saved_ms =
        row.total_ms * most_saved(traced->uses, which, (double)kernel->times.longest_ns / 1e6,
                                  gatherer->program->gb_per_s);
    name_members(gatherer, kernel, array, use, &row);
    APPEND(gatherer->trace.rows, gatherer->trace.count, row);
}

struct trace gather_trace(const char *folder, const struct timed_program *program,
                          const struct record *named) {
    struct gatherer gatherer = {.program = program, .named = named};
    struct traced *const traced = read_launches(folder, program);
    for (size_t k = 0; k < program->count; k++) {
        const struct timed_kernel *const kernel = &program->kernels[k];
        struct trace_row row = *(const struct trace_row *)trace_schema.unknown_row;
        row.format = TRACE_FORMAT;
        row.rank = k + 1;
        row.launches = kernel->times.launches;
        row.total_ms = (double)kernel->times.total_ns / 1e6;
        row.program_ms = program->total_ms;
        row.status = kernel->times.in_graphs ? STATUS_IN_GRAPH
                     : traced[k].is_found    ? STATUS_TRACED
                                             : STATUS_UNTRACED;
        row.kernel = readable_name(kernel->symbol);
        row.symbol = kernel->symbol;
        row.device = program->device;
        if (traced[k].header.lost_sites)
            notice("%.80s has more than %d loads and stores, and the others are left out",
                   row.kernel, MOST_SITES);
        for (size_t u = 0; u < traced[k].uses.count; u++)
            add_use(&gatherer, kernel, &traced[k], u, row);
        if (traced[k].uses.count == 0)
            APPEND(gatherer.trace.rows, gatherer.trace.count, row);
        free(traced[k].uses.all);
    }
    free(traced);
    free(gatherer.arrays);
    return gatherer.trace;
}
