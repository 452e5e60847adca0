#include "tools/trace/gather.h"

#include <stdlib.h>

#include "lib/base/files.h"
#include "lib/trace/names.h"
#include "tools/trace/gain.h"

/* The launch of a kernel that is most like the one that was asked for. */
struct traced {
    bool is_found;
    struct launch_header header;
    struct array_uses uses;
};

static struct array_uses arrays_of(const struct launch *launch, const struct timed_kernel *kernel,
                                   struct debug_info *info, const struct record *named) {
    char *const name = short_name(kernel->symbol);
    name[strcspn(name, "<")] = '\0';
    const struct signature signature = {kernel->symbol, find_pointees(info, kernel->symbol, name),
                                        named};
    const struct array_uses uses = find_arrays(launch, &signature);
    find_contention(uses, (double)kernel->times.longest_ns / 1e6);
    free(signature.pointees.all);
    free(name);
    return uses;
}

static struct traced *read_launches(const char *folder, const struct timed_program *program,
                                    const struct record *named) {
    struct traced *const traced = allocate(program->count, sizeof *traced);
    struct debug_info *const info = read_debug_info(program->objects);
    glob_t files = files_in(folder, "accesses-");
    for (size_t i = 0; i < files.gl_pathc; i++) {
        struct launch launch;
        if (!read_launch(files.gl_pathv[i], &launch))
            continue;
        for (size_t k = 0; k < program->count; k++) {
            const struct launch_header *const had = &traced[k].header, *const now = &launch.header;
            const struct kernel_times *const times = &program->kernels[k].times;
            if (times->hash != now->hash || times->in_graphs != now->in_graphs ||
                (traced[k].is_found &&
                 (now->likeness != had->likeness ? now->likeness < had->likeness
                                                 : now->blocks <= had->blocks)))
                continue;
            free_arrays(traced[k].uses);
            traced[k] = (struct traced){true, launch.header,
                                        arrays_of(&launch, &program->kernels[k], info, named)};
        }
        free(launch.bytes);
    }
    globfree(&files);
    return traced;
}

struct gatherer {
    const struct timed_program *program;
    struct trace trace;
    struct known_array {
        uint64_t process, start, end;
        size_t record_bytes;
        struct pointee type; /* of no size while no kernel has named it */
        const char *pointee;
    } * arrays;
    size_t array_count;
};

/* A struct of one vector, such as a float4, looks like a column. */
static bool may_be_structs(const struct array_use *use) {
    return use->shape == SHAPE_STRUCTS ||
           (use->shape == SHAPE_COLUMN && use->record_bytes >= sizeof(double));
}

/* The same memory in the same shape is the same array, unless kernels give it different types. */
static struct known_array *known_array(struct gatherer *gatherer, uint64_t process,
                                       const struct array_use *use) {
    const bool is_typed = may_be_structs(use) && use->declared.type.size == use->record_bytes;
    const struct known_array own = {process,
                                    use->start,
                                    use->end,
                                    use->record_bytes,
                                    is_typed ? use->declared.type : (struct pointee){0},
                                    may_be_structs(use) ? use->declared.pointee : ""};
    for (struct known_array *at = gatherer->arrays; at < gatherer->arrays + gatherer->array_count;
         at++)
        if (at->process == process && at->record_bytes == own.record_bytes && at->start < own.end &&
            own.start < at->end &&
            (!at->type.size || !is_typed || same(at->type.name, own.type.name)) &&
            (!*at->pointee || !*own.pointee || same(at->pointee, own.pointee))) {
            at->type = at->type.size ? at->type : own.type;
            at->pointee = *at->pointee ? at->pointee : own.pointee;
            return at;
        }
    APPEND(gatherer->arrays, gatherer->array_count, own);
    return &gatherer->arrays[gatherer->array_count - 1];
}

/* "0..11 24..27" */
static const char *byte_ranges(const struct array_use *use, enum access_kind kind) {
    char *text = text_of("%s", "");
    for (size_t first = 0, end; first < use->byte_count; first = end + 1) {
        for (end = first; end < use->byte_count && use->bytes[end].by[kind] > 0;)
            end++;
        if (end > first)
            extend(&text, "%s%zu..%zu", *text ? " " : "", first, end - 1);
    }
    return text;
}

static const char *members_of(const struct record *record, const struct array_use *use,
                              enum access_kind kind) {
    bool chosen[COALESCE_MOST_FIELDS] = {false};
    for (unsigned byte = 0; byte < record->size && byte < use->byte_count; byte++)
        if (use->bytes[byte].by[kind] > 0 && scalar_at(record, byte) < record->count)
            chosen[scalar_at(record, byte)] = true;
    return name_scalars(record, chosen);
}

static void name_members(const struct known_array *array, const struct array_use *use,
                         struct trace_row *row) {
    if (!may_be_structs(use))
        return;
    row->type = array->type.size ? array->type.name : "";
    row->parameter_type = array->pointee;
    if (!array->type.record || !use->is_placed)
        return;
    row->read_members = members_of(array->type.record, use, ACCESS_READ);
    row->written_members = members_of(array->type.record, use, ACCESS_WRITE);
    row->atomic_members = members_of(array->type.record, use, ACCESS_ATOMIC);
}

/* The library's call that could take the kernel's place: one thread per record of one array of
 * structs, or from one such array to another, and no record of any other thread. */
