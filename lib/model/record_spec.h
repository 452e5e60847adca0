/* The records of the built-in experiments: `words` fields of four bytes, in one of five layouts. */
#ifndef COALESCE_LIB_MODEL_RECORD_SPEC_H
#define COALESCE_LIB_MODEL_RECORD_SPEC_H

#include "lib/model/layout.h"

enum { WORD_BYTES = 4 };

/* The record widths in bytes. The Makefile reads this line too. */
#define RECORD_WIDTHS 8, 12, 16, 28, 32, 64, 128, 236, 256

struct record_spec {
    enum layout_kind kind;
    unsigned words;
    unsigned touched; /* the first so many are read and written; a split keeps them together */
    unsigned tile;    /* 1 unless the kind is LAYOUT_AOSOA */
};

LAYOUT_FN void add_word_group(struct layout *layout, unsigned words, unsigned tile,
                              unsigned align) {
    const unsigned stride = (unsigned)round_up((size_t)words * WORD_BYTES, align);
    const unsigned group = layout_add_group(layout, stride, tile, align);
    for (unsigned word = 0; word < words; word++) {
        const struct layout_field field = {WORD_BYTES, group, word * WORD_BYTES};
        layout->fields[layout->field_count++] = field;
    }
}

LAYOUT_FN struct layout spec_layout(struct record_spec spec) {
    struct layout layout = {0, 0, {{0, 0, 0}}, {{0, 0, 0, 0}}};
    if (spec.kind == LAYOUT_SOA) {
        for (unsigned word = 0; word < spec.words; word++)
            add_word_group(&layout, 1, 1, WORD_BYTES);
    } else if (spec.kind == LAYOUT_SPLIT) {
        add_word_group(&layout, spec.touched, 1, widest_access(spec.touched * WORD_BYTES));
        if (spec.touched < spec.words)
            add_word_group(&layout, spec.words - spec.touched, 1, WORD_BYTES);
    } else {
        add_word_group(&layout, spec.words, spec.tile,
                       spec.kind == LAYOUT_AOS_PADDED ? (unsigned)VECTOR_BYTES
                                                      : (unsigned)WORD_BYTES);
    }
    return layout;
}

LAYOUT_FN struct usage spec_usage(struct record_spec spec) {
    struct usage usage = {{0}, spec.touched == spec.words, 0};
    for (unsigned word = 0; word < spec.touched; word++)
        usage.fields[word] = USE_ANY;
    return usage;
}

#endif
