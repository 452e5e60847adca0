#include "tools/advise/traced.h"

#include <ctype.h>
#include <stdlib.h>

#include "lib/csv/reader.h"
#include "lib/trace/names.h"
#include "lib/trace/rows.h"

/* Adds `use` to the scalars in ranges such as "0..11 24..27". False if they are no such ranges. */
static bool mark_bytes(const struct record *record, const char *ranges, unsigned use,
                       struct usage *usage) {
    for (char *end = NULL; *ranges; ranges = end + strspn(end, " ")) {
        const unsigned long first = strtoul(ranges, &end, 10);
        if (end == ranges || strncmp(end, "..", 2) != 0 || !isdigit((unsigned char)end[2]))
            return false;
        const unsigned long last = strtoul(end + 2, &end, 10);
        for (unsigned s = 0; s < record->count; s++)
            if (record->scalars[s].offset <= last &&
                first < record->scalars[s].offset + record->scalars[s].size)
                usage->fields[s] |= use;
    }
    return true;
}

static bool mark_row(const struct record *record, const struct trace_row *row,
                     struct usage *usage) {
    return mark_bytes(record, row->read, USE_READ, usage) &&
           mark_bytes(record, row->written, USE_WRITE, usage) &&
           mark_bytes(record, row->atomic, USE_ANY, usage);
}

struct reading {
    const struct record *record;
    struct trace matching;
    double program_ms;
    char *other_sizes;
    const char *other_struct; /* of the same size */
    const char *unplaced;     /* This is the first kernel whose offsets are relative. */
};

static bool may_be(const struct record *record, const char *name) {
    char *const given = without_scopes(record->name), *const traced = without_scopes(name);
    const size_t stem = strcspn(traced, "<");
    const bool is_so =
        !*name || same(name, "struct") || same(given, traced) ||
        (strlen(record->root.type) == stem && strncmp(traced, record->root.type, stem) == 0);
    free(given);
    free(traced);
    return is_so;
}

static const char *take_row(void *context, const void *cells, size_t line, size_t part) {
    struct reading *const reading = context;
    const struct trace_row *const row = cells;
    (void)line;
    const char *const fault = fault_of_trace_row(row, part);
    if (fault || is_a_finding(row))
        return fault;
    reading->program_ms = row->program_ms;
    const bool is_structs = same(row->shape, shape_names[SHAPE_STRUCTS]);
    const bool is_one_vector = same(row->shape, shape_names[SHAPE_COLUMN]) && *row->type;
    if (is_structs && row->record_bytes != reading->record->size &&
        !strstr(reading->other_sizes, phrase(" %zu,", row->record_bytes).text))
        extend(&reading->other_sizes, " %zu,", row->record_bytes);
    if ((!is_structs && !is_one_vector) || row->record_bytes != reading->record->size)
        return NULL;
    if (!may_be(reading->record, struct_of(row))) {
        reading->other_struct = struct_of(row);
        return NULL;
    }
    if (!same(row->offsets, OFFSETS_EXACT)) {
        reading->unplaced = reading->unplaced ? reading->unplaced : row->kernel;
        return NULL;
    }
    struct usage usage = {0};
    if (!mark_row(reading->record, row, &usage))
        return "read, written and atomic take ranges of bytes, such as 0..11 24..27";
    const bool is_near =
        same(row->order, order_names[ORDER_LOCAL]) && row->reach != NO_COUNT && row->reach > 0;
    if (row->records == 0 || row->records == NO_COUNT || row->visits == NO_COUNT ||
        !(is_near || same(row->order, order_names[ORDER_SEQUENTIAL]) ||
          same(row->order, order_names[ORDER_RANDOM])))
        return "an array needs records, visits, and an order: sequential, random, or near with a "
               "reach";
    if (memcmp(usage.fields, (struct usage){0}.fields, sizeof usage.fields) != 0)
        APPEND(reading->matching.rows, reading->matching.count, *row);
    return NULL;
}

static int by_rank(const void *left, const void *right) {
    const struct trace_row *const a = left, *const b = right;
    const int order = a->rank != b->rank ? (a->rank > b->rank) - (a->rank < b->rank)
                                         : (a->array > b->array) - (a->array < b->array);
    return order ? order : strcmp(b->order, a->order);
}

static const char *unique_name(const struct workload *workload, const char *kernel) {
    const char *const functor = strstr(kernel, " with ");
    kernel = functor ? functor + strlen(" with ") : kernel;
    struct phrase stem = phrase("%.*s", (int)at_most((unsigned)strcspn(kernel, "<"), 24),
                                *kernel ? kernel : "kernel");
    for (char *c = stem.text; *c; c++)
        *c = isalnum((unsigned char)*c) ? *c : '_';
    size_t namesakes = 0;
    for (size_t k = 0; k < workload->count; k++)
        namesakes += strncmp(workload->kernels[k].name, stem.text, strlen(stem.text)) == 0 &&
                     strchr(".", workload->kernels[k].name[strlen(stem.text)]);
    return namesakes ? text_of("%s.%zu", stem.text, namesakes + 1) : text_of("%s", stem.text);
}

