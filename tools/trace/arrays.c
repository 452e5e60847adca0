#include "tools/trace/arrays.h"

#include <math.h>
#include <stdlib.h>

#include "lib/analysis/statistics.h"
#include "lib/base/fail.h"
#include "tools/trace/causes.h"
#include "tools/trace/shapes.h"

static size_t record_at(const struct array_use *array, uint64_t address, size_t size) {
    const uint64_t period = array->record_bytes * array->tile, offset = address - array->start;
    return offset / period * array->tile + offset % period / size % array->tile;
}

static size_t offset_at(const struct array_use *array, uint64_t address, size_t size) {
    const uint64_t offset = address - array->start,
                   within = (array->pitch ? offset % array->pitch : offset) %
                            (array->record_bytes * array->tile);
    if (array->shape == SHAPE_ROWS || array->shape == SHAPE_VALUE)
        return 0;
    return array->tile > 1 ? within / (array->tile * size) * size : within;
}

static bool is_within(const struct array_use *array, uint64_t address) {
    return address >= array->start && address < array->end;
}

/* In order if most lanes are beside the one before, as they are too where a warp spans a few rows.
 * Otherwise by how many records a typical request spans: 32 lanes that draw from a window span 94%
 * of it. */
static enum order order_of(const struct array_use *array, const struct stream *stream,
                           size_t *reach) {
    size_t *const spans = allocate(stream->count, sizeof *spans), count = 0, pairs = 0, beside = 0;
    for (size_t r = 0; r < stream->count; r++) {
        size_t low = SIZE_MAX, high = 0, previous = SIZE_MAX;
        FOR_LANES (lane, stream->requests[r])
            if (is_within(array, stream->requests[r]->addresses[lane])) {
                const size_t record =
                    record_at(array, stream->requests[r]->addresses[lane], stream->site->size);
                low = record < low ? record : low;
                high = record > high ? record : high;
                pairs += previous != SIZE_MAX;
                beside += previous != SIZE_MAX && record - previous + 1 <= 2;
                previous = record;
            }
        if (low < high)
            spans[count++] = high - low + 1;
    }
    qsort(spans, count, sizeof *spans, rising_counts);
    const size_t span = count ? spans[count / 2] : 0;
    free(spans);
    for (*reach = LANES; *reach < span;)
        *reach *= 2;
    return span <= LANES || 4 * beside >= 3 * pairs ? ORDER_SEQUENTIAL
           : span > records_in_use(array) / 4       ? ORDER_RANDOM
                                                    : ORDER_LOCAL;
}

/* In one pass or, with a grid-stride loop, in several. */
static bool keeps_to_own_records(const struct array_use *array, const struct stream *stream,
                                 const struct launch_header *header) {
    if (!header->is_flat || header->threads % LANES != 0 || array->pitch)
        return false;
    for (size_t r = 0; r < stream->count; r++)
        FOR_LANES (lane, stream->requests[r])
            if (record_at(array, stream->requests[r]->addresses[lane], stream->site->size) %
                    (header->blocks * header->threads) !=
                stream->requests[r]->warp * LANES + lane)
                return false;
    return true;
}

/* Only the first turns of a long loop over a struct are logged, but its last address is known. */
static void fill_unlogged_turns(struct array_use *use, const struct stream *stream) {
    const uint64_t turn = turn_of(stream);
    const size_t size = stream->site->size;
    if (use->shape != SHAPE_STRUCTS || turn == 0 || turn >= use->record_bytes ||
        !is_within(use, stream->highest))
        return;
    const size_t last = offset_at(use, stream->highest, size);
    for (size_t offset = offset_at(use, stream->lowest, size); offset <= last; offset += turn)
        for (size_t byte = offset; byte < offset + size && byte < use->byte_count; byte++) {
            float *const visits = &use->bytes[byte].by[stream->site->kind & ACCESS_ATOMIC];
            *visits = fmaxf(*visits, 1);
        }
}

static void add_stream(struct array_use *use, const struct stream *stream) {
    const struct site *const site = stream->site;
    const unsigned all_bytes = site->size < 32 ? (1U << site->size) - 1 : ~0U,
                   used = site->used_bytes & all_bytes ? site->used_bytes : all_bytes;
    const bool loads = site->kind == ACCESS_READ;
    double visits = 0;
    uint64_t step =
        stream->tile > 1 || stream->pitch || stream->crosses_rows ? site->size : stream->stride;
    for (size_t r = 0; r < stream->count; r++) {
        const struct request *const request = stream->requests[r];
        const size_t places = count_distinct(request);
        const double lanes = __builtin_popcount(request->lanes);
        step = common_divisor(distance(first_address(request), stream->lowest), step);
        use->atomics += site->kind == ACCESS_ATOMIC ? stream->weight * lanes : 0;
        visits += stream->weight * (double)places;
        FOR_LANES (lane, request)
            for (unsigned byte = 0; byte < site->size && is_within(use, request->addresses[lane]);
                 byte++) {
                const size_t offset = offset_at(use, request->addresses[lane], site->size) + byte;
                use->bytes[offset % use->byte_count].by[site->kind & ACCESS_ATOMIC] +=
                    (float)((used >> byte % 32 & 1) * stream->weight * (double)places / lanes);
            }
    }
    const double requests = stream->weight * (double)stream->count;
    const double counted = fmax(1, (double)site->tally.requests);
    use->requests += requests;
    *(loads ? &use->load_sectors : &use->store_sectors) +=
        requests * (double)site->tally.cost / counted;
    use->fewest_sectors += requests * (double)site->tally.least_cost / counted;
    const uint64_t steps = step ? (stream->highest - stream->lowest) / step : 0;
    use->reached_bytes[site->kind & ACCESS_ATOMIC] +=
        fmin(visits, (double)steps + 1) * __builtin_popcount(used & all_bytes);
    fill_unlogged_turns(use, stream);
    unsigned *const width = loads ? &use->load_width : &use->store_width;
    *width = at_least(*width, site->size);
    use->visits = fmax(use->visits, visits);
    use->store_visits = fmax(use->store_visits, loads ? 0 : visits);
    use->instructions++;
}