static const char *fitting_call(struct array_uses uses, const char *kernel) {
    const bool is_thrusts = matches(kernel, "^(for_each|transform) with ");
    const struct array_use *structs[2] = {NULL};
    size_t count = 0;
    for (const struct array_use *use = uses.all; use < uses.all + uses.count; use++) {
        if (use->shape != SHAPE_STRUCTS)
            continue;
        if (count == COUNT_OF(structs) || use->atomics > 0 || use->fault ||
            !(use->is_own_record || (is_thrusts && use->order == ORDER_SEQUENTIAL)))
            return "";
        structs[count++] = use;
    }
    return count == 1 ? CALL_FOR_EACH
           : count == 2 && ((!structs[0]->store_width && !structs[1]->load_width) ||
                            (!structs[1]->store_width && !structs[0]->load_width))
               ? CALL_TRANSFORM
               : "";
}

/* The longest launch was traced. Others that are nearly as long did the same. Shorter ones on the
 * same grid either did less or were not held up, so the range has to cover both. */
static struct saving saving_of(const struct traced *traced, size_t which,
                               const struct kernel_times *times,
                               const struct device_times *device) {
    const double longest_ms = (double)times->longest_ns / 1e6,
                 mean_ms = (double)times->total_ns / 1e6 / (double)times->launches;
    const struct saving at_longest = estimate_saving(traced->uses, which, longest_ms,
                                                     traced->header.blocks, device),
                        at_mean = estimate_saving(traced->uses, which, mean_ms,
                                                  traced->header.blocks, device);
    if (longest_ms < 1.25 * mean_ms)
        return at_mean;
    return times->grids_differ ? at_longest
                               : (struct saving){fmin(at_longest.least, at_mean.least),
                                                 fmax(at_longest.most, at_mean.most)};
}

/* NO_COUNT unless each thread has several in a row, and skips none. */
static size_t records_per_thread(const struct array_use *use) {
    const double most = 0.75 * (double)records_in_use(use);
    for (size_t byte = 0; byte < use->byte_count && use->lane_stride > 1; byte++)
        if (use->bytes[byte].by[ACCESS_READ] > most || use->bytes[byte].by[ACCESS_WRITE] > most)
            return use->lane_stride;
    return NO_COUNT;
}

static void add_use(struct gatherer *gatherer, const struct timed_kernel *kernel,
                    const struct traced *traced, size_t which, struct trace_row row) {
    const struct array_use *const use = &traced->uses.all[which];
    const struct known_array *const array = known_array(gatherer, traced->header.process, use);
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
    row.store_visits = (size_t)llround(use->store_visits);
    row.requests = (size_t)llround(use->requests);
    row.load_sectors = (size_t)llround(use->load_sectors);
    row.store_sectors = (size_t)llround(use->store_sectors);
    row.fewest_sectors = (size_t)llround(use->fewest_sectors);
    row.load_width = use->load_width;
    row.store_width = use->store_width;
    row.per_thread = records_per_thread(use);
    row.fault = fault_names[use->fault];
    row.call = use->shape == SHAPE_STRUCTS ? fitting_call(traced->uses, row.kernel) : "";
    const struct saving saving =
        saving_of(traced, which, &kernel->times, &gatherer->program->device);
    row.least_saved_ms = row.total_ms * saving.least;
    row.most_saved_ms = row.total_ms * saving.most;
    name_members(array, use, &row);
    APPEND(gatherer->trace.rows, gatherer->trace.count, row);
}

static void add_kernel(struct gatherer *gatherer, size_t k, const struct traced *traced) {
    const struct timed_kernel *const kernel = &gatherer->program->kernels[k];
    struct trace_row row = *(const struct trace_row *)trace_schema.unknown_row;
    row.format = TRACE_FORMAT;
    row.rank = k + 1;
    row.launches = kernel->times.launches;
    row.total_ms = (double)kernel->times.total_ns / 1e6;
    row.program_ms = gatherer->program->total_ms;
    row.status = traced->is_found          ? STATUS_TRACED
                 : kernel->times.in_graphs ? STATUS_IN_GRAPH
                                           : STATUS_UNTRACED;
    row.reason = !traced->is_found ? kernel->reason
                 : traced->uses.count == 0
                     ? "no loads or stores were seen; textures and bulk copies are not traced"
                     : "";
    row.blocks = traced->is_found && !kernel->times.grids_differ ? traced->header.blocks : NO_COUNT;
    row.kernel = readable_name(kernel->symbol);
    row.symbol = kernel->symbol;
    row.device = gatherer->program->device.name;
    if (traced->header.lost_sites)
        notice("%.80s has more than %d loads and stores, and the others are left out", row.kernel,
               MOST_SITES);
    for (size_t u = 0; u < traced->uses.count; u++)
        add_use(gatherer, kernel, traced, u, row);
    if (traced->uses.count == 0)
        APPEND(gatherer->trace.rows, gatherer->trace.count, row);
}

struct trace gather_trace(const char *folder, const struct timed_program *program,
                          const struct record *named) {
    struct gatherer gatherer = {.program = program};
    struct traced *const traced = read_launches(folder, program, named);
    /* A kernel that knows an array's type names it for those before it too. */
    for (size_t k = 0; k < program->count; k++)
        for (size_t u = 0; u < traced[k].uses.count; u++)
            known_array(&gatherer, traced[k].header.process, &traced[k].uses.all[u]);
    for (size_t k = 0; k < program->count; k++) {
        add_kernel(&gatherer, k, &traced[k]);
        free_arrays(traced[k].uses);
    }
    free(traced);
    free(gatherer.arrays);
    return gatherer.trace;
}
