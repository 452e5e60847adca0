/* Keeps the outputs of a case's first variant, and compares any variant's with them. */
#ifndef COALESCE_HARNESS_OWN_OUTPUTS_H
#define COALESCE_HARNESS_OWN_OUTPUTS_H

#include "harness/device.h"
#include "harness/own/elements.h"

struct kept_output {
    struct elements elements;
    struct tolerance tolerance;
};

struct reference {
    const char *variant;
    struct kept_output *outputs;
    size_t count;
};

/* One call of coalesce_output. */
struct output {
    struct elements elements;
    size_t number;    /* They count from 1. */
    uint16_t poison;  /* This is what its array held at first, or 0 if it has none. */
    double tolerance; /* This is NaN unless the variant has set one. */
    bool is_first_variants;
};

/* `room` is device memory for the packed elements, which the reference then owns. */
struct error keep_output(struct reference *reference, const struct output *output,
                         struct elements room);

/* The error names the first wrong element. */
struct error compare_output(const struct reference *reference, const struct output *output);

void release_reference(struct reference *reference, const struct device *device);

#endif
