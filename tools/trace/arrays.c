#include "tools/trace/arrays.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/fail.h"
#include "tools/trace/streams.h"

/* What cudaMalloc and the pools of frameworks align an array to. */
enum { ARRAY_ALIGNMENT = 256 };

/* The streams from `first` on that go over the same addresses.
 * One allocation may hold many arrays. */
static size_t end_of_array(const struct streams *streams, size_t first, uint64_t *highest) {
    const struct stream *const lead = &streams->all[first];
    *highest = lead->highest + lead->site->size;
    size_t end = first + 1;
    for (; end < streams->count && streams->all[end].allocation.start == lead->allocation.start;
         end++) {
        const struct stream *const next = &streams->all[end];
        const uint64_t next_end = next->highest + next->site->size,
                       shorter = (uint64_t)fmin((double)(*highest - lead->lowest),
                                                (double)(next_end - next->lowest));
        const bool are_single_values =
            lead->stride == 0 && next->stride == 0 && next->lowest < *highest + WIDEST_RECORD;
        if (!are_single_values && next->lowest + shorter / 2 >= *highest)
            break;
        *highest = next_end > *highest ? next_end : *highest;
    }
    return end;
}

static struct array_use shape_of(const struct stream *streams, size_t count) {
    struct array_use array = {.tile = 1};
    size_t widest = 1, row_bytes = 0;
    for (const struct stream *at = streams; at < streams + count; at++) {
        widest = at->site->size > widest ? at->site->size : widest;
        array.record_bytes =
            at->crosses_rows ? array.record_bytes : common_divisor(at->stride, array.record_bytes);
        row_bytes = at->crosses_rows ? common_divisor(at->stride, row_bytes) : row_bytes;
        array.tile = at_least(array.tile, at->tile);
    }
    if (row_bytes > 0 && array.record_bytes <= widest)
        return (struct array_use){.shape = SHAPE_ROWS, .record_bytes = row_bytes, .tile = 1};
    array.shape = array.record_bytes == 0        ? SHAPE_VALUE
                  : array.record_bytes <= widest ? SHAPE_COLUMN
                  : array.tile > 1               ? SHAPE_TILES
                                                 : SHAPE_STRUCTS;
    array.record_bytes = array.record_bytes ? array.record_bytes : widest;
    array.tile = array.shape == SHAPE_TILES ? array.tile : 1;
    return array;
}

/* Where its first record is: at its allocation's start, or in a pool at an aligned address. */
static void place_array(struct array_use *array, struct allocation allocation, uint64_t lowest,
                        uint64_t highest) {
    const uint64_t period = array->record_bytes * array->tile,
                   aligned = lowest / ARRAY_ALIGNMENT * ARRAY_ALIGNMENT;
    const bool starts_it = lowest - allocation.start < period,
               divides_it = allocation.bytes && allocation.bytes % period == 0;
    const bool fills_it = allocation.bytes && highest - lowest > allocation.bytes / 4 * 3;
    array->is_placed = true;
    if (starts_it || (fills_it && divides_it))
        array->start = allocation.start;
    else if (lowest - aligned < period)
        array->start = aligned;
    else if (divides_it)
        array->start = lowest - (lowest - allocation.start) % period;
    else
        array->start = lowest,
        array->is_placed = array->shape != SHAPE_STRUCTS && array->shape != SHAPE_TILES;
    const uint64_t end =
        fills_it && divides_it &&
                highest + allocation.bytes / 64 > allocation.start + allocation.bytes
            ? allocation.start + allocation.bytes
            : highest;
    array->end = array->start + round_up(end - array->start, period);
}

static size_t record_at(const struct array_use *array, uint64_t address, size_t size) {
    const uint64_t period = array->record_bytes * array->tile, offset = address - array->start;
    return offset / period * array->tile + offset % period / size % array->tile;
}

static size_t offset_at(const struct array_use *array, uint64_t address, size_t size) {
    const uint64_t within = (address - array->start) % (array->record_bytes * array->tile);
    if (array->shape == SHAPE_ROWS || array->shape == SHAPE_VALUE)
        return 0;
    return array->tile > 1 ? within / (array->tile * size) * size : within;
}

static bool is_within(const struct array_use *array, uint64_t address) {
    return address >= array->start && address < array->end;
}

static int rising(const void *a, const void *b) {
    return (*(const size_t *)a > *(const size_t *)b) - (*(const size_t *)a < *(const size_t *)b);
}