/* By how many fields two model kernels differ; by more than all if in their kind. */
static unsigned difference(const struct kernel *a, const struct kernel *b) {
    unsigned count = (a->order != b->order) * 2 * COALESCE_MOST_FIELDS +
                     (a->window != b->window || a->usage.load_width != b->usage.load_width ||
                      a->usage.store_width != b->usage.store_width);
    for (unsigned f = 0; f < COALESCE_MOST_FIELDS; f++)
        count += a->usage.fields[f] != b->usage.fields[f];
    return count;
}

/* Once there is no room for another, it joins the most similar, which has more time than it. */
static void add_kernel(struct workload *workload, struct kernel kernel) {
    if (workload->count < MAX_KERNELS) {
        kernel.name = unique_name(workload, kernel.name);
        workload->kernels[workload->count++] = kernel;
        return;
    }
    struct kernel *nearest = workload->kernels;
    for (struct kernel *at = nearest; at < workload->kernels + MAX_KERNELS; at++)
        nearest = difference(at, &kernel) < difference(nearest, &kernel) ? at : nearest;
    for (unsigned f = 0; f < COALESCE_MOST_FIELDS; f++)
        nearest->usage.fields[f] |= kernel.usage.fields[f];
    nearest->weight += kernel.weight;
    nearest->measured_ms += kernel.measured_ms;
}

/* A program whose accesses are no wider than its members may not merge them in any layout. */
static unsigned width_of(size_t traced, const struct record *record) {
    const size_t width = traced == NO_COUNT ? record->align : traced;
    return widest_access(
        at_least((unsigned)(width < VECTOR_BYTES ? width : VECTOR_BYTES), sizeof(float)));
}

static void add_row(struct workload *workload, const struct reading *reading,
                    const struct trace_row *row, size_t traced_n) {
    const double rarely = 0.5;
    double visits_of_kernel = 0;
    for (size_t i = 0; i < reading->matching.count; i++)
        visits_of_kernel += reading->matching.rows[i].rank == row->rank
                                ? (double)reading->matching.rows[i].visits + 1
                                : 0;
    struct kernel kernel = {.name = row->kernel,
                            .usage = {.load_width = width_of(row->load_width, reading->record),
                                      .store_width = width_of(row->store_width, reading->record)},
                            .window = row->reach,
                            .rank = row->rank,
                            .measured_ms = fmax(row->total_ms, 0) * ((double)row->visits + 1) /
                                           visits_of_kernel};
    while (!same(order_names[kernel.order], row->order))
        kernel.order++;
    /* A model kernel makes one pass. Only at random does every further visit go to DRAM again. */
    const double passes = ((double)row->visits + 1) / (double)traced_n;
    kernel.weight = (double)row->launches *
                    (kernel.order == ORDER_RANDOM ? passes : fmin(passes, 1)) * (double)traced_n /
                    (double)workload->n;
    /* A kernel that seldom stores is modelled by its loads. */
    mark_bytes(reading->record, row->read, USE_READ, &kernel.usage);
    if (!*row->read ||
        (double)row->store_visits >= rarely * fmin((double)row->visits, (double)row->records))
        mark_row(reading->record, row, &kernel.usage);
    if (memcmp(kernel.usage.fields, (struct usage){0}.fields, sizeof kernel.usage.fields) == 0)
        mark_row(reading->record, row, &kernel.usage);
    add_kernel(workload, kernel);
}

struct workload read_workload(const char *path, const struct record *record, size_t n) {
    struct reading reading = {.record = record, .other_sizes = text_of("%s", "")};
    read_rows(path, &trace_schema, take_row, &reading);
    const struct trace matching = reading.matching;
    if (matching.count == 0 && reading.unplaced)
        die(EXIT_BAD_INPUT,
            "%s does not know where its arrays of %s start, so not which members "
            "are used; build the program with -g, or describe its kernels with --kernel",
            path, record->name);
    if (matching.count == 0 && reading.other_struct)
        die(EXIT_BAD_INPUT, "the %u-byte structs in %s are %s, not %s; check --struct",
            record->size, path, reading.other_struct, record->name);
    if (reading.unplaced)
        notice("some kernels, such as %.80s, are left out, as %s does not know where their arrays "
               "start",
               reading.unplaced, path);
    if (matching.count == 0)
        die(EXIT_BAD_INPUT,
            "%s has no array of %u-byte structs, as %s is%s%s so check --struct, and trace the "
            "program as it is declared",
            path, record->size, record->name, *reading.other_sizes ? ", but of these sizes:" : ",",
            reading.other_sizes);
    qsort(matching.rows, matching.count, sizeof *matching.rows, by_rank);
    size_t traced_n = 0;
    for (size_t i = 0; i < matching.count; i++)
        traced_n = matching.rows[i].records > traced_n ? matching.rows[i].records : traced_n;
    struct workload workload = {.n = n                       ? n
                                     : traced_n < UINT32_MAX ? traced_n
                                                             : UINT32_MAX,
                                .is_traced = true,
                                .program_ms = reading.program_ms};
    for (size_t i = 0; i < matching.count; i++)
        add_row(&workload, &reading, &matching.rows[i], traced_n);
    free(matching.rows);
    free(reading.other_sizes);
    return workload;
}
