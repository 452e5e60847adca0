#include "bench/arrays.h"

struct sweep sweep_of(const struct trial *trial) {
    static const char *const names[] = {[SWEEP_AOS] = "aos",
                                        [SWEEP_AOS_PADDED] = "aos-padded",
                                        [SWEEP_SOA] = "soa",
                                        [SWEEP_AOSOA] = "aosoa",
                                        [SWEEP_SPLIT] = "split"};
    enum sweep_kind kind = SWEEP_AOS;
    while (kind < SWEEP_SPLIT && !same(names[kind], trial->variant->layout))
        kind++;
    return (struct sweep){kind, trial->series->record_bytes / WORD_BYTES,
                          trial->series->touched_bytes / WORD_BYTES, trial->variant->tile};
}

struct tables {
    struct sweep sweep;
    struct layout layout;
    struct usage usage;
    const struct tables *next;
};

static const struct tables *tables_of(struct sweep sweep) {
    static const struct tables *known;
    for (const struct tables *at = known; at; at = at->next)
        if (memcmp(&at->sweep, &sweep, sizeof sweep) == 0)
            return at;
    struct tables *const added = allocate(1, sizeof *added);
    *added = (struct tables){sweep, sweep_layout(sweep), sweep_usage(sweep), known};
    return known = added;
}

struct records records_in(const struct trial *trial, size_t buffer, struct sweep sweep) {
    return (struct records){&tables_of(sweep)->layout,
                            trial->buffers[buffer].memory + trial->series->offset_bytes, trial->n,
                            trial->seed, trial->place};
}

struct pass pass_over(const struct trial *trial, struct sweep sweep) {
    const struct tables *const tables = tables_of(sweep);
    return (struct pass){&tables->layout, &tables->usage, trial->n, trial->series->offset_bytes,
                         false};
}

size_t array_bytes(const struct trial *trial, struct sweep sweep) {
    return layout_bytes(&tables_of(sweep)->layout, trial->n) + trial->series->offset_bytes;
}
