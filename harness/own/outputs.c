#include "harness/own/outputs.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "lib/base/text.h"

static const struct {
    const char *plural;
    double tolerance;
} types[] = {
    [COALESCE_FLOAT] = {"floats", 1e-5},
    [COALESCE_DOUBLE] = {"doubles", 1e-12},
    [COALESCE_HALF] = {"halves", 2e-3},
    [COALESCE_BFLOAT16] = {"bfloat16s", 2e-2},
    [COALESCE_INT8] = {"8-bit integers", 0},
    [COALESCE_INT16] = {"16-bit integers", 0},
    [COALESCE_INT32] = {"32-bit integers", 0},
    [COALESCE_INT64] = {"64-bit integers", 0},
    [COALESCE_UINT8] = {"bytes", 0},
    [COALESCE_UINT16] = {"unsigned 16-bit integers", 0},
    [COALESCE_UINT32] = {"unsigned 32-bit integers", 0},
    [COALESCE_UINT64] = {"unsigned 64-bit integers", 0},
};

static bool is_float(coalesce_type type) {
    return types[type].tolerance > 0;
}

static struct error error_of(struct phrase message) {
    return (struct error){interned(message.text)};
}

/* A sum that cancels keeps the rounding errors of its terms, so a small result is allowed those of
 * a typical one. A few huge results must not loosen the limit for the rest. */
struct error keep_output(struct reference *reference, const struct output *output,
                         struct elements room) {
    const double relative =
        isnan(output->tolerance) ? types[room.type].tolerance : output->tolerance;
    APPEND(reference->outputs, reference->count, (struct kept_output){room, {relative, 0}});
    TRY(copy_elements(room, output->elements));
    double mean = 0;
    TRY(find_mean_size(room, &mean));
    reference->outputs[reference->count - 1].tolerance.floor = fmin(mean, 1);
    return NO_ERROR;
}

static struct phrase element_phrase(struct element element, coalesce_type type) {
    if (is_float(type))
        return phrase("%.*g", type == COALESCE_DOUBLE ? 17 : 9, element.value);
    if (type >= COALESCE_UINT8)
        return phrase("%" PRIu64, element.bits);
    const unsigned unused_bits = 64 - 8 * (unsigned)bytes_of_type(type);
    return phrase("%" PRId64, (int64_t)(element.bits << unused_bits) >> unused_bits);
}

static bool is_poison(const struct output *output, size_t index, struct element element) {
    const struct elements elements = output->elements;
    const uintptr_t address = (uintptr_t)elements.first + index * elements.stride;
    const uint64_t repeated = output->poison * 0x0001000100010001ULL >> address % 2 * 8;
    const unsigned unused_bits = 64 - 8 * (unsigned)bytes_of_type(elements.type);
    return output->poison != 0 && element.bits == repeated << unused_bits >> unused_bits;
}

/* Says what is wrong with one element, to follow its name. */
static struct phrase fault_of(const struct reference *reference, const struct output *output,
                              struct element got, struct element expected, double tolerance) {
    const coalesce_type type = output->elements.type;
    if (isnan(got.value))
        return phrase("is NaN, as what is computed from unwritten memory would be");
    const struct phrase limit =
        is_float(type) ? phrase(", and coalesce_tolerance is %g", tolerance) : (struct phrase){""};
    if (output->is_first_variants)
        return phrase("was %s in one run and %s in the next%s", element_phrase(expected, type).text,
                      element_phrase(got, type).text, limit.text);
    return phrase("is %s where %s has %s%s", element_phrase(got, type).text, reference->variant,
                  element_phrase(expected, type).text, limit.text);
}

struct error compare_output(const struct reference *reference, const struct output *output) {
    if (output->number > reference->count)
        return error_of(
            phrase("it has more outputs than the %zu of %s", reference->count, reference->variant));
    const struct kept_output *const kept = &reference->outputs[output->number - 1];
    const struct elements elements = output->elements;
    if (elements.count != kept->elements.count || elements.type != kept->elements.type)
        return error_of(phrase("output %zu has %zu %s where %s has %zu %s", output->number,
                               elements.count, types[elements.type].plural, reference->variant,
                               kept->elements.count, types[kept->elements.type].plural));

    struct tolerance tolerance = kept->tolerance;
    if (!isnan(output->tolerance))
        tolerance.relative = output->tolerance;
    struct found wrong;
    TRY(find_differences(elements, kept->elements, tolerance, &wrong));
    if (wrong.count == 0)
        return NO_ERROR;

    struct element got;
    struct element expected;
    TRY(read_element(elements, wrong.first, &got));
    TRY(read_element(kept->elements, wrong.first, &expected));
    const struct phrase fault =
        is_poison(output, wrong.first, got)
            ? phrase("was not written")
            : fault_of(reference, output, got, expected, tolerance.relative);
    return error_of(phrase("element %zu of output %zu %s (%zu of %zu are wrong)", wrong.first,
                           output->number, fault.text, wrong.count, elements.count));
}

void release_reference(struct reference *reference, const struct device *device) {
    for (size_t k = 0; k < reference->count; k++)
        device->release(reference->outputs[k].elements.first);
    free(reference->outputs);
    reference->outputs = NULL;
    reference->count = 0;
}