/* By how many records a typical request spans. 32 lanes that draw from a window span 94% of it. */
static enum order order_of(const struct array_use *array, const struct stream *stream,
                           size_t *reach) {
    size_t *const spans = allocate(stream->count, sizeof *spans), count = 0;
    for (size_t r = 0; r < stream->count; r++) {
        size_t low = SIZE_MAX, high = 0;
        FOR_LANES (lane, stream->requests[r])
            if (is_within(array, stream->requests[r]->addresses[lane])) {
                const size_t record =
                    record_at(array, stream->requests[r]->addresses[lane], stream->site->size);
                low = record < low ? record : low, high = record > high ? record : high;
            }
        if (low < high)
            spans[count++] = high - low + 1;
    }
    qsort(spans, count, sizeof *spans, rising);
    const size_t span = count ? spans[count / 2] : 0;
    free(spans);
    for (*reach = LANES; *reach < span;)
        *reach *= 2;
    return span <= LANES                      ? ORDER_SEQUENTIAL
           : span > records_in_use(array) / 4 ? ORDER_RANDOM
                                              : ORDER_LOCAL;
}

static size_t count_distinct(const struct request *request, uint64_t granule) {
    size_t count = 0;
    FOR_LANES (lane, request) {
        bool is_new = true;
        FOR_LANES (other, request)
            is_new = is_new && (other >= lane || request->addresses[other] / granule !=
                                                     request->addresses[lane] / granule);
        count += is_new;
    }
    return count;
}

static void add_stream(struct array_use *use, const struct stream *stream) {
    const struct site *const site = stream->site;
    const unsigned all_bytes = site->size < 32 ? (1U << site->size) - 1 : ~0U,
                   used = site->used_bytes & all_bytes ? site->used_bytes : all_bytes;
    double visits = 0;
    for (size_t r = 0; r < stream->count; r++) {
        const struct request *const request = stream->requests[r];
        const size_t places = count_distinct(request, 1);
        *(site->kind == ACCESS_READ ? &use->load_sectors : &use->store_sectors) +=
            stream->weight * (double)count_distinct(request, SECTOR_BYTES);
        use->fewest_sectors += stream->weight * ceil((double)(places * site->size) / SECTOR_BYTES);
        use->requests += stream->weight;
        visits += stream->weight * (double)places;
        FOR_LANES (lane, request)
            for (unsigned byte = 0; byte < site->size && is_within(use, request->addresses[lane]);
                 byte++) {
                const size_t offset = offset_at(use, request->addresses[lane], site->size) + byte;
                use->bytes[(use->shape == SHAPE_COLUMN ? offset % use->record_bytes : offset) %
                           WIDEST_RECORD] |= (used >> byte % 32 & 1) << site->kind;
            }
    }
    use->visits = fmax(use->visits, visits);
    use->instructions++;
}

/* A loop that is unrolled over a column looks like tiles whose fields are all used alike. */
static void prefer_a_column(struct array_use *use, size_t value_bytes) {
    if (use->shape != SHAPE_TILES || memcmp(use->bytes, use->bytes + 1, use->record_bytes - 1) != 0)
        return;
    const size_t fields = use->record_bytes / value_bytes;
    memset(use->bytes + value_bytes, 0, use->record_bytes - value_bytes);
    use->shape = SHAPE_COLUMN;
    use->record_bytes = value_bytes;
    use->tile = 1;
    use->visits *= (double)fields;
}

static void add_array(struct array_uses *uses, const struct stream *streams, size_t count,
                      uint64_t highest) {
    struct array_use array = shape_of(streams, count);
    place_array(&array, streams->allocation, streams->lowest, highest);
    const size_t first = uses->count;
    for (const struct stream *stream = streams; stream < streams + count; stream++) {
        size_t reach = 0, u = first;
        array.order = order_of(&array, stream, &reach);
        while (u < uses->count && uses->all[u].order != array.order)
            u++;
        if (u == uses->count)
            APPEND(uses->all, uses->count, array);
        uses->all[u].reach =
            array.order == ORDER_LOCAL && reach > uses->all[u].reach ? reach : uses->all[u].reach;
        add_stream(&uses->all[u], stream);
    }
    for (size_t u = first; u < uses->count; u++)
        prefer_a_column(&uses->all[u], streams->site->size);
}

struct array_uses find_arrays(const struct launch *launch) {
    struct streams streams = find_streams(launch);
    struct array_uses uses = {0};
    for (size_t first = 0, end; first < streams.count; first = end) {
        uint64_t highest = 0;
        end = end_of_array(&streams, first, &highest);
        add_array(&uses, streams.all + first, end - first, highest);
    }
    free_streams(&streams);
    return uses;
}
