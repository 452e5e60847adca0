#include "tools/trace/gather.h"

#include <stdlib.h>

#include "lib/trace/names.h"
#include "tools/trace/kernels.h"

struct known_array {
    uint64_t process;
    uint64_t start;
    uint64_t end;
    const char *name;
    struct pointee type; /* It has no size while no kernel has named it. */
    const char *pointee;
};

struct gatherer {
    const struct timed_program *program;
    struct trace_row run; /* It has the cells that all rows share. */
    struct trace trace;
    struct known_array *arrays;
    size_t array_count;
};

/* A struct of one vector, such as a float4, looks like a column. */
static bool may_be_structs(const struct array_use *use) {
    return use->shape == SHAPE_STRUCTS ||
           (use->shape == SHAPE_COLUMN && use->record_bytes >= sizeof(double));
}

/* Two arrays never have one name, so the second that is called `in` is "`in` of blur". */
static const char *new_name(const struct gatherer *gatherer, const struct kernel *kernel,
                            const char *parameter) {
    bool is_taken = !starts_with(parameter, "`");
    for (size_t a = 0; a < gatherer->array_count; a++)
        is_taken = is_taken || same(gatherer->arrays[a].name, parameter);
    if (!is_taken || !*parameter)
        return parameter;
    char *const owner = readable_name(kernel->first->symbol);
    const char *const name = interned(phrase("%s of %.60s", parameter, owner).text);
    free(owner);
    return name;
}

/* The same memory is the same array, unless kernels give it different types. The first kernel that
 * has a name for it names it for all. */
