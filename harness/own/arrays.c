#include "harness/own/arrays.h"

#include <stdlib.h>

#include "harness/own/elements.h"
#include "lib/base/text.h"

enum { POISON_VECTOR_BYTES = 16, DISTINCT_POISONS = 14 };

/* The k-th array of every call lies in the k-th block, so that all variants have the same
 * addresses, and a sample does not wait for cudaMalloc. */
static struct {
    const struct device *device;
    enum poisons poisons;
    struct storage *blocks;
    size_t block_count;
    size_t blocks_in_use;
    struct array *arrays;
    size_t array_count;
    unsigned numbered;
    size_t asked_bytes;
} memory;

/* An array from cudaMalloc may outlive its call, in a static variable, and must be known when it is
 * freed. */
static struct array *lasting;
static size_t lasting_count;

static size_t guarded_bytes(size_t bytes) {
    const size_t vectors = (bytes + POISON_VECTOR_BYTES - 1) / POISON_VECTOR_BYTES;
    return vectors * POISON_VECTOR_BYTES + 2 * (size_t)GUARD_BYTES;
}

/* Neighbouring arrays differ, so that copying one's guard into another's shows. 0xFFF1 to 0xFFFE
 * repeat to a NaN in every type of float. */
static uint16_t poison_of(unsigned number) {
    const unsigned step = number % DISTINCT_POISONS;
    return (uint16_t)(memory.poisons == NOT_NUMBERS ? 0xFFF1 + step : 0x0101 * (0x5A + step));
}

void start_arrays(const struct device *device, enum poisons poisons) {
    for (size_t a = 0; a < memory.array_count; a++)
        if (memory.arrays[a].is_from_cuda_malloc)
            APPEND(lasting, lasting_count, memory.arrays[a]);
    memory.device = device;
    memory.poisons = poisons;
    memory.blocks_in_use = 0;
    memory.array_count = 0;
    memory.numbered = 0;
    memory.asked_bytes = 0;
}

static struct array *record(unsigned char *block, size_t bytes, size_t element_bytes) {
    if (!block)
        return NULL;
    const unsigned number = ++memory.numbered;
    const struct array array = {.first = block + GUARD_BYTES,
                                .bytes = bytes,
                                .element_bytes = element_bytes,
                                .poison = poison_of(number),
                                .number = number};
    APPEND(memory.arrays, memory.array_count, array);
    return &memory.arrays[memory.array_count - 1];
}

static void release_block(struct storage *block) {
    if (block->memory)
        memory.device->release(block->memory);
    *block = (struct storage){NULL, 0};
}

static bool is_countable(size_t count, size_t element_bytes) {
    const bool is_sane = count <= SIZE_MAX / 4 / element_bytes;
    memory.asked_bytes = is_sane ? memory.asked_bytes + count * element_bytes : SIZE_MAX;
    return is_sane;
}

struct array *add_array(size_t count, size_t element_bytes) {
    if (!is_countable(count, element_bytes))
        return NULL;
    if (memory.blocks_in_use == memory.block_count)
        APPEND(memory.blocks, memory.block_count, (struct storage){NULL, 0});
    struct storage *const block = &memory.blocks[memory.blocks_in_use++];
    const size_t needed = guarded_bytes(count * element_bytes);
    if (block->bytes < needed) {
        release_block(block);
        if (needed <= memory.device->free_bytes())
            block->memory = memory.device->allocate(needed);
        block->bytes = block->memory ? needed : 0;
    }
    return record(block->memory, count * element_bytes, element_bytes);
}

struct array *add_cuda_malloc_array(size_t bytes) {
    if (!is_countable(bytes, 1))
        return NULL;
    struct array *const array = record(memory.device->allocate(guarded_bytes(bytes)), bytes, 1);
    if (array)
        array->is_from_cuda_malloc = true;
    return array;
}

struct error poison_array(const struct array *array) {
    return fill_poison(memory.device->place, array->first - GUARD_BYTES,
                       guarded_bytes(array->bytes), array->poison);
}

static bool free_from(struct array *arrays, size_t *count, void *first) {
    for (size_t a = 0; a < *count; a++)
        if (arrays[a].is_from_cuda_malloc && arrays[a].first == first) {
            memmove(&arrays[a], &arrays[a + 1], (--*count - a) * sizeof *arrays);
            memory.device->release((unsigned char *)first - GUARD_BYTES);
            return true;
        }
    return false;
}

bool free_cuda_malloc_array(void *first) {
    return free_from(memory.arrays, &memory.array_count, first) ||
           free_from(lasting, &lasting_count, first);
}

const struct array *array_at(const void *byte) {
    for (size_t a = 0; a < memory.array_count; a++)
        if ((uintptr_t)byte - (uintptr_t)memory.arrays[a].first <= memory.arrays[a].bytes)
            return &memory.arrays[a];
    return NULL;
}

size_t bytes_of_arrays(void) {
    return memory.asked_bytes;
}

struct error take_checksums(void) {
    for (size_t a = 0; a < memory.array_count; a++) {
        struct array *const array = &memory.arrays[a];
        TRY(take_checksum(memory.device->place, array->first, array->bytes, &array->checksum));
        array->has_checksum = true;
    }
    return NO_ERROR;
}

struct error has_changed(const struct array *array, bool *is_changed) {
    uint64_t checksum = 0;
    TRY(take_checksum(memory.device->place, array->first, array->bytes, &checksum));
    *is_changed = !array->has_checksum || checksum != array->checksum;
    return NO_ERROR;
}

static struct error out_of_bounds(const struct array *array, ptrdiff_t byte) {
    const ptrdiff_t width = (ptrdiff_t)array->element_bytes;
    const ptrdiff_t index = (byte < 0 ? byte - width + 1 : byte) / width;
    const struct phrase message = phrase(
        "it wrote out of bounds: to %s %td of array %u, which has %zu",
        width == 1 ? "byte" : "element", index, array->number, array->bytes / array->element_bytes);
    return (struct error){interned(message.text)};
}

struct error check_guards_of(const struct array *array) {
    const ptrdiff_t starts[] = {(ptrdiff_t)array->bytes, -GUARD_BYTES};
    for (size_t g = 0; g < COUNT_OF(starts); g++) {
        const struct elements guard = {memory.device->place, array->first + starts[g], GUARD_BYTES,
                                       1, COALESCE_BYTE};
        struct found written;
        TRY(find_unpoisoned_bytes(guard, array->poison, &written));
        if (written.count > 0)
            return out_of_bounds(array, starts[g] + (ptrdiff_t)written.first);
    }
    return NO_ERROR;
}

struct error check_guards(void) {
    for (size_t a = 0; a < memory.array_count; a++)
        TRY(check_guards_of(&memory.arrays[a]));
    return NO_ERROR;
}

void release_arrays(void) {
    for (size_t b = 0; b < memory.block_count; b++)
        release_block(&memory.blocks[b]);
}
