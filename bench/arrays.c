#include "bench/arrays.h"

struct record_spec spec_of(const struct trial *trial) {
    const struct variant *const variant = trial->variant;
    const struct series *const series = trial->series;
    const unsigned size = series->field_bytes ? series->field_bytes : WORD_BYTES;
    return (struct record_spec){variant->layout, series->record_bytes / size,
                                series->touched_bytes / size, variant->tile ? variant->tile : 1,
                                size};
}

struct tables {
    struct record_spec spec;
    struct coalesce_layout layout;
    struct usage usage;
    const struct tables *next;
};

static const struct tables *tables_of(struct record_spec spec) {
    static const struct tables *known;
    for (const struct tables *at = known; at; at = at->next)
        if (memcmp(&at->spec, &spec, sizeof spec) == 0)
            return at;
    struct tables *const added = allocate(1, sizeof *added);
    *added = (struct tables){spec, spec_layout(spec), spec_usage(spec), known};
    return known = added;
}

struct records records_in(const struct trial *trial, size_t buffer, struct record_spec spec) {
    return (struct records){&tables_of(spec)->layout,
                            trial->buffers[buffer].memory + trial->series->offset_bytes, trial->n,
                            trial->seed, trial->place};
}

struct pass pass_over(const struct trial *trial, struct record_spec spec) {
    const struct tables *const tables = tables_of(spec);
    return (struct pass){.layout = &tables->layout,
                         .usage = &tables->usage,
                         .n = trial->n,
                         .misalignment = trial->series->offset_bytes};
}

size_t array_bytes(const struct trial *trial, struct record_spec spec) {
    return layout_bytes(&tables_of(spec)->layout, trial->n) + trial->series->offset_bytes;
}

struct error prepare_copy(struct trial *trial, struct record_spec from, struct record_spec to,
                          enum content content) {
    if (trial->checking)
        TRY(fill_records(records_in(trial, TARGET, to), CONTENT_POISON));
    return fill_records(records_in(trial, SOURCE, from), content);
}