static struct known_array *known_array(struct gatherer *gatherer, const struct kernel *kernel,
                                       size_t which) {
    const struct array_use *const use = &kernel->analysis->uses.all[which];
    const char *const parameter = kernel->analysis->parameters[which];
    const bool is_typed = may_be_structs(use) && use->declared.type.size == use->record_bytes;
    struct known_array own = {kernel->first->process,
                              use->start,
                              use->end,
                              "",
                              is_typed ? use->declared.type : (struct pointee){0},
                              may_be_structs(use) ? use->declared.pointee : ""};
    for (struct known_array *at = gatherer->arrays; at < gatherer->arrays + gatherer->array_count;
         at++)
        if (at->process == own.process && at->start < own.end && own.start < at->end &&
            (!at->type.size || !is_typed || same(at->type.name, own.type.name)) &&
            (!*at->pointee || !*own.pointee || same(at->pointee, own.pointee))) {
            at->type = at->type.size ? at->type : own.type;
            at->pointee = *at->pointee ? at->pointee : own.pointee;
            at->name = *at->name ? at->name : new_name(gatherer, kernel, parameter);
            return at;
        }
    own.name = new_name(gatherer, kernel, parameter);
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
    const bool has_its_size = array->type.size == use->record_bytes;
    row->type = has_its_size ? array->type.name : "";
    row->parameter_type = has_its_size || !array->type.size ? array->pointee : "";
    if (!has_its_size || !array->type.record || !use->is_placed)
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

/* NO_COUNT unless each thread has several in a row, and skips none. */
static size_t records_per_thread(const struct array_use *use) {
    const double most = 0.75 * (double)records_in_use(use);
    for (size_t byte = 0; byte < use->byte_count && use->lane_stride > 1; byte++)
        if (use->bytes[byte].by[ACCESS_READ] > most || use->bytes[byte].by[ACCESS_WRITE] > most)
            return use->lane_stride;
    return NO_COUNT;
}

static struct trace_row with_array(struct gatherer *gatherer, const struct kernel *kernel,
                                   size_t which, struct trace_row row) {
    const struct array_use *const use = &kernel->analysis->uses.all[which];
    const struct known_array *const array = known_array(gatherer, kernel, which);
    row.array = (size_t)(array - gatherer->arrays) + 1;
    row.name = array->name;
    row.parameter = kernel->analysis->parameters[which];
    row.shape = shape_names[use->shape];
    row.record_bytes = use->record_bytes;
    row.records = records_in_use(use);
    row.order = order_names[use->order];
    row.read = byte_ranges(use, ACCESS_READ);
    row.written = byte_ranges(use, ACCESS_WRITE);
    row.atomic = byte_ranges(use, ACCESS_ATOMIC);
    row.offsets = use->is_placed ? OFFSETS_EXACT : OFFSETS_RELATIVE;
    row.per_thread = records_per_thread(use);
    name_members(array, use, &row);
    return row;
}

static size_t rounded(double count) {
    return (size_t)llround(count);
}

static void add_use(struct gatherer *gatherer, const struct kernel *kernel, size_t which,
                    struct trace_row row) {
    const struct array_use *const use = &kernel->analysis->uses.all[which];
    row = with_array(gatherer, kernel, which, row);
    row.tile = use->tile;
    row.reach = use->order == ORDER_LOCAL ? use->reach : NO_COUNT;
    row.visits = rounded(use->visits);
    row.store_visits = rounded(use->store_visits);
    row.requests = rounded(use->requests);
    row.load_sectors = rounded(use->load_sectors);
    row.store_sectors = rounded(use->store_sectors);
    row.fewest_sectors = rounded(use->fewest_sectors);
    row.load_width = use->load_width;
    row.store_width = use->store_width;
    row.fault = fault_names[use->fault];
    row.call = use->shape == SHAPE_STRUCTS ? fitting_call(kernel->analysis->uses, row.kernel) : "";
    APPEND(gatherer->trace.rows, gatherer->trace.count, row);
}

static void add_finding(struct gatherer *gatherer, const struct kernel *kernel,
                        struct finding finding, struct trace_row row) {
    static const char *const accesses[] = {"", "loads", "stores", "loads and stores", "atomics"};
    if (finding.use != NO_USE)
        row = with_array(gatherer, kernel, finding.use, row);
    row.status = STATUS_FINDING;
    row.cause = cause_names[finding.cause];
    row.access = finding.kinds / 2 < COUNT_OF(accesses) ? accesses[finding.kinds / 2] : "accesses";
    row.line_requests = rounded(finding.traffic.requests);
    row.line_traffic = rounded(finding.traffic.actual);
    row.line_least_traffic = rounded(finding.traffic.least);
    const struct position position = finding.position;
    if (position.own.file) {
        row.file = shown_path(position.own.file);
        row.line = position.own.line;
        row.source = text_of_line(position.own);
        if (position.outermost.file == position.own.file &&
            position.outermost.line != position.own.line)
            row.calling_line = position.outermost.line;
    }
    APPEND(gatherer->trace.rows, gatherer->trace.count, row);
}

/* A few threads that each make many requests cannot keep the memory busy, however well they are
 * laid out. */
static bool has_few_threads(const struct analysis *analysis, size_t device_threads) {
    enum { FRACTION = 32, MANY_REQUESTS = 256 };
    const uint64_t threads = analysis->header.blocks * analysis->header.threads;
    const uint64_t warps =
        analysis->header.blocks * ((analysis->header.threads + LANES - 1) / LANES);
    return threads * FRACTION <= device_threads &&
           analysis->traffic.requests >= MANY_REQUESTS * (double)warps;
}

/* The distinct bytes that a launch reads, and those that it writes. Of random accesses it is not
 * known how many are repeats. */
static double useful_bytes_of(struct array_uses uses, bool counts_random) {
    double total = 0;
    for (const struct array_use *use = uses.all; use < uses.all + uses.count; use++) {
        const double extent = (double)(use->end - use->start);
        const double records = use->shape == SHAPE_ROWS ? extent / (double)use->byte_count
                                                        : (double)records_in_use(use);
        size_t sharing = 0;
        for (const struct array_use *other = uses.all; other < uses.all + uses.count; other++)
            sharing += other->start == use->start;
        for (int kind = ACCESS_READ;
             kind <= ACCESS_ATOMIC && (counts_random || use->order != ORDER_RANDOM); kind++) {
            double bytes = 0;
            for (size_t byte = 0; byte < use->byte_count; byte++)
                bytes += fmin(use->bytes[byte].by[kind], records / (double)sharing);
            total += fmin(bytes, use->reached_bytes[kind]);
        }
    }
    return total;
}

/* Every distinct byte passes between L2 and an SM, which has 64 bytes a clock for that. All pass
 * through DRAM too, but for what L2 can hold before the launch and after it. */
static double shortest_ms(double bytes, const struct device_facts *device) {
    const double bytes_a_clock = 64;
    const double on_chip = bytes / (bytes_a_clock * (double)device->sms * (double)device->hertz);
    const double uncached_bytes = bytes - 2 * (double)device->cache_bytes;
    const double in_dram =
        device->dram_bytes_a_second ? uncached_bytes / (double)device->dram_bytes_a_second : 0;
    return 1e3 * fmax(on_chip, in_dram);
}

static const char *reason_for(const struct kernel *kernel, const struct timed_program *program) {
    switch (kernel->first->times.reason) {
    case IS_FILTERED_OUT: return REASON_FILTERED;
    case DEVICE_STAYED_BUSY: return "the work before it waits for the host, or took over 5 s";
    case DID_NOT_END: return "it failed, waits for the host, or is too slow when traced";
    case GRAPH_IS_UNTRACEABLE:
        return "its graph allocates, has conditions, or was updated before its first launch";
    case COULD_NOT_PATCH:
        return program->problem ? program->problem : "its module could not be patched";
    case WAS_TRACED: return "its accesses were lost";
    default: break;
    }
    if (program->device.has_watchdog || kernel->first->times.reason == TOO_LONG_FOR_WATCHDOG)
        return "this GPU has a watchdog, so only a launch that was timed at under 4 ms is traced "
               "again";
    return "it ran during a capture or beside another thread's launch, or its graph has too many "
           "kernels";
}

static struct trace_row row_of(const struct gatherer *gatherer, const struct kernel *kernel,
                               size_t rank) {
    const struct analysis *const analysis = kernel->analysis;
    struct trace_row row = gatherer->run;
    row.rank = rank;
    row.launches = kernel->launches;
    row.total_ms = kernel->total_ms;
    row.kernel = readable_name(kernel->first->symbol);
    row.symbol = kernel->first->symbol;
    if (!analysis) {
        row.status = kernel->first->times.in_graphs ? STATUS_IN_GRAPH : STATUS_UNTRACED;
        row.reason = reason_for(kernel, gatherer->program);
        return row;
    }
    row.status = STATUS_TRACED;
    row.reason = analysis->traffic.requests > 0
                     ? ""
                     : "no loads or stores were seen; textures and bulk copies are not traced";
    row.blocks = kernel->grids_differ ? NO_COUNT : analysis->header.blocks;
    row.threads = analysis->header.blocks * analysis->header.threads;
    row.launch_ms = kernel->launch_ms;
    row.useful_bytes = rounded(useful_bytes_of(analysis->uses, true));
    row.most_speedup = kernel->launch_ms / shortest_ms(useful_bytes_of(analysis->uses, false),
                                                       &gatherer->program->device);
    /* A kernel cannot be faster than the hardware, so its timed launches did less than the traced
     * one. */
    row.most_speedup = row.most_speedup >= 1 ? row.most_speedup : NAN;
    row.traffic = rounded(analysis->traffic.actual);
    row.least_traffic = rounded(analysis->traffic.least);
    return row;
}

static void add_kernel(struct gatherer *gatherer, const struct kernel *kernel, size_t rank) {
    const struct trace_row row = row_of(gatherer, kernel, rank);
    const struct analysis *const analysis = kernel->analysis;
    if (!analysis || analysis->uses.count == 0)
        APPEND(gatherer->trace.rows, gatherer->trace.count, row);
    if (!analysis)
        return;
    if (analysis->header.lost_sites)
        notice("%.80s has more than %d loads and stores, and the others are left out", row.kernel,
               MOST_SITES);
    for (size_t u = 0; u < analysis->uses.count; u++)
        add_use(gatherer, kernel, u, row);
    for (size_t f = 0; f < analysis->finding_count; f++)
        add_finding(gatherer, kernel, analysis->findings[f], row);
    if (analysis->finding_count == 0 && has_few_threads(analysis, row.device_threads)) {
        struct finding idle = analysis->busiest;
        idle.cause = CAUSE_FEW_THREADS;
        add_finding(gatherer, kernel, idle, row);
    }
}

struct trace gather_trace(const char *folder, const struct timed_program *program,
                          const struct record *named) {
    const struct kernels kernels = find_kernels(folder, program, named);
    struct gatherer gatherer = {.program = program,
                                .run = *(const struct trace_row *)trace_schema.unknown_row};
    double listed_ms = 0;
    for (const struct kernel *kernel = kernels.all; kernel < kernels.all + kernels.count;
         kernel++) {
        listed_ms += fmax(kernel->total_ms, 0);
        /* A kernel that knows an array's type names it for those before it too. */
        for (size_t u = 0; kernel->analysis && u < kernel->analysis->uses.count; u++)
            known_array(&gatherer, kernel, u);
    }
    gatherer.run.format = TRACE_FORMAT;
    gatherer.run.program_ms = fmax(program->total_ms, listed_ms);
    gatherer.run.run_ms = program->span_ms;
    gatherer.run.copies_ms = program->copies_ms;
    gatherer.run.device = program->device.name;
    gatherer.run.device_threads = program->device.sms * program->device.threads_per_sm;
    for (size_t k = 0; k < kernels.count; k++)
        add_kernel(&gatherer, &kernels.all[k], k + 1);
    free(gatherer.arrays);
    return gatherer.trace;
}
