#include "tools/trace/shapes.h"

#include <math.h>
#include <stdlib.h>

#include "lib/base/fail.h"

/* What cudaMalloc and the pools of frameworks align an array to. */
enum { ARRAY_ALIGNMENT = 256 };

/* Beyond these, a stride is taken for a row's: of a thread that loops over it, and of any other. */
enum { WIDEST_LOOPED_STRUCT = 1024, WIDEST_STRUCT = 1 << 20 };
enum { SHARED_VALUES_BYTES = 2048 };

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
            lead->stride == 0 && next->stride == 0 && next->lowest < *highest + SHARED_VALUES_BYTES;
        if (!are_single_values && next->lowest + shorter / 2 >= *highest)
            break;
        *highest = next_end > *highest ? next_end : *highest;
    }
    return end;
}

static struct array_use shape_of(const struct stream *streams, size_t count) {
    struct array_use array = {.tile = 1};
    size_t widest = 1, row_bytes = 0;
    bool all_loop = true;
    bool lanes_differ = false;
    for (const struct stream *at = streams; at < streams + count; at++)
        lanes_differ = lanes_differ || !at->is_uniform;
    for (const struct stream *at = streams; at < streams + count; at++) {
        widest = at->site->size > widest ? at->site->size : widest;
        /* Between the turns of an unrolled loop lies its own factor, which says nothing of the
         * data. */
        if (at->is_uniform && lanes_differ)
            continue;
        array.record_bytes =
            at->crosses_rows ? array.record_bytes : common_divisor(at->stride, array.record_bytes);
        row_bytes = at->crosses_rows ? common_divisor(at->stride, row_bytes) : row_bytes;
        array.tile = at_least(array.tile, at->tile);
        array.pitch = array.pitch ? array.pitch : at->pitch;
        all_loop = all_loop && at->loops;
    }
    if (row_bytes > 0 && array.record_bytes <= widest)
        return (struct array_use){.shape = SHAPE_ROWS,
                                  .record_bytes = row_bytes,
                                  .tile = 1,
                                  .fault = FAULT_DOWN_COLUMNS,
                                  .byte_count = widest};
    array.shape = array.record_bytes == 0        ? SHAPE_VALUE
                  : array.record_bytes <= widest ? SHAPE_COLUMN
                  : array.tile > 1               ? SHAPE_TILES
                                                 : SHAPE_STRUCTS;
    array.record_bytes = array.record_bytes ? array.record_bytes : widest;
    array.tile = array.shape == SHAPE_TILES ? array.tile : 1;
    array.fault = all_loop && array.shape == SHAPE_STRUCTS ? FAULT_CHUNKS : NO_FAULT;
    array.byte_count = array.shape == SHAPE_VALUE ? widest : array.record_bytes;
    return array;
}

/* Whether an instruction keeps away from some places of a struct of this size, as it could not if
 * the array were one of smaller records. */
static bool leaves_gaps(const struct stream *stream, size_t stride, size_t size) {
    enum { ENOUGH_PER_PLACE = 8 };
    const size_t places = size / stride;
    bool *const is_reached = allocate(places, sizeof *is_reached);
    size_t reached = 0, addresses = 0;
    for (size_t r = 0; r < stream->count; r++) {
        addresses += count_distinct(stream->requests[r]);
        FOR_LANES (lane, stream->requests[r]) {
            bool *const place =
                &is_reached[(stream->requests[r]->addresses[lane] - stream->lowest) % size /
                            stride];
            reached += !*place;
            *place = true;
        }
    }
    free(is_reached);
    return reached < places && addresses >= ENOUGH_PER_PLACE * places;
}

/* Lanes that share a struct, or index into its arrays, are closer together than its size. */
static bool is_inside_wider(const struct array_use *array, const struct declared *declared,
                            const struct stream *streams, size_t count) {
    const size_t size = declared->wider.size;
    for (const struct stream *at = streams; at < streams + count && size; at++)
        if (array->shape == SHAPE_STRUCTS && at->highest - at->lowest >= LANES * size &&
            leaves_gaps(at, array->record_bytes, size))
            return true;
    return false;
}

/* A declaration knows better than addresses what is a struct, and what a row or a chunk. */
static void heed_declaration(struct array_use *array, const struct declared *declared,
                             size_t value_bytes) {
    array->declared = *declared;
    const bool is_a_struct = declared->is_certain || *declared->pointee;
    if (array->shape == SHAPE_ROWS && declared->is_certain &&
        declared->type.size == array->record_bytes) {
        array->shape = SHAPE_STRUCTS;
        array->fault = NO_FAULT;
    }
    if (array->shape != SHAPE_STRUCTS)
        return;
    const bool skips_rows =
        declared->type.size && array->record_bytes >= LANES * declared->type.size;
    if (declared->type.size && !skips_rows) {
        array->lane_stride = array->record_bytes / declared->type.size;
        array->record_bytes = declared->type.size;
    }
    array->byte_count = array->record_bytes;
    array->fault = is_a_struct ? NO_FAULT : array->fault;
    if (skips_rows || array->record_bytes > WIDEST_STRUCT ||
        (array->record_bytes > WIDEST_LOOPED_STRUCT && !is_a_struct &&
         (array->fault == FAULT_CHUNKS || declared->holds_numbers))) {
        array->shape = SHAPE_ROWS;
        array->fault = array->fault ? array->fault : FAULT_DOWN_COLUMNS;
        array->byte_count = value_bytes;
    }
}

/* Its start is known from a pointer to its struct. A pointer of another type may be to a member or
 * to a whole pool, and an allocation may hold anything, so those need more evidence. */
static void place_array(struct array_use *array, struct allocation allocation, uint64_t lowest,
                        uint64_t highest) {
    const uint64_t period = array->record_bytes * array->tile, given = array->declared.address;
    const bool divides_it = allocation.bytes &&
                            allocation.bytes % (array->pitch ? array->pitch : period) == 0,
               fills_it = allocation.bytes && highest - lowest > allocation.bytes / 4 * 3;
    const bool is_given = given && (array->declared.is_certain || *array->declared.pointee ||
                                    (lowest - given < period && given % ARRAY_ALIGNMENT == 0));
    const uint64_t known = is_given ? given
                           : divides_it && (fills_it || lowest - allocation.start < period)
                               ? allocation.start
                               : 0;
    const uint64_t step = array->pitch ? array->pitch : period;
    array->is_placed = known || (array->shape != SHAPE_STRUCTS && array->shape != SHAPE_TILES);
    array->start = !known           ? lowest
                   : known > lowest ? known - round_up(known - lowest, step)
                   : fills_it       ? known
                                    : lowest - (lowest - known) % step;
    const uint64_t end =
        fills_it && divides_it &&
                highest + allocation.bytes / 64 > allocation.start + allocation.bytes
            ? allocation.start + allocation.bytes
            : highest;
    array->end = array->start + round_up(end - array->start, period);
}

size_t find_shape(struct array_use *array, const struct streams *streams, size_t first,
                  const struct launch *launch, const struct signature *signature) {
    uint64_t highest = 0;
    const size_t end = end_of_array(streams, first, &highest);
    const struct stream *const own = streams->all + first;
    *array = shape_of(own, end - first);
    struct declared declared = find_declared(signature, launch, own->allocation, own->lowest,
                                             highest, array->record_bytes);
    array->lanes_differ = is_inside_wider(array, &declared, own, end - first);
    if (array->lanes_differ) {
        declared.type = declared.wider;
        declared.is_certain = true;
    }
    heed_declaration(array, &declared, own->site->size);
    place_array(array, own->allocation, own->lowest, highest);
    return end;
}