static bool is_used_alike(const struct array_use *use) {
    for (size_t byte = 1; byte < use->byte_count; byte++)
        for (int kind = ACCESS_READ; kind <= ACCESS_ATOMIC; kind++)
            if ((use->bytes[byte].by[kind] > 0) != (use->bytes->by[kind] > 0))
                return false;
    return true;
}

/* A loop that is unrolled over a column looks like tiles whose fields are all used alike. */
static void prefer_a_column(struct array_use *use, size_t value_bytes) {
    if (use->shape != SHAPE_TILES || !is_used_alike(use))
        return;
    const size_t fields = use->record_bytes / value_bytes;
    for (size_t byte = 0; byte < value_bytes; byte++)
        for (int kind = ACCESS_READ; kind <= ACCESS_ATOMIC; kind++)
            use->bytes[byte].by[kind] *= (float)fields;
    use->shape = SHAPE_COLUMN;
    use->record_bytes = use->byte_count = value_bytes;
    use->tile = 1;
    use->visits *= (double)fields;
    use->store_visits *= (double)fields;
}

/* A loop that is unrolled over a chunk looks like a struct whose members are all used alike. Three
 * or four are more likely a point. */
static void find_fault(struct array_use *use) {
    enum { WIDEST_POINT = 4, CONTENDING_ATOMICS = 4096 };
    const unsigned width = at_least(use->load_width, use->store_width);
    const double sectors = use->load_sectors + use->store_sectors;
    if (use->shape == SHAPE_STRUCTS && (use->fault || use->declared.holds_numbers))
        use->fault = use->order == ORDER_SEQUENTIAL && is_used_alike(use) &&
                             (use->fault || use->record_bytes > (size_t)WIDEST_POINT * width)
                         ? FAULT_CHUNKS
                         : NO_FAULT;
    else if (use->atomics > CONTENDING_ATOMICS * (double)records_in_use(use))
        use->fault = FAULT_CONTENDED;
    else if (use->shape == SHAPE_COLUMN && use->order == ORDER_SEQUENTIAL)
        use->fault =
            width < sizeof(float) && use->visits > LANES ? FAULT_NARROW
            : sectors > 1.1 * use->fewest_sectors && use->fewest_sectors > 3 * use->requests
                ? FAULT_MISALIGNED
                : NO_FAULT;
}

static void add_uses(struct array_uses *uses, struct array_use array, const struct launch *launch,
                     const struct stream *streams, size_t count) {
    const size_t first = uses->count;
    for (const struct stream *stream = streams; stream < streams + count; stream++) {
        size_t reach = 0, u = first;
        array.order = order_of(&array, stream, &reach);
        while (u < uses->count && uses->all[u].order != array.order)
            u++;
        if (u == uses->count) {
            array.bytes = allocate(array.byte_count, sizeof *array.bytes);
            array.is_own_record = true;
            APPEND(uses->all, uses->count, array);
        }
        struct array_use *const use = &uses->all[u];
        use->reach = array.order == ORDER_LOCAL && reach > use->reach ? reach : use->reach;
        use->is_own_record =
            use->is_own_record && keeps_to_own_records(use, stream, &launch->header);
        add_stream(use, stream);
        APPEND(uses->patterns, uses->pattern_count,
               (struct pattern){stream->site, u, .logged = stream->count});
    }
    for (size_t u = first; u < uses->count; u++) {
        prefer_a_column(&uses->all[u], streams->site->size);
        find_fault(&uses->all[u]);
    }
    find_causes(uses->patterns + uses->pattern_count - count, uses->all, streams, count,
                &launch->header);
}

struct array_uses find_arrays(const struct launch *launch, const struct signature *signature) {
    struct streams streams = find_streams(launch);
    struct array_uses uses = {0};
    for (size_t first = 0, end; first < streams.count; first = end) {
        struct array_use array;
        end = find_shape(&array, &streams, first, launch, signature);
        add_uses(&uses, array, launch, streams.all + first, end - first);
    }
    free_streams(&streams);
    return uses;
}
