/* The records of the built-in experiments: fields of one size, in one of five layouts. */
#ifndef COALESCE_LIB_MODEL_RECORD_SPEC_H
#define COALESCE_LIB_MODEL_RECORD_SPEC_H

#include "lib/model/layout.h"

enum { WORD_BYTES = 4 };

/* The record widths in bytes. The Makefile reads this line too. */
#define RECORD_WIDTHS 8, 12, 16, 28, 32, 64, 128, 236, 256

struct record_spec {
    enum layout_kind kind;
    unsigned fields;
    unsigned touched; /* the first so many are read and written; a split keeps them together */
    unsigned tile;    /* 1 unless the kind is LAYOUT_AOSOA */
    unsigned field_bytes;
};

COALESCE_RULE void add_fields(struct coalesce_layout *layout, unsigned count, unsigned size,
                              unsigned tile, unsigned align) {
    const unsigned stride = (unsigned)round_up((size_t)count * size, align);
    const unsigned group = layout_add_group(layout, stride, tile, align);
    for (unsigned f = 0; f < count; f++) {
        const struct coalesce_field field = {size, group, f * size, layout->field_count * size};
        layout->fields[layout->field_count++] = field;
    }
}

COALESCE_RULE struct coalesce_layout spec_layout(struct record_spec spec) {
    const unsigned size = spec.field_bytes;
    struct coalesce_layout layout = {spec.fields * size, size,          0, 0,
                                     {{0, 0, 0, 0}},     {{0, 0, 0, 0}}};
    if (spec.kind == LAYOUT_SOA) {
        for (unsigned f = 0; f < spec.fields; f++)
            add_fields(&layout, 1, size, 1, size);
    } else if (spec.kind == LAYOUT_SPLIT) {
        add_fields(&layout, spec.touched, size, 1, widest_access(spec.touched * size));
        if (spec.touched < spec.fields)
            add_fields(&layout, spec.fields - spec.touched, size, 1, size);
    } else { /* a padded record is a vector of four fields, or several */
        add_fields(&layout, spec.fields, size, spec.tile,
                   spec.kind == LAYOUT_AOS_PADDED ? widest_access(4 * size) : size);
    }
    return layout;
}

COALESCE_RULE struct usage spec_usage(struct record_spec spec) {
    struct usage usage = {{0}, spec.touched == spec.fields, 0, 0, 0};
    for (unsigned f = 0; f < spec.touched; f++)
        usage.fields[f] = USE_ANY;
    return usage;
}

#endif
